//! The kernels that only routines call. `Check/Helper.lean` gives each its contract.

use dashu_int::ops::BitTest;

use crate::Layout;
use crate::kernel::{Access, Param, ParamKind};

/// A private kernel of a field. `words` is the length of `f` and `g`, which are in two's complement.
///
/// A matrix is `[u, v, q, r]`, with `2^steps` added to each entry. `z` is `-δ - 1/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Helper {
    /// The little-endian integer in an element's length of bytes, as words.
    Load { words: usize },
    /// Returns the lowest bit of such bytes.
    LowBit,
    /// Shifts an exponent up by four bits, and gives those that leave it.
    NextDigit,
    /// Subtracts 1 from a word, and returns whether it was 0.
    CountDown,
    /// The matrix of three packs of division steps.
    Divsteps { words: usize, packs: [usize; 3] },
    /// Applies a matrix to `f` and `g`, and divides by `2^steps`.
    Update { words: usize, steps: usize },
    /// Applies a matrix to two residues below 2p, and divides by one word's radix.
    UpdateResidues { steps: usize },
    /// The bytes of a residue times the sign of `f`.
    SignedResidue { words: usize },
    /// The matrix of one pack of division steps, and a record of what they do to the symbol.
    SymbolSteps { words: usize, steps: usize },
    /// Adds such a record to the tally `t`, whose parity is the symbol's sign.
    Tally { words: usize },
    /// Returns whether an odd `f` is 1 or -1, and the tally is odd.
    IsMinus { words: usize },
    /// Halves an even `f`, and keeps the symbol.
    StripTwo { words: usize },
    /// Exchanges `f` and `g` if `f` is even.
    Settle { words: usize },
}

impl Layout {
    /// How many words hold this many bits.
    pub fn words_for(&self, bits: usize) -> usize {
        bits.div_ceil(self.word.bits() as usize)
    }

    /// The words of a number below twice the prime.
    pub fn residue_words(&self) -> usize {
        self.words_for(self.prime.bit_len() + 1)
    }

    /// The words of an exponent.
    pub fn exponent_words(&self) -> usize {
        self.words_for(8 * self.byte_len())
    }
}

impl Helper {
    /// The kernel's name. It differs from those of a field's other helpers.
    pub fn name(self) -> String {
        match self {
            Self::Load { words } => format!("load_{words}_words"),
            Self::LowBit => "low_bit".into(),
            Self::NextDigit => "next_digit".into(),
            Self::CountDown => "count_down".into(),
            Self::Divsteps { .. } => "divsteps".into(),
            Self::Update { words, steps } => format!("update_{words}_words_{steps}_steps"),
            Self::UpdateResidues { .. } => "update_residues".into(),
            Self::SignedResidue { .. } => "signed_residue".into(),
            Self::SymbolSteps { .. } => "symbol_steps".into(),
            Self::Tally { .. } => "tally".into(),
            Self::IsMinus { .. } => "is_minus_one".into(),
            Self::StripTwo { .. } => "strip_two".into(),
            Self::Settle { .. } => "settle".into(),
        }
    }

    /// What the kernel does, for a comment above it.
    pub fn summary(self) -> String {
        match self {
            Self::Load { .. } => "out = the little-endian integer in the bytes.".into(),
            Self::LowBit => "Returns the lowest bit of the bytes.".into(),
            Self::NextDigit => "Moves the top four bits of the exponent to digit.".into(),
            Self::CountDown => "Subtracts 1 from digit, and returns whether it was 0.".into(),
            Self::Divsteps { packs, .. } => {
                let steps: usize = packs.iter().sum();
                format!("The matrix of {steps} division steps, with 2^{steps} added to each entry.")
            }
            Self::Update { steps, .. } => format!("(f, g) = matrix * (f, g) / 2^{steps}."),
            Self::UpdateResidues { .. } => "(d, e) = matrix * (d, e) / radix (mod p), below 2p.".into(),
            Self::SignedResidue { .. } => "out = d times the sign of f (mod p).".into(),
            Self::SymbolSteps { steps, .. } => {
                format!("The matrix of {steps} division steps, and a record for the tally.")
            }
            Self::Tally { .. } => "Changes the parity of t if the steps changed the symbol.".into(),
            Self::IsMinus { .. } => "Returns whether an odd f is 1 or -1, and t is odd.".into(),
            Self::StripTwo { .. } => "Halves f if it is even, and keeps (-1)^t * (g | f).".into(),
            Self::Settle { .. } => "Exchanges f and g if f is even.".into(),
        }
    }

    /// Whether the kernel returns an `int`, which is 1 or 0.
    pub fn returns(self) -> bool {
        matches!(self, Self::LowBit | Self::CountDown | Self::IsMinus { .. })
    }

    /// The kernel's parameters, in order. None is an element.
    pub fn params(self, layout: &Layout) -> Vec<Param> {
        use Access::{In, InOut, Out};
        let param = |name: &str, kind| Param { name: name.to_owned(), kind };
        let array = |name, len, access| param(name, ParamKind::Words { len, access });
        let bytes = |name, access| param(name, ParamKind::Bytes { len: layout.byte_len(), access });
        let pair = |len, access| vec![array("f", len, access), array("g", len, access)];
        let (matrix, z, residue) =
            (|access| array("matrix", 4, access), array("z", 1, InOut), layout.residue_words());
        match self {
            Self::Load { words } => vec![array("out", words, Out), bytes("bytes", In)],
            Self::LowBit => vec![bytes("bytes", In)],
            Self::NextDigit => {
                vec![array("digit", 1, Out), array("exponent", layout.exponent_words(), InOut)]
            }
            Self::CountDown => vec![array("digit", 1, InOut)],
            Self::Divsteps { words, .. } => [vec![matrix(Out), z], pair(words, In)].concat(),
            Self::Update { words, .. } => [pair(words, InOut), vec![matrix(In)]].concat(),
            Self::UpdateResidues { .. } => {
                vec![array("d", residue, InOut), array("e", residue, InOut), matrix(In)]
            }
            Self::SignedResidue { words } => {
                vec![bytes("out", Out), array("d", residue, In), array("f", words, In)]
            }
            Self::SymbolSteps { words, .. } => {
                [vec![matrix(Out), array("record", 4, Out), z], pair(words, In)].concat()
            }
            Self::Tally { words } => {
                vec![array("t", 1, InOut), array("record", 4, In), array("f", words, In)]
            }
            Self::IsMinus { words } => vec![array("f", words, In), array("t", 1, In)],
            Self::StripTwo { words } => [pair(words, InOut), vec![array("t", 1, InOut)]].concat(),
            Self::Settle { words } => pair(words, InOut),
        }
    }
}
