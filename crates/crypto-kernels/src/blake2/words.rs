//! One block of a stream in each lane. With one lane it is the portable code.

use limbsmith_blocks::{Builder, ByteOrder, Type};

use super::family::{Family, Plain, half_mix, message_index};
use crate::streams::{BLOCK_WORDS, Parameters};

pub fn compress(b: &Builder, family: Family, ty: Type, parameters: &Parameters) {
    let message = if ty.is_scalar() {
        parameters.messages[0]
    } else {
        b.comment("A word of each message in each vector");
        let message = b.local("message", BLOCK_WORDS * ty.bytes());
        parameters.transpose(b, ByteOrder::Little, ty, message);
        message
    };

    b.comment("Count the block, and start the work vector");
    let iv = family.iv().map(|word| b.splat(ty, word));
    let counter = b.add(parameters.word(b, ty, 8), b.splat(ty, family.block_bytes()));
    parameters.set_word(b, 8, counter);
    let mut v: [_; 16] = std::array::from_fn(|i| match i {
        0..8 => parameters.word(b, ty, i),
        8..12 => iv[i - 8],
        12 => b.xor(counter, iv[4]),
        _ => b.xor(parameters.word(b, ty, i - 4), iv[i - 8]),
    });

    for round in 0..family.rounds {
        b.comment(format!("Round {round}"));
        for mixes in [0..4, 4..8] {
            b.interleave_each(mixes, |mix| {
                // The first four take the columns, and the rest the diagonals.
                let places: [_; 4] = std::array::from_fn(|row| 4 * row + (mix + mix / 4 * row) % 4);
                let mut words = places.map(|place| v[place]);
                for (half, rotations) in family.rotations.into_iter().enumerate() {
                    let word = b.load(ty, message.at(message_index(round, mix, half) * ty.bytes()));
                    words = half_mix(b, &Plain, words, word, rotations);
                }
                places.into_iter().zip(words).for_each(|(place, word)| v[place] = word);
            });
        }
    }

    b.comment("Fold the work vector into h");
    for i in 0..8 {
        parameters.set_word(b, i, b.xor3(v[i], v[i + 8], parameters.word(b, ty, i)));
    }
}
