//! The Jacobi symbol of public numbers, by the binary algorithm.

/// Whether (a / n) is 1, for an odd n. Both have the same length, least significant word first, and are spoiled.
pub(super) fn is_one_vartime<'a>(mut a: &'a mut [u64], mut n: &'a mut [u64]) -> bool {
    let mut negative = false;
    while let Some(empty) = a.iter().position(|&word| word != 0) {
        // (2 / n) is -1 if n is 3 or 5 modulo 8. A whole word holds an even number of twos.
        let twos = a[empty].trailing_zeros();
        a.rotate_left(empty);
        shift_right(a, twos);
        negative ^= twos % 2 == 1 && matches!(n[0] % 8, 3 | 5);

        // Quadratic reciprocity.
        if a.iter().rev().lt(n.iter().rev()) {
            (a, n) = (n, a);
            negative ^= a[0] % 4 == 3 && n[0] % 4 == 3;
        }
        // n is the smaller, so both fit in the words that a uses.
        let len = a.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1);
        (a, n) = (&mut a[..len], &mut n[..len]);
        subtract(a, n);
    }
    !negative && n == [1]
}

/// By under 64 bits.
fn shift_right(a: &mut [u64], bits: u32) {
    let mut above = 0;
    for word in a.iter_mut().rev() {
        (*word, above) = (((u128::from(above) << 64 | u128::from(*word)) >> (bits % 64)) as u64, *word);
    }
}

fn subtract(a: &mut [u64], b: &[u64]) {
    let mut borrow = 0;
    for (a, &b) in a.iter_mut().zip(b) {
        let difference = i128::from(*a) - i128::from(b) + borrow;
        (*a, borrow) = (difference as u64, difference >> 64);
    }
}
