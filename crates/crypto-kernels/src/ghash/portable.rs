//! GHASH by integer multiplication, with no table that a secret indexes.
//!
//! A word is cut into four pieces, each of every fourth bit. In the integer product of two pieces, each hexadecimal digit
//! counts the terms of one coefficient, so its lowest bit is that of the carry-less product. A digit can count only to 15.
//! So the pieces of the key leave out its top four bits, which are a fifth piece, and a product by those never carries.

use limbsmith_blocks::{Access, Address, Builder, ByteOrder, Index, Target, Type, Value};
use limbsmith_ir::crypto::Code;

use super::{BLOCK, MODULUS_BITS};

pub const POWERS: usize = 4;
pub const SIZES: [usize; 2] = [POWERS, 1];

const WORD: usize = 8;
const EVERY_FOURTH: u64 = 0x1111_1111_1111_1111;
const TOP_BITS: u64 = 0xf << 60;

/// The table has the whole words, and then each of their five pieces.
const SECTION_WORDS: usize = 4 * POWERS;
const TABLE_WORDS: usize = 6 * SECTION_WORDS;

/// Where power `k` has its low half, its high half and their xor, within a section.
fn offsets(k: usize) -> [usize; 3] {
    [0, WORD, BLOCK * POWERS].map(|part| BLOCK * (POWERS - k) + part)
}

fn piece(whole: Address, number: usize) -> Address {
    whole + WORD * SECTION_WORDS * (number + 1)
}

fn word() -> Type {
    Type::scalar(64)
}

/// Each power is the one before it times the first.
pub fn prepare() -> Code {
    let builder = Builder::new("prepare", Target::Portable);
    let b = &builder;
    let table = b.words("table", 64, TABLE_WORDS, Access::Out);
    let h = b.bytes("h", BLOCK, Access::In);
    let store = |power: Address, [low, high]: [Value; 2]| {
        let both = b.xor(low, high);
        let [low_at, high_at, both_at] = offsets(POWERS);
        for (offset, x) in [(low_at, low), (high_at, high), (both_at, both), (both_at + WORD, both)] {
            b.store(power + offset, x);
            let masks = (0..4).map(|i| EVERY_FOURTH << i & !TOP_BITS).chain([TOP_BITS]);
            for (number, mask) in masks.enumerate() {
                b.store(piece(power + offset, number), b.and(x, b.splat(word(), mask)));
            }
        }
    };

    b.comment("The first power is the key times x");
    let [low, high] = load(b, h.at(0));
    let top = b.shr(high, 63);
    let shifted = b.xor(b.shl(high, 1), b.shr(low, 63));
    let first = [
        b.xor(b.shl(low, 1), top),
        MODULUS_BITS.iter().fold(shifted, |sum, &bit| b.xor(sum, b.shl(top, bit))),
    ];
    store(table.at(offsets(1)[0]), first);

    b.repeat(POWERS - 1, first, |i, [low, high]| {
        b.comment("The next power");
        let parts = [low, high, b.xor(low, high)];
        let products =
            [0, 1, 2].map(|part| gather(b, multiply(b, &[], parts[part], table.at(offsets(1)[part]))));
        let next = reduce(b, products);
        let backwards = Index { offset: offsets(2)[0], strides: (i * BLOCK).strides.map(|stride| -stride) };
        store(table.at(backwards), next);
        next
    });
    builder.compile()
}

pub fn update(blocks: usize) -> Code {
    let builder = Builder::new("update", Target::Portable);
    let b = &builder;
    let state = b.bytes("state", BLOCK, Access::InOut);
    let data = b.bytes("data", BLOCK * blocks, Access::In);
    let table = b.words("table", 64, TABLE_WORDS, Access::In);
    let words = b.local("words", 3 * WORD * blocks);

    b.comment("The halves of each block, and their xor. The hash so far joins the first block");
    let hash = load(b, state.at(0));
    for block in 0..blocks {
        let halves = load(b, data.at(BLOCK * block));
        let [low, high] = [0, 1].map(|i| if block == 0 { b.xor(halves[i], hash[i]) } else { halves[i] });
        for (part, x) in [low, high, b.xor(low, high)].into_iter().enumerate() {
            b.store(words.at(WORD * (3 * block + part)), x);
        }
    }
    let products = [0, 1, 2].map(|part| {
        b.comment(format!("The products of {}", ["the low halves", "the high halves", "the xors"][part]));
        let zeros = if blocks > 1 { vec![b.splat(word(), 0); 10] } else { Vec::new() };
        gather(
            b,
            b.repeat(blocks, zeros, |i, sums| {
                let x = b.load(word(), words.at(i * (3 * WORD) + WORD * part));
                multiply(b, &sums, x, table.at(i * BLOCK + offsets(blocks)[part]))
            }),
        )
    });
    let [low, high] = reduce(b, products);
    b.store_in(ByteOrder::Big, state.at(0), high);
    b.store_in(ByteOrder::Big, state.at(WORD), low);
    builder.compile()
}

/// The low and the high half of a block.
fn load(b: &Builder, block: Address) -> [Value; 2] {
    [WORD, 0].map(|offset| b.load_in(ByteOrder::Big, word(), block + offset))
}

/// Adds the products of the pieces of `x` and of a word of the table to five sums of two words, or starts
/// them. Sum `i` is right in every fourth bit from bit `i`, and the last in all.
fn multiply(b: &Builder, sums: &[Value], x: Value, key: Address) -> Vec<Value> {
    let mut sums: Vec<_> = (0..10).map(|i| sums.get(i).copied()).collect();
    let key: Vec<_> = (0..5).map(|j| b.load(word(), piece(key, j))).collect();
    for i in 0..4 {
        let x = b.and(x, b.splat(word(), EVERY_FOURTH << i));
        for (j, &key) in key.iter().enumerate() {
            let (low, high) = b.mul_wide(x, key);
            let place = if j < 4 { (i + j) % 4 } else { 4 };
            for (sum, half) in sums[2 * place..].iter_mut().zip([low, high]) {
                *sum = Some(sum.map_or(half, |sum| b.xor(sum, half)));
            }
        }
    }
    sums.into_iter().flatten().collect()
}

/// The two words of the carry-less product that five sums hold.
fn gather(b: &Builder, sums: Vec<Value>) -> [Value; 2] {
    [0, 1].map(|half| {
        let right = |i: usize| b.and(sums[2 * i + half], b.splat(word(), EVERY_FOURTH << i));
        (0..4).fold(sums[8 + half], |sum, i| b.xor(sum, right(i)))
    })
}

/// From the products of the low halves, the high halves and the xors to the whole product over `x^128`.
fn reduce(b: &Builder, [low, high, both]: [[Value; 2]; 3]) -> [Value; 2] {
    b.comment("Karatsuba's sum, and Montgomery's reduction");
    let middle = [0, 1].map(|i| b.xor3(both[i], low[i], high[i]));
    let mut words = [low[0], b.xor(low[1], middle[0]), b.xor(high[0], middle[1]), high[1]];
    for i in 0..2 {
        words[i + 2] = b.xor(words[i + 2], words[i]);
        for bit in MODULUS_BITS {
            words[i + 1] = b.xor(words[i + 1], b.shl(words[i], bit));
            words[i + 2] = b.xor(words[i + 2], b.shr(words[i], 64 - bit));
        }
    }
    [words[2], words[3]]
}
