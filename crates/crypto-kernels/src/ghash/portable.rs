//! GHASH by integer multiplication, with no table that a secret indexes.
//!
//! A word is cut into four pieces, each of every fourth bit. In the integer product of two pieces, each hexadecimal digit
//! counts the terms of one coefficient, so its lowest bit is that of the carry-less product. A digit can count only to 15.
//! So the pieces of the key leave out its top four bits, which are a fifth piece, and a product by those never carries.

use limbsmith_blocks::{Access, Address, Buffer, Builder, ByteOrder, Index, Target, Type, Value};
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

/// What [`cut`] makes of a block.
const PIECES_BYTES: usize = 3 * 4 * WORD;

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
    let pieces = b.local("pieces", PIECES_BYTES);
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
        cut(b, pieces.at(0), [low, high]);
        let next = multiply(b, pieces, table, 1);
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
    let pieces = b.local("pieces", PIECES_BYTES * blocks);

    b.comment("Cut the blocks into pieces. The hash so far joins the first");
    let (hash, first) = (load(b, state.at(0)), load(b, data.at(0)));
    cut(b, pieces.at(0), [0, 1].map(|i| b.xor(first[i], hash[i])));
    b.repeat(blocks - 1, [], |i, []| {
        cut(b, pieces.at(i * PIECES_BYTES + PIECES_BYTES), load(b, data.at(i * BLOCK + BLOCK)));
        []
    });
    let [low, high] = multiply(b, pieces, table, blocks);
    b.store_in(ByteOrder::Big, state.at(0), high);
    b.store_in(ByteOrder::Big, state.at(WORD), low);
    builder.compile()
}

/// The low and the high half of a block.
fn load(b: &Builder, block: Address) -> [Value; 2] {
    [WORD, 0].map(|offset| b.load_in(ByteOrder::Big, word(), block + offset))
}

/// Stores the pieces of a block's halves, and of their xor.
fn cut(b: &Builder, to: Address, [low, high]: [Value; 2]) {
    for (part, x) in [low, high, b.xor(low, high)].into_iter().enumerate() {
        (0..4).for_each(|i| b.store(to + WORD * (4 * part + i), every_fourth(b, x, i)));
    }
}

fn every_fourth(b: &Builder, x: Value, first: usize) -> Value {
    b.and(x, b.splat(word(), EVERY_FOURTH << first))
}

/// The sum of some blocks that are [`cut`], each times its power of the key.
///
/// Products that are right in the same bits are added up before the others are masked out. One such sum at a time keeps
/// few words live.
fn multiply(b: &Builder, pieces: Buffer, table: Buffer, blocks: usize) -> [Value; 2] {
    let xor = |x: [Value; 2], y: [Value; 2]| [0, 1].map(|half| b.xor(x[half], y[half]));
    // Piece `i` of each block times piece `partner(i)` of its power.
    let sum = |part: usize, partner: &dyn Fn(usize) -> usize| {
        let products = |block: Index| {
            let key = table.at(block * BLOCK + offsets(blocks)[part]);
            (0..4).map(move |i| {
                let x = b.load(word(), pieces.at(block * PIECES_BYTES + WORD * (4 * part + i)));
                b.mul_wide(x, b.load(word(), piece(key, partner(i)))).into()
            })
        };
        if blocks == 1 {
            return products(Index::default()).reduce(xor).expect("there are four");
        }
        b.repeat(blocks, [b.splat(word(), 0); 2], |block, sum| products(block).fold(sum, xor))
    };
    let products = [0, 1, 2].map(|part| {
        b.comment(format!("The product of {}", ["the low halves", "the high halves", "the xors"][part]));
        (0..4).fold(sum(part, &|_| 4), |total, first| {
            xor(total, sum(part, &|i| (4 + first - i) % 4).map(|x| every_fourth(b, x, first)))
        })
    });
    reduce(b, products)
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
