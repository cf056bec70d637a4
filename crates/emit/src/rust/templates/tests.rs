//! Boundary vectors aimed at carries. The expected results were computed with big integers.

type Element = ::@name@::Element;

/// The rows of a table, whose cells are little-endian bytes in hexadecimal.
fn rows<const COLUMNS: usize>(table: &str) -> Vec<[Vec<u8>; COLUMNS]> {
    let decode = |cell: &str| -> Vec<u8> {
        let byte = |at: usize| u8::from_str_radix(&cell[at..at + 2], 16).unwrap();
        (0..cell.len()).step_by(2).map(byte).collect()
    };
    let row = |line: &str| Vec::from_iter(line.split(' ').map(decode)).try_into();
    let rows: Result<_, _> = table.trim().lines().map(row).collect();
    rows.unwrap()
}

fn element(bytes: &[u8]) -> Element {
    let (element, is_canonical) = Element::from_le_bytes(bytes.try_into().unwrap());
    assert!(is_canonical);
    element
}

fn reversed<const LEN: usize>(bytes: &[u8]) -> [u8; LEN] {
    std::array::from_fn(|index| bytes[LEN - 1 - index])
}

#[track_caller]
fn check<const COUNT: usize>(results: [Element; COUNT], expected: &[u8]) {
    for result in results {
        assert_eq!(result.to_le_bytes(), expected);
        assert_eq!(result.to_be_bytes(), reversed(expected));
    }
}

#[test]
fn arithmetic() {
    for [a, b, sum, difference, product, negation, square, half] in rows(ARITHMETIC) {
        let (x, y) = (element(&a), element(&b));
        check([x + y, x.const_add(&y), [x, y].iter().sum()], &sum);
        check([x - y, x.const_sub(&y)], &difference);
        check([x * y, x.const_mul(&y), [x, y].iter().product()], &product);
        check([-x, x.const_neg()], &negation);
        check([x.square(), x.const_square(), x * x], &square);
        check([x.half(), x.const_half()], &half);
        check([x + Element::ZERO, x * Element::ONE], &a);
    }
}

#[test]
fn comparisons_and_choices() {
    for [a, b, _, _, _, _, _, _] in rows(ARITHMETIC) {
        let (x, y) = (element(&a), element(&b));
        assert_eq!([x == y, x.const_eq(&y)], [a == b; 2]);
        assert_eq!([(x - y).is_zero(), (x - y).const_is_zero()], [a == b; 2]);
        for (cond, chosen, other) in [(true, &a, &b), (false, &b, &a)] {
            check([Element::select(cond, &x, &y)], chosen);
            check([Element::const_select(cond, &x, &y)], chosen);
            for swap in [Element::swap, Element::const_swap] {
                let (mut left, mut right) = (x, y);
                swap(cond, &mut left, &mut right);
                check([left], other);
                check([right], chosen);
            }
        }
    }
}

#[test]
fn decoding() {
    for [input, value, is_canonical] in rows(DECODINGS) {
        let little = Element::from_le_bytes(input[..].try_into().unwrap());
        let big = Element::from_be_bytes(&reversed(&input));
        check([little.0, big.0], &value);
        assert_eq!([little.1, big.1], [is_canonical == [1]; 2]);
    }
    for [input, value] in rows(WIDE_DECODINGS) {
        let little = Element::from_le_bytes_wide(input[..].try_into().unwrap());
        let big = Element::from_be_bytes_wide(&reversed(&input));
        check([little, big], &value);
    }
}

#[test]
fn arithmetic_at_compile_time() {
    const TWO: Element = Element::ONE.const_add(&Element::ONE);
    const MINUS_TWO: Element = TWO.const_square().const_half().const_neg();
    assert_eq!(MINUS_TWO, -Element::ONE - Element::ONE);
}
