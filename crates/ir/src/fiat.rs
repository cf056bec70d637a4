//! The functions of fiat-crypto's interface: their names, parameters and bounds.
//!
//! `Spec/Fiat.lean` gives each its contract. They work on a [`Layout`], whose valid elements are the tight
//! ones, or in Montgomery form those below the prime.

use dashu_int::ops::BitTest;

use crate::kernel::{self, Access, ParamKind};
use crate::{Layout, Limb};

/// A function of one of fiat-crypto's strategies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`name` and `params` describe them")]
pub enum Operation {
    // Unsaturated limbs.
    CarryMul,
    CarrySquare,
    Carry,
    CarryScmul(u64),
    LooseAdd,
    LooseSub,
    LooseOpp,
    Relax,
    CarryAdd,
    CarrySub,
    CarryOpp,
    TightToBytes,
    TightFromBytes,
    // Montgomery form.
    Mul,
    Square,
    Add,
    Sub,
    Opp,
    ToMontgomery,
    FromMontgomery,
    One,
    Nonzero,
    PlainToBytes,
    PlainFromBytes,
    Msat,
    Divstep,
    DivstepPrecomp,
    // Both.
    Selectznz,
    // Full words, any of which make an element. The first also writes a carry word, which is 0.
    SaturatedMul,
    SolinasMul,
    SolinasSquare,
    // Like `CarryMul` and `CarrySquare`, on arrays with no type of their own.
    DettmanMul,
    DettmanSquare,
    /// Writes the same integer in these limbs.
    ConvertBases(Vec<Limb>),
}

/// How a parameter is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `tight_field_element`.
    Tight,
    /// `loose_field_element`.
    Loose,
    /// `montgomery_domain_field_element`.
    Montgomery,
    /// `non_montgomery_domain_field_element`.
    NonMontgomery,
    /// A plain array of words.
    Words,
    /// An array of bytes.
    Bytes,
    /// One word. Its kernel sees a buffer of length 1.
    Word,
    /// 0 or 1. Its kernel sees a [`ParamKind::Condition`].
    Bit,
}

/// A parameter. Outputs come first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// `out1`, `arg2` and so on.
    pub name: String,
    /// Its type.
    pub declared: Type,
    /// [`Access::In`] or [`Access::Out`].
    pub access: Access,
    /// The largest value of each word or byte.
    pub max: Vec<u64>,
}

impl Param {
    /// The parameter as a kernel has it.
    pub fn for_kernel(&self) -> kernel::Param {
        let (len, access) = (self.max.len(), self.access);
        let kind = match self.declared {
            Type::Bit => ParamKind::Condition,
            Type::Bytes => ParamKind::Bytes { len, access },
            _ => ParamKind::Words { len, access },
        };
        kernel::Param { name: self.name.clone(), kind }
    }
}

/// How many divsteps invert an element of a field of `bits` bits, by Bernstein and Yang's Theorem 11.2.
pub fn divstep_count(bits: usize) -> usize {
    (49 * bits + if bits < 46 { 80 } else { 57 }) / 17
}

impl Operation {
    /// The function's name, without a prefix.
    pub fn name(&self) -> String {
        let name = match self {
            Self::CarryScmul(factor) => return format!("carry_scmul_{factor}"),
            Self::CarryMul => "carry_mul",
            Self::CarrySquare => "carry_square",
            Self::Carry => "carry",
            Self::Relax => "relax",
            Self::CarryAdd => "carry_add",
            Self::CarrySub => "carry_sub",
            Self::CarryOpp => "carry_opp",
            Self::Mul | Self::SaturatedMul | Self::SolinasMul | Self::DettmanMul => "mul",
            Self::Square | Self::SolinasSquare | Self::DettmanSquare => "square",
            Self::Add | Self::LooseAdd => "add",
            Self::Sub | Self::LooseSub => "sub",
            Self::Opp | Self::LooseOpp => "opp",
            Self::TightToBytes | Self::PlainToBytes => "to_bytes",
            Self::TightFromBytes | Self::PlainFromBytes => "from_bytes",
            Self::ToMontgomery => "to_montgomery",
            Self::FromMontgomery => "from_montgomery",
            Self::One => "set_one",
            Self::Nonzero => "nonzero",
            Self::Msat => "msat",
            Self::Divstep => "divstep",
            Self::DivstepPrecomp => "divstep_precomp",
            Self::Selectznz => "selectznz",
            Self::ConvertBases(_) => "convert_bases",
        };
        name.to_owned()
    }

    /// The function's parameters, in order.
    pub fn params(&self, layout: &Layout) -> Vec<Param> {
        let (count, full) = (layout.limbs.len(), layout.word.max());
        let maxima = |limbs: &[Limb]| limbs.iter().map(|limb| limb.max).collect::<Vec<_>>();
        let tight = &(Type::Tight, maxima(&layout.limbs));
        let loose = &(Type::Loose, layout.loose_max.clone().unwrap_or_default());
        let inside = &(Type::Montgomery, vec![full; count]);
        let outside = &(Type::NonMontgomery, vec![full; count]);
        let (raw, signed) = (&(Type::Words, vec![full; count]), &(Type::Words, vec![full; count + 1]));
        let (raw_tight, raw_loose) = (&(Type::Words, tight.1.clone()), &(Type::Words, loose.1.clone()));
        let (word, bit) = (&(Type::Word, vec![full]), &(Type::Bit, vec![1]));
        // The cells of the largest integer that is as long as the prime.
        let prime_length = |cell_bits: usize| -> Vec<u64> {
            let starts = (0..layout.prime.bit_len()).step_by(cell_bits);
            starts.map(|start| u64::MAX >> (64 - cell_bits.min(layout.prime.bit_len() - start))).collect()
        };
        let bytes = &(Type::Bytes, prime_length(8));
        let plain = &(Type::Words, prime_length(layout.word.bits() as usize));

        let declare = |outputs: &[&(Type, Vec<u64>)], inputs: &[&(Type, Vec<u64>)]| {
            let mut params = Vec::new();
            for (stem, access, group) in [("out", Access::Out, outputs), ("arg", Access::In, inputs)] {
                params.extend(group.iter().zip(1..).map(|(&(declared, max), number)| Param {
                    name: format!("{stem}{number}"),
                    declared: *declared,
                    access,
                    max: max.clone(),
                }));
            }
            params
        };
        match self {
            Self::CarryMul => declare(&[tight], &[loose, loose]),
            Self::CarrySquare | Self::Carry | Self::CarryScmul(_) => declare(&[tight], &[loose]),
            Self::LooseAdd | Self::LooseSub => declare(&[loose], &[tight, tight]),
            Self::LooseOpp | Self::Relax => declare(&[loose], &[tight]),
            Self::CarryAdd | Self::CarrySub => declare(&[tight], &[tight, tight]),
            Self::CarryOpp => declare(&[tight], &[tight]),
            Self::TightToBytes => declare(&[bytes], &[tight]),
            Self::TightFromBytes => declare(&[tight], &[bytes]),
            Self::Mul | Self::Add | Self::Sub => declare(&[inside], &[inside, inside]),
            Self::Square | Self::Opp => declare(&[inside], &[inside]),
            Self::ToMontgomery => declare(&[inside], &[outside]),
            Self::FromMontgomery => declare(&[outside], &[inside]),
            Self::One => declare(&[inside], &[]),
            Self::Nonzero => declare(&[word], &[raw]),
            Self::PlainToBytes => declare(&[bytes], &[plain]),
            Self::PlainFromBytes => declare(&[plain], &[bytes]),
            Self::Msat => declare(&[signed], &[]),
            Self::Divstep => declare(&[word, signed, signed, raw, raw], &[word, signed, signed, raw, raw]),
            Self::DivstepPrecomp => declare(&[raw], &[]),
            Self::Selectznz => declare(&[raw], &[bit, raw, raw]),
            Self::SaturatedMul => declare(&[raw, word], &[raw, raw]),
            Self::SolinasMul => declare(&[raw], &[raw, raw]),
            Self::SolinasSquare => declare(&[raw], &[raw]),
            Self::DettmanMul => declare(&[raw_tight], &[raw_loose, raw_loose]),
            Self::DettmanSquare => declare(&[raw_tight], &[raw_loose]),
            Self::ConvertBases(target) => declare(&[&(Type::Words, maxima(target))], &[raw_tight]),
        }
    }

    /// The parameters of the function's kernel.
    pub fn kernel_params(&self, layout: &Layout) -> Vec<kernel::Param> {
        self.params(layout).iter().map(Param::for_kernel).collect()
    }
}
