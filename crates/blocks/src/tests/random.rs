//! Writes random programs, with enough live values to run out of registers.

use fastrand::Rng;

use super::native;
use crate::{Access, Address, Buffer, Builder, ByteOrder, Index, Target, Type, Value};

/// The size of every buffer.
pub const BYTES: usize = 1024;
/// Random accesses stay in the first half of a buffer. The results go to the second.
const HALF: usize = BYTES / 2;

struct Writer<'a> {
    b: &'a Builder,
    random: Rng,
    types: Vec<Type>,
    /// A parameter and a table that are never written, and then the other buffers.
    buffers: Vec<Buffer>,
    counters: Vec<Index>,
    has_specials: bool,
}

pub fn program(target: Target, seed: u64) -> Builder {
    let (b, mut random) = (Builder::new("random", target), Rng::with_seed(seed));
    let mut types = match target {
        Target::Portable => vec![Type::scalar(32)],
        Target::Neon => vec![Type::vector(32, 16)],
        _ => [1, 4, 8, 16].map(|lanes| Type::new(32, lanes)).to_vec(),
    };
    types.retain(|ty| ty.bytes() <= target.widest(32).bytes());
    types.extend(types.clone().iter().map(|ty| Type::new(64, ty.lanes().div_ceil(2))));
    let first = random.choice(types.clone()).unwrap();
    types.retain(|&ty| ty == first || random.bool());

    let table = Vec::from_iter((0..BYTES / 8).map(|_| random.u64(..)));
    let mut buffers = vec![b.bytes("key", BYTES, Access::In), b.table("table", 64, &table)];
    buffers.extend(
        (1..random.usize(2..=native::PARAMS)).map(|i| b.bytes(&format!("p{i}"), BYTES, Access::InOut)),
    );
    let outputs = buffers[2..].to_vec();
    if target == Target::Portable {
        // Its tables and local arrays hold only whole words.
        buffers[1] = buffers[0];
    } else if random.bool() {
        let (local, block) = (b.local("local", BYTES * random.usize(1..6)), Type::vector(64, 16));
        b.repeat(HALF / 16, [], |i, none| {
            b.store(local.at(i * 16), b.load(block, buffers[0].at(i * 16)));
            none
        });
        buffers.push(local);
    }
    let has_specials =
        !matches!(target, Target::Portable | Target::Neon) && native::has_extensions() && random.bool();
    let mut writer = Writer { b: &b, random, types, buffers, counters: Vec::new(), has_specials };
    let mut live = Vec::from_iter((0..writer.random.usize(2..70)).map(|_| writer.load()));
    writer.steps(&mut live, 80);
    for (i, &value) in live.iter().enumerate() {
        let place = outputs[i / 8 % outputs.len()].at(HALF + i % 8 * 64);
        b.store(place, b.xor(value, b.load(value.ty(), place)));
    }
    b
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    fn ty(&mut self) -> Type {
        self.pick(&self.types.clone())
    }

    fn order(&mut self) -> ByteOrder {
        self.pick(&[ByteOrder::Little, ByteOrder::Little, ByteOrder::Big])
    }

    fn address(&mut self, buffers: std::ops::Range<usize>) -> Address {
        let unit = if self.b.target() == Target::Neon { 16 } else { self.pick(&[4, 16, 16]) };
        let mut offset = Index::from(unit * self.random.usize(..8));
        for counter in self.counters.clone() {
            offset = offset
                + self.pick(&[Index::default(), counter * 16, counter * 48, (counter * 16).down_from(32)]);
        }
        self.buffers[self.random.usize(buffers)].at(offset)
    }

    fn load(&mut self) -> Value {
        let ty = self.ty();
        self.load_of(ty)
    }

    fn load_of(&mut self, ty: Type) -> Value {
        let (b, any, constant) = (self.b, self.address(0..self.buffers.len()), self.address(0..2));
        let word = self.random.u64(..) >> (64 - ty.bits()) >> self.pick(&[0, 0, 26, 31]);
        match self.random.usize(..10) {
            0 => b.splat(ty, word),
            1 => b.constant_bytes(ty, &Vec::from_iter((0..ty.bytes()).map(|_| self.random.u8(..)))),
            2 => b.hold(b.splat(ty, word)),
            3 => b.memory(ty, constant),
            4 => b.memory_splat(ty, constant),
            5 => b.load_splat(ty, any),
            6 if !ty.is_scalar() => b.load_block(ty, any),
            _ => b.load_in(self.order(), ty, any),
        }
    }

    fn operand(&mut self, live: &[Value], ty: Type) -> Value {
        let alike = Vec::from_iter(live.iter().filter(|value| value.ty().bytes() == ty.bytes()));
        if alike.is_empty() || self.random.u8(..5) == 0 {
            self.load_of(ty)
        } else {
            self.pick(&alike).cast(ty.bits())
        }
    }

    /// Changes the live values, but not their sizes.
    fn steps(&mut self, live: &mut [Value], count: usize) {
        for _ in 0..count {
            let slot = self.random.usize(..live.len());
            match self.random.usize(..40) {
                0 | 1 if self.counters.len() < 3 => self.repeat(live, count / 2),
                2..=4 => {
                    let (order, to) = (self.order(), self.address(2..self.buffers.len()));
                    self.b.store_in(order, to, live[slot]);
                }
                5 => live[slot] = self.operand(live, live[slot].ty()),
                _ => live[slot] = self.operation(live, live[slot]),
            }
        }
    }

    fn repeat(&mut self, live: &mut [Value], count: usize) {
        let slots = Vec::from_iter((0..live.len()).filter(|_| self.random.u8(..3) > 0));
        let gather = |values: &[Value]| Vec::from_iter(slots.iter().map(|&slot| values[slot]));
        let scatter = |values: &mut [Value], carried: Vec<Value>| {
            slots.iter().zip(carried).for_each(|(&slot, value)| values[slot] = value);
        };
        let results = self.b.repeat(self.random.usize(2..4), gather(live), |counter, carried| {
            let mut inner = live.to_vec();
            scatter(&mut inner, carried);
            self.counters.push(counter);
            self.steps(&mut inner, count);
            self.counters.pop();
            gather(&inner)
        });
        scatter(live, results);
    }

    fn operation(&mut self, live: &[Value], x: Value) -> Value {
        let (b, ty) = (self.b, x.ty());
        let (y, z, count) = (self.operand(live, ty), self.operand(live, ty), self.random.u32(..ty.bits()));
        let other = self.pick(live);
        let mixed = match self.random.usize(..30) {
            0 => b.sub(y, z),
            1 => b.and(y, z),
            2 => b.and_not(y, z),
            3 => b.or(y, b.not(z)),
            4 => b.choose(x, y, z),
            5 => b.majority(x, y, z),
            6 => b.shl(y, count),
            7 => b.shr(y, count),
            8 if ty.is_scalar() || ty.bits() == 32 => b.sar(y, count),
            9 => return b.rotl(x, count),
            10 => b.rotr(y, count / 8 * 8),
            11 => return b.swap_bytes(x),
            12 => return b.stash(x),
            13 => b.hold(y),
            14 | 15 => self.convert(ty, y, other),
            17 if b.target() == Target::Portable && ty.bits() == 64 => {
                let (low, high) = b.mul_wide(y, z);
                if self.random.bool() { b.xor(low, high) } else { high }
            }
            16 if ty.is_scalar() => b.mul(y, z),
            16 => b.mul_halves(y, z).cast(ty.bits()),
            17..=24 if !ty.is_scalar() => self.shuffle(y, z),
            25..=28 if !ty.is_scalar() && self.has_specials => self.special(x, y, z),
            _ => y,
        };
        match self.random.usize(..3) {
            0 => b.add(x, mixed),
            1 => b.sub(mixed, x),
            _ => b.xor(mixed, b.rotr(x, 1)),
        }
    }

    /// A value of type `ty`, from `x` of that type and `other` of any.
    fn convert(&mut self, ty: Type, x: Value, other: Value) -> Value {
        let (b, from) = (self.b, other.ty());
        let parts =
            |whole: Type, part: Type| if part.is_scalar() { 16 } else { whole.bytes() } / part.bytes();
        match self.random.usize(..4) {
            0 if !from.is_scalar() && ty.bytes() < from.bytes() => {
                b.extract(ty, other, self.random.usize(..parts(from, ty)))
            }
            0 if !ty.is_scalar() && from.bytes() < ty.bytes() && (!from.is_scalar() || ty.bytes() == 16) => {
                b.insert(x, other, self.random.usize(..parts(ty, from)))
            }
            1 if ty.bits() == from.bits() => b.broadcast(ty, other),
            2 if ty.bytes() > 16 => {
                let half = Type::vector(ty.bits(), ty.bytes() / 2);
                b.concat(&[b.resize(half, other), b.extract(half, x, self.random.usize(..2))])
            }
            _ => b.resize(ty, other),
        }
    }

    fn shuffle(&mut self, x: Value, y: Value) -> Value {
        let (b, ty) = (self.b, x.ty());
        let (kind, count, bits) = (self.random.usize(..13), self.random.usize(..=16), self.random.u32(..));
        let mut picks =
            |count: usize, range: usize| Vec::from_iter((0..count).map(|_| self.random.usize(..range)));
        let (side, blocks) = (16 / ty.lane_bytes(), ty.bytes() / 16);
        match kind {
            0 => b.shuffle(x, &picks(side, side)),
            1 => b.shuffle2(x, y, &picks(side, 2 * side)),
            2 => b.shuffle_bytes(
                x,
                b.constant_bytes(ty, &Vec::from_iter(picks(16, 160).iter().map(|&i| i as u8))),
            ),
            3 => b.unpack_low(x, y),
            4 => b.unpack_high(x, y),
            5 => b.align(x, y, count),
            6 => b.shl_bytes(x, count),
            7 => b.shr_bytes(x, count),
            8 => b.blend(x, y, bits),
            9 => b.permute(x, &picks(ty.lanes(), ty.lanes())),
            10 => b.permute2(x, y, &picks(ty.lanes(), 2 * ty.lanes())),
            11 => b.align(x, x, count),
            _ => b.permute_blocks(x, y, &picks(blocks, 2 * blocks)),
        }
    }

    fn special(&mut self, x: Value, y: Value, z: Value) -> Value {
        let b = self.b;
        match self.random.usize(..if x.ty().bytes() == 16 { 8 } else { 3 }) {
            0 => b.aesenc(y, z),
            1 => b.aesenclast(y, z),
            2 => b.clmul(y, z, self.random.u8(..) & 0x11),
            3 => b.aeskeygenassist(y, self.random.u8(..)),
            4 => b.sha256msg1(y, z),
            5 => b.sha256msg2(y, z),
            6 => b.sha256rnds2(x, y, z),
            _ => {
                let sum = b.add(y, z);
                b.sha256rnds2(y, b.sha256rnds2(x, y, sum), b.shr_bytes(sum, 8))
            }
        }
    }
}
