//! The operations that move data between lanes, and between values of different sizes.
//!
//! A shuffle by constants only says which byte goes where. The compiler finds an instruction that does that.

use limbsmith_ir::ByteOrder;

use super::Builder;
use crate::program::{Address, BLOCK, Op, Type, Value};

impl Builder {
    /// In each block, lane `i` is lane `picks[i]` of that block of `x`.
    #[track_caller]
    pub fn shuffle(&self, x: Value, picks: &[usize]) -> Value {
        self.shuffle2(x, x, picks)
    }

    /// In each block, lane `i` is lane `picks[i]` of the row of that block of `x` and that block of `y`.
    #[track_caller]
    pub fn shuffle2(&self, x: Value, y: Value, picks: &[usize]) -> Value {
        assert_eq!(picks.len() * x.ty.lane_bytes(), BLOCK, "each lane of a block needs a pick");
        self.within_blocks(x, y, x.ty.lane_bytes(), |i| Some(picks[i]))
    }

    /// `pshufb`: in each block, byte `i` is the byte of `x` that byte `i` of `picks` names, or 0 if that has its top
    /// bit set. `picks` is a constant, which may be held.
    #[track_caller]
    pub fn shuffle_bytes(&self, x: Value, picks: Value) -> Value {
        assert!(!x.ty.is_scalar(), "only vectors are shuffled");
        self.alike(Op::ShuffleBytes, &[x, picks])
    }

    /// In each block, the lanes of the lower halves of `x` and `y`, in turn.
    #[track_caller]
    pub fn unpack_low(&self, x: Value, y: Value) -> Value {
        let count = BLOCK / x.ty.lane_bytes();
        self.within_blocks(x, y, x.ty.lane_bytes(), |i| Some(i % 2 * count + i / 2))
    }

    /// The same for the upper halves.
    #[track_caller]
    pub fn unpack_high(&self, x: Value, y: Value) -> Value {
        let count = BLOCK / x.ty.lane_bytes();
        self.within_blocks(x, y, x.ty.lane_bytes(), |i| Some(i % 2 * count + (count + i) / 2))
    }

    /// `palignr`: in each block, 16 bytes of the row of `low` and `high`, from byte `start` on.
    #[track_caller]
    pub fn align(&self, high: Value, low: Value, start: usize) -> Value {
        self.within_blocks(low, high, 1, |i| Some(start + i))
    }

    /// `pslldq`: each block moved up by `count` bytes.
    #[track_caller]
    pub fn shl_bytes(&self, x: Value, count: usize) -> Value {
        self.within_blocks(x, x, 1, |i| i.checked_sub(count))
    }

    /// `psrldq`: each block moved down by `count` bytes.
    #[track_caller]
    pub fn shr_bytes(&self, x: Value, count: usize) -> Value {
        self.within_blocks(x, x, 1, |i| Some(i + count).filter(|&pick| pick < BLOCK))
    }

    /// Lane `i` is that of `y` if bit `i` of `mask` is set, and else that of `x`.
    #[track_caller]
    pub fn blend(&self, x: Value, y: Value, mask: u32) -> Value {
        let lanes = x.ty.lanes();
        self.gather(x, y, x.ty.lane_bytes(), |i| Some(i + (mask >> i & 1) as usize * lanes))
    }

    /// Lane `i` is lane `picks[i]` of `x`, from any block.
    #[track_caller]
    pub fn permute(&self, x: Value, picks: &[usize]) -> Value {
        self.permute2(x, x, picks)
    }

    /// Lane `i` is lane `picks[i]` of the row of `x` and `y`. Only AVX-512 does every such choice in one instruction.
    #[track_caller]
    pub fn permute2(&self, x: Value, y: Value, picks: &[usize]) -> Value {
        assert_eq!(picks.len(), x.ty.lanes(), "each lane needs a pick");
        self.gather(x, y, x.ty.lane_bytes(), |i| Some(picks[i]))
    }

    /// Block `i` is block `picks[i]` of the row of `x` and `y`.
    #[track_caller]
    pub fn permute_blocks(&self, x: Value, y: Value, picks: &[usize]) -> Value {
        assert_eq!(picks.len() * BLOCK, x.ty.bytes(), "each block needs a pick");
        self.gather(x, y, BLOCK, |i| Some(picks[i]))
    }

    /// The first bytes of `x`, or all of them and then zeros. The first part of a vector, as a vector, costs nothing.
    #[track_caller]
    pub fn resize(&self, ty: Type, x: Value) -> Value {
        if ty.bytes() == x.ty.bytes() { Value { ty, ..x } } else { self.define(ty, Op::Resize, &[x]) }
    }

    /// Part number `index` of a vector, where each part is a `ty`. A scalar must lie in the first block.
    #[track_caller]
    pub fn extract(&self, ty: Type, x: Value, index: usize) -> Value {
        check_part(x.ty, ty, index);
        if index == 0 { self.resize(ty, x) } else { self.define(ty, Op::Extract(index), &[x]) }
    }

    /// `x` with `part` as its part number `index`. A scalar goes only into a vector of 16 bytes.
    #[track_caller]
    pub fn insert(&self, x: Value, part: Value, index: usize) -> Value {
        check_part(x.ty, part.ty, index);
        assert!(
            !part.ty.is_scalar() || x.ty.bytes() == BLOCK,
            "a scalar goes only into a vector of 16 bytes"
        );
        if part.ty.bytes() == x.ty.bytes() { part } else { self.define(x.ty, Op::Insert(index), &[x, part]) }
    }

    /// One, two or four vectors as one.
    #[track_caller]
    pub fn concat(&self, parts: &[Value]) -> Value {
        if let [whole] = parts {
            return *whole;
        }
        let (low, high) = parts.split_at(parts.len() / 2);
        let (low, high) = (self.concat(low), self.concat(high));
        assert!(
            !low.ty.is_scalar() && low.ty.bytes() == high.ty.bytes(),
            "the parts must be vectors of one size"
        );
        self.define(Type::new(low.ty.bits(), 2 * low.ty.lanes()), Op::Concat, &[low, high])
    }

    /// The first lane of `x`, which may be a scalar, in every lane of `ty`.
    #[track_caller]
    pub fn broadcast(&self, ty: Type, x: Value) -> Value {
        assert_eq!(ty.bits(), x.ty.bits(), "the lanes differ");
        if ty.is_scalar() { self.resize(ty, x) } else { self.define(ty, Op::Broadcast, &[x]) }
    }

    /// Lane `j` of result `i` is lane `i` of `rows[j]`. There are as many rows as lanes.
    #[track_caller]
    pub fn transpose(&self, rows: &[Value]) -> Vec<Value> {
        let ty = rows[0].ty;
        assert_eq!(rows.len(), ty.lanes(), "there must be as many rows as lanes");
        if ty.is_scalar() {
            return rows.to_vec();
        }
        let side = BLOCK / ty.lane_bytes();
        let squares: Vec<_> = rows.chunks(side).map(|rows| self.transpose_within_blocks(rows)).collect();
        let columns: Vec<_> = (0..side)
            .map(|i| self.transpose_blocks(&squares.iter().map(|square| square[i]).collect::<Vec<_>>()))
            .collect();
        (0..rows.len()).map(|i| columns[i % side][i / side]).collect()
    }

    /// Transposes in each block: two rows of 64-bit lanes, or four of 32-bit lanes.
    #[track_caller]
    pub fn transpose_within_blocks(&self, rows: &[Value]) -> Vec<Value> {
        assert_eq!(
            rows.len() * rows[0].ty.lane_bytes(),
            BLOCK,
            "there must be as many rows as a block has lanes"
        );
        let unpack = |x, y| [self.unpack_low(x, y), self.unpack_high(x, y)];
        if let [x, y] = *rows {
            return unpack(x, y).to_vec();
        }
        let (upper, lower) = (unpack(rows[0], rows[1]), unpack(rows[2], rows[3]));
        (0..2).flat_map(|i| unpack(upper[i].cast(64), lower[i].cast(64))).map(|row| row.cast(32)).collect()
    }

    /// Block `j` of result `i` is block `i` of `rows[j]`. There are as many rows as blocks.
    #[track_caller]
    pub fn transpose_blocks(&self, rows: &[Value]) -> Vec<Value> {
        assert_eq!(rows.len() * BLOCK, rows[0].ty.bytes(), "there must be as many rows as blocks");
        let both = |x, y, picks: [&[usize]; 2]| picks.map(|picks| self.permute_blocks(x, y, picks));
        match *rows {
            [x, y] => both(x, y, [&[0, 2], &[1, 3]]).to_vec(),
            [w, x, y, z] => {
                let [upper, lower] =
                    [(w, x), (y, z)].map(|(x, y)| both(x, y, [&[0, 1, 4, 5], &[2, 3, 6, 7]]));
                (0..2).flat_map(|i| both(upper[i], lower[i], [&[0, 2, 4, 6], &[1, 3, 5, 7]])).collect()
            }
            _ => rows.to_vec(),
        }
    }

    /// Reads `count` words from each of `rows`, one row for each lane: lane `j` of result `i` is word `i` of row `j`.
    /// For vectors the words fill whole blocks.
    #[track_caller]
    pub fn load_transposed(&self, order: ByteOrder, ty: Type, rows: &[Address], count: usize) -> Vec<Value> {
        assert_eq!(rows.len(), ty.lanes(), "there must be as many rows as lanes");
        if ty.is_scalar() {
            return (0..count).map(|i| self.load_in(order, ty, rows[0] + i * ty.bytes())).collect();
        }
        let (side, block) = (BLOCK / ty.lane_bytes(), Type::vector(ty.bits(), BLOCK));
        assert_eq!(count % side, 0, "the words must fill whole blocks");
        let ordered = |x| if order == ByteOrder::Big { self.swap_bytes(x) } else { x };
        let mut words = Vec::new();
        while words.len() < count {
            let offset = words.len() * ty.lane_bytes();
            if ty.bytes() == 64 && count - words.len() >= ty.lanes() {
                // Four loads and three insertions for each vector would cost more than two shuffles.
                let whole: Vec<_> = rows.iter().map(|&row| ordered(self.load(ty, row + offset))).collect();
                words.extend(self.transpose(&whole));
            } else {
                let join = |first| {
                    let blocks =
                        rows[first..].iter().step_by(side).map(|&row| self.load(block, row + offset));
                    ordered(self.concat(&blocks.collect::<Vec<_>>()))
                };
                words.extend(self.transpose_within_blocks(&(0..side).map(join).collect::<Vec<_>>()));
            }
        }
        words
    }

    /// In each block, unit `i` of `size` bytes is unit `pick(i)` of the row of that block of `x` and that of `y`.
    #[track_caller]
    fn within_blocks(&self, x: Value, y: Value, size: usize, pick: impl Fn(usize) -> Option<usize>) -> Value {
        let (count, all) = (BLOCK / size, x.ty.bytes() / size);
        self.gather(x, y, size, |i| {
            pick(i % count).map(|pick| pick / count * all + i / count * count + pick % count)
        })
    }

    /// Unit `i` of `size` bytes is unit `pick(i)` of the row of `x` and `y`, or zero.
    #[track_caller]
    fn gather(&self, x: Value, y: Value, size: usize, pick: impl Fn(usize) -> Option<usize>) -> Value {
        assert!(!x.ty.is_scalar(), "only vectors are shuffled");
        let bytes = x.ty.bytes();
        let mut picks: Vec<_> =
            (0..bytes).map(|i| pick(i / size).map(|pick| pick * size + i % size)).collect();
        assert!(picks.iter().flatten().all(|&pick| pick < 2 * bytes), "a pick is out of range");
        let reads = |operand| picks.iter().flatten().any(|pick| pick / bytes == operand);
        if x.id != y.id && reads(0) && reads(1) {
            return self.alike(Op::Gather(picks), &[x, y]);
        }
        assert_eq!(y.ty.bytes(), bytes, "the sizes differ");
        let only = Value { ty: x.ty, ..if reads(0) { x } else { y } };
        picks.iter_mut().flatten().for_each(|pick| *pick %= bytes);
        if (0..bytes).all(|i| picks[i] == Some(i)) { only } else { self.alike(Op::Gather(picks), &[only]) }
    }
}

#[track_caller]
fn check_part(whole: Type, part: Type, index: usize) {
    let room = if part.is_scalar() { BLOCK } else { whole.bytes() };
    assert!(
        !whole.is_scalar() && (index + 1) * part.bytes() <= room,
        "{whole:?} has no part {index} of {part:?}"
    );
}
