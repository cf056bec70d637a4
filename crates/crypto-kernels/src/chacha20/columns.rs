//! Counter mode across lanes: each word of the state is a vector, and each lane computes one block.

use limbsmith_blocks::{Buffer, Builder, Target, Type, Value};

use super::{BLOCK_BYTES, COUNTER, DOUBLE_ROUNDS, LINES, apply, line};

/// Encrypts a block for each lane of `ty`, in each of `batches` batches that run side by side.
pub fn xor(b: &Builder, ty: Type, batches: usize, state: Buffer, data: Buffer) {
    let count = |batch: usize, word: usize, x: Value| {
        let numbers = Vec::from_iter((0..ty.lanes()).map(|lane| (batch * ty.lanes() + lane) as u64));
        if word == COUNTER && numbers != [0] { b.add(x, b.constant(ty, &numbers)) } else { x }
    };
    b.comment("Give each lane the state, and a counter of its own");
    let load = |i: usize| {
        b.named(count(i / 16, i % 16, b.load_splat(ty, state.at(4 * (i % 16)))), format!("x{}", i % 16))
    };
    let initial = Vec::from_iter((0..16 * batches).map(load));

    let mixed = b.repeat(DOUBLE_ROUNDS, initial, |_, mut x| {
        b.comment("Columns");
        round(b, &mut x, 0);
        b.comment("Diagonals");
        round(b, &mut x, 1);
        x
    });

    b.comment("Add the state, transpose, and XOR into the data");
    for (start, words) in (0..).step_by(ty.lanes()).zip(mixed.chunks(ty.lanes())) {
        let (batch, first) = (start / 16, start % 16);
        let sum = |(word, &x)| count(batch, word, b.add(x, b.load_splat(ty, state.at(4 * word))));
        let streams = b.transpose(&Vec::from_iter((first..).zip(words).map(sum)));
        for (lane, stream) in streams.into_iter().enumerate() {
            apply(b, data, (batch * ty.lanes() + lane) * BLOCK_BYTES + 4 * first, stream);
        }
    }
}

/// A quarter round on each column of each batch, where each row starts `slant` words further on than the last.
fn round(b: &Builder, x: &mut [Value], slant: usize) {
    let quarters = x.len() / 4;
    // How many lines each quarter round starts after the last. Two batches overfill AVX2's registers, but about four
    // quarter rounds at a time fit, and those never wait for the round before.
    let lag = match b.target() {
        Target::Portable => LINES.len(),
        Target::Avx2 if quarters > 4 => 1,
        _ => 0,
    };
    let mut order =
        Vec::from_iter((0..quarters).flat_map(|quarter| (0..LINES.len()).map(move |i| (quarter, i))));
    order.sort_by_key(|&(quarter, i)| quarter * lag + i);
    for (quarter, i) in order {
        let places = [0, 1, 2, 3].map(|row| quarter / 4 * 16 + 4 * row + (quarter + slant * row) % 4);
        let mut words = places.map(|place| x[place]);
        line(b, &mut words, LINES[i]);
        places.into_iter().zip(words).for_each(|(place, word)| x[place] = word);
    }
}
