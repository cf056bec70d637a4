//! SHA-256 by the SHA extensions, on one stream or two.
//!
//! Each `sha256rnds2` waits for the last, so one stream leaves the unit idle half of the time. A second fills the gaps.

use limbsmith_blocks::{Builder, ByteOrder, Type, Value};

use super::family::SHA256;
use crate::streams::Parameters;

const FOUR: Type = Type::new(32, 4);

pub fn compress(b: &Builder, parameters: &Parameters) {
    let streams = parameters.messages.len();
    let constants = b.table("constants", 32, &SHA256.constants());

    b.comment("The hash value, as the instructions take it");
    let hash = b.repeat(parameters.blocks, read_state(b, parameters), |block, hash| {
        // Two streams leave no registers for the old hash value.
        let old = Vec::from_iter(hash.iter().map(|&x| if streams == 1 { x } else { b.stash(x) }));
        let mut variables = hash;
        let mut schedules = vec![Vec::new(); streams];
        for row in 0..SHA256.rounds / 4 {
            b.comment(format!("Rounds {} to {}", 4 * row, 4 * row + 3));
            for (stream, schedule) in schedules.iter_mut().enumerate() {
                let words = match schedule[..] {
                    [.., w16, w12, w8, w4] => {
                        b.sha256msg2(b.add(b.sha256msg1(w16, w12), b.align(w4, w8, 4)), w4)
                    }
                    _ => b.load_in(ByteOrder::Big, FOUR, parameters.block(stream, block) + 16 * row),
                };
                schedule.push(words);
                let inputs = b.add(words, b.load(FOUR, constants.at(16 * row)));
                let (abef, cdgh) = (variables[2 * stream], variables[2 * stream + 1]);
                // After two rounds, the old `a`, `b`, `e` and `f` are the new `c`, `d`, `g` and `h`.
                let middle = b.sha256rnds2(cdgh, abef, inputs);
                variables[2 * stream] = b.sha256rnds2(abef, middle, b.shuffle(inputs, &[2, 3, 2, 3]));
                variables[2 * stream + 1] = middle;
            }
        }
        b.comment("Add to the hash value");
        variables.into_iter().zip(old).map(|(new, old)| b.add(new, old)).collect()
    });
    b.comment("The hash value, in its order");
    write_state(b, parameters, &hash);
}

/// For each stream, the lanes `f`, `e`, `b`, `a` and then `h`, `g`, `d`, `c`.
fn read_state(b: &Builder, parameters: &Parameters) -> Vec<Value> {
    let streams = parameters.messages.len();
    let rows = Vec::from_iter((0..2 * streams).map(|i| parameters.word(b, FOUR, i)));
    let pick = |stream: usize, word: usize| {
        let (row, lane) = (word * streams / 4, (word * streams + stream) % 4);
        b.shuffle2(rows[row + streams], rows[row], &[lane + streams, lane, 4 + lane + streams, 4 + lane])
    };
    (0..streams).flat_map(|stream| [pick(stream, 0), pick(stream, 2)]).collect()
}

fn write_state(b: &Builder, parameters: &Parameters, hash: &[Value]) {
    let streams = parameters.messages.len();
    for (half, lane) in [(0, 3), (1, 1)] {
        let rows = match *hash {
            [abef, cdgh] => vec![b.shuffle2(abef, cdgh, &[lane, lane - 1, 4 + lane, 3 + lane])],
            _ => Vec::from_iter((0..2).map(|i| {
                let both = b.shuffle2(hash[i], hash[2 + i], &[lane - 1, 3 + lane, lane, 4 + lane]);
                b.shuffle(both, &[2, 3, 0, 1])
            })),
        };
        for (i, row) in rows.into_iter().enumerate() {
            parameters.set_word(b, half * streams + i, row);
        }
    }
}
