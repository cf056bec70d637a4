//! A program that links two versions of one field and another field, and uses the optional traits.

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroize;

macro_rules! exercise {
    ($field:ident) => {{
        use $field::Element;
        let one = std::hint::black_box(Element::ONE);
        let mut x = one + one;
        x *= x;
        x += &one;
        x -= one + one;
        assert_eq!(x.to_le_bytes()[0], 3);
        assert!(format!("{x:?}").ends_with("0003)"));

        let (no, yes) = (Choice::from(0), Choice::from(1));
        assert!(bool::from(x.ct_eq(&x) & !x.ct_eq(&one)));
        assert_eq!([no, yes].map(|choice| Element::conditional_select(&x, &one, choice)), [x, one]);
        let (mut left, mut right) = (x, one);
        Element::conditional_swap(&mut left, &mut right, no);
        Element::conditional_swap(&mut left, &mut right, yes);
        assert_eq!([left, right], [one, x]);
        assert_eq!(Element::from_canonical_le_bytes(&x.to_le_bytes()).unwrap(), x);
        assert_eq!(Element::from_canonical_be_bytes(&x.to_be_bytes()).unwrap(), x);
        assert!(bool::from(Element::from_canonical_le_bytes(&[0xff; Element::BYTES]).is_none()));
        x.zeroize();
        assert!(x.is_zero());
    }};
}

fn main() {
    exercise!(old);
    exercise!(new);
    exercise!(other);
}
