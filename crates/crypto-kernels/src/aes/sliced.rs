//! AES with no table, on four blocks in eight words of 64 bits.
//!
//! Word `k` holds bit `k` of every byte, at `16 * row + 4 * column + block`. Odd rounds leave out `ShiftRows` and mix the
//! columns where they lie, and even rounds make up for it: Adomnicai and Peyrin's semi-fixslicing.
//!
//! The checker finds an S-box by its inputs. They must be the last eight exclusive ors before it, in the order of the words.

use std::array::from_fn;

use limbsmith_blocks::{Buffer, Builder, ByteOrder, Index, Type, Value};

use super::sbox::sub_bytes;
use super::{BLOCK, Ctr, RCON, rounds};

/// How many blocks the words hold, and so how many copies of each round key.
pub const COPIES: usize = 4;

const WORD: Type = Type::scalar(64);

/// The bytes of a sliced round key.
const ROUND_KEY: usize = COPIES * BLOCK;

/// Times a pattern of 16 bits, that pattern in each row.
const EACH_ROW: u64 = 0x0001_0001_0001_0001;

/// From half `h` of block `i` in word `4 * h + i` to the sliced form. Each pair is a bit of a word's number, and the bit
/// of the position in a word that it is exchanged with.
const EXCHANGES: [(usize, u32); 6] = [(1, 1), (2, 2), (4, 8), (4, 16), (4, 32), (4, 4)];

pub type Words = [Value; 8];

fn masked(b: &Builder, x: Value, mask: u64) -> Value {
    b.and(x, b.splat(WORD, mask))
}

fn exchange(b: &Builder, x: Words, (distance, shift): (usize, u32)) -> Words {
    let mask = u64::MAX / ((1 << shift) + 1);
    let difference = |i: usize| masked(b, b.xor(b.shr(x[i], shift), x[i + distance]), mask);
    let differences: Vec<_> = (0..8).map(|i| (i & distance == 0).then(|| difference(i))).collect();
    from_fn(|i| {
        let difference = differences[i & !distance].expect("the lower word of a pair has the difference");
        b.xor(x[i], if i & distance == 0 { b.shl(difference, shift) } else { difference })
    })
}

fn slice(b: &Builder, halves: Words) -> Words {
    EXCHANGES.into_iter().fold(halves, |x, pair| exchange(b, x, pair))
}

fn unslice(b: &Builder, words: Words) -> Words {
    EXCHANGES.into_iter().rfold(words, |x, pair| exchange(b, x, pair))
}

/// Each byte takes the place of that which is some rows and columns before it.
fn moved(b: &Builder, x: Value, rows: u32, columns: u32) -> Value {
    let near = b.rotr(x, 16 * rows + 4 * columns);
    if columns == 0 {
        return near;
    }
    let (wrapped, mask) = (b.rotr(x, 16 * (rows - 1) + 4 * columns), EACH_ROW * (0xffff >> (4 * columns)));
    b.xor(masked(b, near, mask), masked(b, wrapped, !mask))
}

/// `MixColumns`, where each row lies `skew` columns further on than the row before.
fn mix_columns(b: &Builder, x: Words, skew: u32) -> Words {
    let next = x.map(|x| moved(b, x, 1, skew));
    let pairs: Words = from_fn(|k| b.xor(x[k], next[k]));
    from_fn(|k| {
        let sum = b.xor(b.xor(next[k], moved(b, pairs[k], 2, 2 * skew)), pairs[(k + 7) % 8]);
        // x^8 = x^4 + x^3 + x + 1.
        if matches!(k, 1 | 3 | 4) { b.xor(sum, pairs[7]) } else { sum }
    })
}

/// Exchanges the halves of the rows whose lower halves are in `mask`.
fn swap_halves(b: &Builder, x: Value, mask: u64) -> Value {
    let difference = masked(b, b.xor(x, b.shr(x, 8)), mask);
    b.xor(b.xor(x, difference), b.shl(difference, 8))
}

pub(super) fn ctr(b: &Builder, kernel: &Ctr) {
    assert!(kernel.blocks <= COPIES, "the words hold only {COPIES} blocks");
    let add_key = |x: Words, pair: Index, round: usize| -> Words {
        let key = kernel.round_keys.at(pair * (2 * ROUND_KEY)) + ROUND_KEY * round;
        from_fn(|k| b.named(b.xor(x[k], b.load(WORD, key + 8 * k)), "state"))
    };
    let two_rounds = |x: Words, pair: Index, is_last: bool| {
        b.comment("An odd round: SubBytes");
        let x = sub_bytes(b, x);
        b.comment("MixColumns, on rows that are not shifted, and the key");
        let x = add_key(mix_columns(b, x, 1), pair, 1);
        b.comment("An even round: SubBytes");
        let x = sub_bytes(b, x);
        b.comment("ShiftRows, twice");
        let x = x.map(|x| swap_halves(b, x, 0x00ff_0000_00ff_0000));
        b.comment(if is_last { "The last key" } else { "MixColumns, and the key" });
        add_key(if is_last { x } else { mix_columns(b, x, 0) }, pair, 2)
    };

    b.comment("Counter blocks");
    let first = b.load(WORD, kernel.counter.at(0));
    let second = b.load_in(ByteOrder::Big, WORD, kernel.counter.at(8));
    let fixed = masked(b, second, u64::MAX << 32);
    let counted = |i: usize| match i {
        0 => second,
        _ => b.xor(fixed, masked(b, b.add(second, b.splat(WORD, i as u64)), u32::MAX.into())),
    };
    b.store_in(ByteOrder::Big, kernel.counter.at(8), counted(kernel.blocks));
    let seconds: Vec<_> = (0..kernel.blocks).map(|i| b.swap_bytes(counted(i))).collect();
    b.comment("Slice them, and add the first key");
    let x = slice(b, from_fn(|i| if i < COPIES { first } else { seconds[(i - COPIES) % kernel.blocks] }));
    let x = add_key(x, Index::default(), 0);

    let last = rounds(kernel.key_bytes) / 2 - 1;
    let x = b.repeat(last, x, |pair, x| two_rounds(x, pair, false));
    let x = two_rounds(x, last.into(), true);

    b.comment("Back to blocks, and the data");
    let stream = unslice(b, x);
    for i in 0..2 * kernel.blocks {
        let at = kernel.data.at(0) + 8 * i;
        b.store(at, b.xor(b.load(WORD, at), stream[i % 2 * COPIES + i / 2]));
    }
}

/// Only block 0 of the words counts until the end, when it is copied to the others.
pub(super) fn expand(b: &Builder, round_keys: Buffer, key: Buffer, key_bytes: usize) {
    let (parts, rounds) = (key_bytes / BLOCK, rounds(key_bytes));
    let rcon = b.table("rcon", 64, &RCON[..rounds / parts]);
    let store = |at, x: Words| (0..8).for_each(|k| b.store(at + 8 * k, x[k]));

    b.comment("Slice the key, with its last part as block 0");
    let halves: Vec<_> = (0..2 * parts).map(|i| b.load(WORD, key.at(0) + 8 * i)).collect();
    let last = slice(b, from_fn(|i| halves[2 * ((i + 1) % parts) + i / COPIES]));
    let keys = if parts == 1 { last.to_vec() } else { [last.map(|x| b.shr(x, 1)), last].concat() };

    let keys = b.repeat(rounds / parts, keys, |group, mut keys| {
        for part in 0..parts {
            let (oldest, last) = (from_fn(|k| keys[k]), from_fn(|k| keys[8 * (parts - 1) + k]));
            b.comment("SubBytes, of which the last column counts");
            let substituted = sub_bytes(b, last);
            b.comment("The next round key");
            store(round_keys.at(group * (parts * ROUND_KEY)) + ROUND_KEY * part, oldest);
            let rcon = (part == 0).then(|| b.load(WORD, rcon.at(group * 8)));
            keys.drain(..8);
            keys.extend(next_key(b, oldest, substituted, rcon));
        }
        keys
    });
    store(round_keys.at(0) + ROUND_KEY * rounds, from_fn(|k| keys[k]));

    b.comment("Copy block 0, and undo ShiftRows in the keys of odd rounds");
    let arrange = |pair: Index, is_odd: bool| {
        b.repeat(8, [], |k, none: [Value; 0]| {
            let at = round_keys.at(pair * (2 * ROUND_KEY) + k * 8) + ROUND_KEY * usize::from(is_odd);
            let x = masked(b, b.load(WORD, at), EACH_ROW * 0x1111);
            let x = [1, 2].into_iter().fold(x, |x, shift| b.xor(x, b.shl(x, shift)));
            b.store(at, if is_odd { unshift_rows(b, x) } else { x });
            none
        })
    };
    b.repeat(rounds / 2, [], |pair, _| {
        arrange(pair, false);
        arrange(pair, true)
    });
    arrange((rounds / 2).into(), false);
}

/// With a round constant, the last column of `substituted` is rotated too.
fn next_key(b: &Builder, oldest: Words, substituted: Words, rcon: Option<Value>) -> Words {
    let first_column = from_fn(|k| {
        let word = if rcon.is_some() { b.rotr(substituted[k], 28) } else { b.shr(substituted[k], 12) };
        let sum = b.xor(oldest[k], masked(b, word, EACH_ROW * 0xf));
        rcon.map_or(sum, |rcon| b.xor(sum, masked(b, b.shr(rcon, k as u32), 1)))
    });
    [4, 8].into_iter().fold(first_column, |x: Words, shift| {
        x.map(|x| b.xor(x, masked(b, b.shl(x, shift), EACH_ROW * (0xffff << shift & 0xffff))))
    })
}

/// Moves row `r` up by `r` columns.
fn unshift_rows(b: &Builder, x: Value) -> Value {
    let x = swap_halves(b, x, 0x00ff_00ff_0000_0000);
    let up = masked(b, b.shl(x, 4), 0xfff0_0000_fff0_0000);
    let wrapped = masked(b, b.shr(x, 12), 0x000f_0000_000f_0000);
    b.xor3(masked(b, x, 0x0000_ffff_0000_ffff), up, wrapped)
}
