
#[test]
fn wide_products() {
    for [a, b, _, _, product, ..] in rows::<8>(ARITHMETIC) {
        let (x, y) = (element(&a), element(&b));
        let (usual, constant) = (x.mul_wide(&y), x.const_mul_wide(&y));
        check([usual.reduce(), constant.const_reduce()], &product);
    }
}

#[test]
fn small_multiples() {
    for [a, .., negation, _, _] in rows::<8>(ARITHMETIC) {
        let x = element(&a);
        // (2^32 - 1) * a - 2^32 * a = -a.
        let doubled = (0..32).fold(x, |y, _| y + y);
        let multiples = [x.mul_small(u32::MAX), x.const_mul_small(u32::MAX)];
        check(multiples.map(|multiple| multiple - doubled), &negation);
    }
}
