
/// The operands of the vectors, each once.
fn operands() -> Vec<Element> {
    let cells = rows::<8>(ARITHMETIC).into_iter();
    let distinct = std::collections::BTreeSet::from_iter(cells.flat_map(|[a, b, ..]| [a, b]));
    distinct.iter().map(|bytes| element(bytes)).collect()
}

/// The least element that is not a square, by Euler's criterion.
fn non_square() -> Element {
    let exponent = (-Element::ONE).half().to_le_bytes();
    let mut candidates = (1..1000).map(|count| std::iter::repeat_n(Element::ONE, count).sum());
    let is_wanted = |x: &Element| x.pow(&exponent) == -Element::ONE;
    candidates.find(is_wanted).unwrap()
}

#[test]
fn powers_and_parity() {
    for x in operands() {
        assert_eq!(x.is_odd(), x.to_le_bytes()[0] % 2 == 1);
        assert_eq!([x.square_n(0), x.square_n(2)], [x, x * x * x * x]);
        assert_eq!(x.pow(&[0; Element::BYTES]), Element::ONE);
        assert_eq!(x.pow(&(-Element::ONE).to_le_bytes()) * x, x);
    }
}

#[test]
fn inverses() {
    let (mut batch, mut scratch) = (operands(), operands());
    Element::batch_invert(&mut batch, &mut scratch);
    for (x, inverse) in operands().into_iter().zip(batch) {
        assert_eq!(x.invert(), inverse);
        assert!(x.is_zero() && inverse.is_zero() || x * inverse == Element::ONE);
    }
}

#[test]
#[should_panic = "scratch must be as long as elements"]
fn a_batch_needs_scratch_of_its_own_length() {
    Element::batch_invert(&mut [Element::ONE], &mut [Element::ONE; 2]);
}

#[test]
fn roots_and_symbols() {
    let z = non_square();
    let mut p = (-Element::ONE).to_le_bytes();
    p[0] += 1;
    for x in operands() {
        let (square, other, unit) = (x * x, x * x * z, i8::from(!x.is_zero()));
        assert_eq!(square.sqrt(), (Element::select(x.is_odd(), &-x, &x), true));
        assert_eq!(other.sqrt(), (Element::ZERO, x.is_zero()));
        for (y, symbol) in [(square, unit), (other, -unit)] {
            assert_eq!((y.legendre(), y.is_square()), (symbol, symbol >= 0));
            assert_eq!(Element::kronecker(&y.to_le_bytes(), &p), symbol);
            let (root, is_square) = Element::sqrt_ratio(&(y * z), &z, &z);
            assert_eq!(is_square, symbol >= 0);
            assert_eq!(root * root, if is_square { y } else { y * z });
        }
    }
}
