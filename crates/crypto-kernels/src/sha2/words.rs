//! One block of a stream in each lane. With one lane it is the portable code.

use limbsmith_blocks::{Builder, ByteOrder, Index, Type};

use super::family::{Family, Variables};
use crate::streams::{BLOCK_WORDS, Parameters};

pub fn compress(b: &Builder, family: Family, ty: Type, parameters: &Parameters) {
    // After eight rounds each variable is back in its register. Among vectors the moves that four need cost nothing.
    let unrolled = if ty.is_scalar() { 8 } else { 4 };
    let constants = b.table("constants", family.bits, &family.constants());
    let schedule = b.local("schedule", family.rounds * ty.bytes());
    let place = |t: Index| schedule.at(t * ty.bytes());

    b.comment("The first 16 words of the schedule");
    parameters.transpose(b, ByteOrder::Big, ty, schedule);

    let rounds = |variables, first: usize, count: usize, extends: bool| {
        b.repeat(count / unrolled, variables, |i, mut variables| {
            for t in (first..first + unrolled).map(|t| i * unrolled + t) {
                let word = |ahead: usize| b.load(ty, place(t + ahead));
                let current = b.named(word(0), "w");
                let input = b.add(current, b.load_splat(ty, constants.at(t * ty.lane_bytes())));
                family.round(b, &mut variables, input);
                if extends {
                    let older = family.older_terms(b, current, word(1), word(9));
                    b.store(place(t + BLOCK_WORDS), b.add(older, family.small_sigma(b, 1, word(14))));
                }
            }
            variables
        })
    };
    let early = family.rounds - BLOCK_WORDS;
    b.comment("Rounds that extend the schedule");
    let variables = Variables::new(b, (0..8).map(|i| parameters.word(b, ty, i)));
    let variables = rounds(variables, 0, early, true);
    b.comment("The last 16 rounds");
    let variables = rounds(variables, early, BLOCK_WORDS, false);

    b.comment("Add to the hash value");
    for (i, word) in variables.words().into_iter().enumerate() {
        parameters.set_word(b, i, b.add(word, parameters.word(b, ty, i)));
    }
}
