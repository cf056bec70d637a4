//! Parallelism inside a block: each row of the state fills 16 bytes of a vector, so the four quarter rounds are one.

use limbsmith_blocks::{Buffer, Builder, Type, Value};

use super::{BLOCK_BYTES, DOUBLE_ROUNDS, LINES, ROW, apply, line};

/// Encrypts a block for each 16 bytes of `ty`, in each of `batches` batches that run side by side.
pub fn xor(b: &Builder, ty: Type, batches: usize, state: Buffer, data: Buffer) {
    let blocks = ty.bytes() / ROW.bytes();
    let initial_row = |i: usize| {
        let row = b.load_block(ty, state.at(i % 4 * ROW.bytes()));
        let numbers =
            Vec::from_iter((0..blocks).flat_map(|block| [(i / 4 * blocks + block) as u64, 0, 0, 0]));
        if i % 4 == 3 && numbers != [0; 4] { b.add(row, b.constant(ty, &numbers)) } else { row }
    };
    b.comment("Give each block the rows of the state, and a counter of its own");
    let initial = Vec::from_iter((0..4 * batches).map(initial_row));

    let mixed = b.repeat(DOUBLE_ROUNDS, initial, |_, mut x| {
        // The second row is finished last and needed first, so the other three move.
        b.comment("Columns");
        b.interleave_each(x.as_chunks_mut().0, |rows| round(b, rows, [3, 0, 1, 2]));
        b.comment("Diagonals");
        b.interleave_each(x.as_chunks_mut().0, |rows| round(b, rows, [1, 0, 3, 2]));
        x
    });

    b.comment("Add the state, and XOR into the data");
    for (start, rows) in (0..).step_by(blocks).zip(mixed.chunks(blocks)) {
        let sums = Vec::from_iter((start..).zip(rows).map(|(i, &row)| b.add(row, initial_row(i))));
        for (block, stream) in b.transpose_blocks(&sums).into_iter().enumerate() {
            apply(b, data, (start / 4 * blocks + block) * BLOCK_BYTES + start % 4 * ROW.bytes(), stream);
        }
    }
}

/// A quarter round, after which each row is rotated down by some words.
fn round(b: &Builder, rows: &mut [Value; 4], turns: [usize; 4]) {
    LINES.into_iter().for_each(|it| line(b, rows, it));
    for row in [0, 3, 2] {
        rows[row] = b.shuffle(rows[row], &[0, 1, 2, 3].map(|lane| (lane + turns[row]) % 4));
    }
}
