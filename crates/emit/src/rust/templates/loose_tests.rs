
#[test]
fn loose_elements() {
    for [a, b, sum, difference, product, negation, square, _] in rows(ARITHMETIC) {
        let (x, y) = (element(&a), element(&b));
        let (plus, minus) = (x.add_loose(&y), x.sub_loose(&y));
        check([plus.carry(), x.const_add_loose(&y).const_carry()], &sum);
        check([minus.carry(), x.const_sub_loose(&y).carry()], &difference);
        let (minus_x, minus_y) = (x.neg_loose(), y.const_neg_loose());
        check([minus_x.carry(), x.const_neg_loose().carry()], &negation);
        check([minus_x * minus_y, minus_x.const_mul(&minus_y)], &product);
        check([minus_x.square(), x.relax().const_square()], &square);
        check([plus * minus + y.square()], &square);
    }
}
