//! How a field's elements are stored, and the operations on them.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::Helper;
use crate::kernel::{Access, Param, ParamKind};

/// The size of the words that limbs and kernels are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordSize {
    /// 32 bits.
    Bits32,
    /// 64 bits.
    #[default]
    Bits64,
}

impl WordSize {
    /// 32 or 64.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bits32 => 32,
            Self::Bits64 => 64,
        }
    }

    /// 4 or 8.
    pub fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    /// The word of all ones.
    pub fn max(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

/// One word of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limb {
    /// The limb counts `2^shift` times in the element's sum.
    pub shift: u32,
    /// The largest value that the limb may hold.
    pub max: u64,
}

/// The invariant and the value function that all operations of one field share.
///
/// With `sum = Σ limb[i] · 2^shift[i]`, an element is valid if every limb is within its bound and
/// `sum ≤ max_sum`. It stands for `sum / 2^montgomery_bits` modulo the prime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The modulus: odd, and at least 3.
    pub prime: UBig,
    /// The size of a limb's word.
    pub word: WordSize,
    /// The limbs, least significant first.
    pub limbs: Vec<Limb>,
    /// The largest sum of a valid element. It is `prime - 1` if elements are fully reduced.
    pub max_sum: UBig,
    /// The exponent of Montgomery's factor, or 0 if there is none.
    pub montgomery_bits: u32,
    /// The largest value of each limb of a loose element, if the field has them. A loose element is one
    /// whose carries have been put off; it has a type of its own, and the same value function.
    pub loose_max: Option<Vec<u64>>,
}

impl Layout {
    /// The operations that every field with this layout has, in the order of a generated header.
    pub fn operations(&self) -> impl Iterator<Item = Operation> + use<> {
        let loose = self.loose_max.is_some().then_some(Operation::LOOSE);
        Operation::ALL.into_iter().chain(loose.into_iter().flatten())
    }

    /// The length of an encoded element.
    pub fn byte_len(&self) -> usize {
        self.prime.bit_len().div_ceil(8)
    }

    /// The layout of unreduced products: twice as many full words as an element's sum fills, with room for
    /// the product of any two sums. It mirrors `Layout.wide` in `Spec/Field.lean`.
    pub fn wide(&self) -> Self {
        let (bits, max_sum) = (self.word.bits(), self.max_sum.sqr());
        let limb = |index| {
            let max = u64::try_from(&max_sum >> (bits * index) as usize).unwrap_or(u64::MAX);
            Limb { shift: bits * index, max: max.min(self.word.max()) }
        };
        let limbs = (0..2 * (self.max_sum.bit_len() as u32).div_ceil(bits)).map(limb).collect();
        let (prime, montgomery_bits) = (self.prime.clone(), 2 * self.montgomery_bits);
        Self { prime, word: self.word, limbs, max_sum, montgomery_bits, loose_max: None }
    }
}

/// The order of the bytes of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
}

/// A function of a field that is a kernel. `Spec/Field.lean` gives each public one its contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// `out = 0`.
    Zero,
    /// `out = 1`.
    One,
    /// Decodes and reduces; returns whether the input was below the prime.
    FromBytes(ByteOrder),
    /// Decodes and reduces an integer of twice the length.
    FromBytesWide(ByteOrder),
    /// Encodes the canonical value.
    ToBytes(ByteOrder),
    /// `out = a + b`.
    Add,
    /// `out = a - b`.
    Sub,
    /// `out = a · b`.
    Mul,
    /// `out = -a`.
    Neg,
    /// `out = a · a`.
    Square,
    /// `out = a / 2`.
    Half,
    /// Returns whether `a = b`.
    Equal,
    /// Returns whether `a = 0`.
    IsZero,
    /// `out = cond ? a : b`.
    Select,
    /// Exchanges `a` and `b` if `cond` is 1.
    Swap,
    /// `out = a`, as a loose element.
    Relax,
    /// `out = a + b`, as a loose element.
    AddLoose,
    /// `out = a - b`, as a loose element.
    SubLoose,
    /// `out = -a`, as a loose element.
    NegLoose,
    /// `out = a`, for a loose `a`.
    Carry,
    /// `out = a · b`, for loose `a` and `b`.
    MulLoose,
    /// `out = a · a`, for a loose `a`.
    SquareLoose,
    /// `out = k · a`, for a secret `k` of 32 bits.
    MulSmall,
    /// `out = a · b`, as a [wide](Layout::wide) element.
    MulWide,
    /// `out = a`, for a wide `a`.
    ReduceWide,
    /// A kernel that only routines call.
    Helper(Helper),
}

impl Operation {
    /// The operations that every field has.
    pub const ALL: [Self; 18] = [
        Self::Zero,
        Self::One,
        Self::FromBytes(ByteOrder::Little),
        Self::FromBytes(ByteOrder::Big),
        Self::FromBytesWide(ByteOrder::Little),
        Self::FromBytesWide(ByteOrder::Big),
        Self::ToBytes(ByteOrder::Little),
        Self::ToBytes(ByteOrder::Big),
        Self::Add,
        Self::Sub,
        Self::Mul,
        Self::Neg,
        Self::Square,
        Self::Half,
        Self::Equal,
        Self::IsZero,
        Self::Select,
        Self::Swap,
    ];

    /// The further operations of a field that has loose elements.
    pub const LOOSE: [Self; 7] = [
        Self::Relax,
        Self::AddLoose,
        Self::SubLoose,
        Self::NegLoose,
        Self::Carry,
        Self::MulLoose,
        Self::SquareLoose,
    ];

    /// The operations that a field may have after [`Layout::operations`]: all of them, or none.
    pub const OPTIONAL: [Self; 3] = [Self::MulSmall, Self::MulWide, Self::ReduceWide];

    /// Whether the element parameters with this access are wide.
    pub fn is_wide(self, access: Access) -> bool {
        matches!((self, access), (Self::MulWide, Access::Out) | (Self::ReduceWide, Access::In))
    }

    /// Whether the element parameters with this access are loose.
    pub fn is_loose(self, access: Access) -> bool {
        match self {
            Self::Relax | Self::AddLoose | Self::SubLoose | Self::NegLoose => access == Access::Out,
            Self::Carry | Self::MulLoose | Self::SquareLoose => access == Access::In,
            _ => false,
        }
    }

    /// The function's name, without the field's prefix.
    pub fn name(self) -> String {
        String::from(match self {
            Self::Zero => "zero",
            Self::One => "one",
            Self::FromBytes(ByteOrder::Little) => "from_bytes",
            Self::FromBytes(ByteOrder::Big) => "from_bytes_be",
            Self::FromBytesWide(ByteOrder::Little) => "from_bytes_wide",
            Self::FromBytesWide(ByteOrder::Big) => "from_bytes_wide_be",
            Self::ToBytes(ByteOrder::Little) => "to_bytes",
            Self::ToBytes(ByteOrder::Big) => "to_bytes_be",
            Self::Add => "add",
            Self::Sub => "sub",
            Self::Mul => "mul",
            Self::Neg => "neg",
            Self::Square => "square",
            Self::Half => "half",
            Self::Equal => "equal",
            Self::IsZero => "is_zero",
            Self::Select => "select",
            Self::Swap => "swap",
            Self::Relax => "relax",
            Self::AddLoose => "add_loose",
            Self::SubLoose => "sub_loose",
            Self::NegLoose => "neg_loose",
            Self::Carry => "carry",
            Self::MulLoose => "mul_loose",
            Self::SquareLoose => "square_loose",
            Self::MulSmall => "mul_small",
            Self::MulWide => "mul_wide",
            Self::ReduceWide => "reduce_wide",
            Self::Helper(helper) => return helper.name(),
        })
    }

    /// Whether the function returns an `int`, which is 1 or 0.
    pub fn returns(self) -> bool {
        match self {
            Self::Helper(helper) => helper.returns(),
            _ => matches!(self, Self::FromBytes(_) | Self::Equal | Self::IsZero),
        }
    }

    /// Whether users call it.
    pub fn is_public(self) -> bool {
        !matches!(self, Self::Helper(_))
    }

    /// The function's parameters, in order.
    pub fn params(self, layout: &Layout) -> Vec<Param> {
        let param = |name: &str, kind| Param { name: name.to_owned(), kind };
        let element = |name, access| {
            let len = if self.is_wide(access) { layout.wide().limbs.len() } else { layout.limbs.len() };
            param(name, ParamKind::Words { len, access })
        };
        let bytes = |name, len, access| param(name, ParamKind::Bytes { len, access });
        let (out, a, b) = (element("out", Access::Out), element("a", Access::In), element("b", Access::In));
        let cond = param("cond", ParamKind::Condition);
        match self {
            Self::Zero | Self::One => vec![out],
            Self::FromBytes(_) => vec![out, bytes("in", layout.byte_len(), Access::In)],
            Self::FromBytesWide(_) => vec![out, bytes("in", 2 * layout.byte_len(), Access::In)],
            Self::ToBytes(_) => vec![bytes("out", layout.byte_len(), Access::Out), a],
            Self::Add
            | Self::Sub
            | Self::Mul
            | Self::AddLoose
            | Self::SubLoose
            | Self::MulLoose
            | Self::MulWide => {
                vec![out, a, b]
            }
            Self::Neg
            | Self::Square
            | Self::Half
            | Self::Relax
            | Self::NegLoose
            | Self::Carry
            | Self::SquareLoose
            | Self::ReduceWide => vec![out, a],
            Self::MulSmall => vec![out, a, param("k", ParamKind::Integer)],
            Self::Equal => vec![a, b],
            Self::IsZero => vec![a],
            Self::Select => vec![out, cond, a, b],
            Self::Swap => vec![cond, element("a", Access::InOut), element("b", Access::InOut)],
            Self::Helper(helper) => helper.params(layout),
        }
    }
}
