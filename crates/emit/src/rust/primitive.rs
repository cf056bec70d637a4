//! The small functions that printed kernels are made of. A file defines only those that it calls.

use limbsmith_ir::{ByteOrder, WordSize};

use crate::double::Form;

/// A `const fn` on words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Primitive {
    Opaque,
    Mask,
    Choose,
    AddCarry,
    SubBorrow,
    MulAdd,
    Wide(Form),
    Join,
    Funnel,
    WordIsZero,
    LoadLittle,
    LoadBig,
    StoreLittle,
    StoreBig,
}

impl Primitive {
    pub const ALL: [Self; 16] = [
        Self::Opaque,
        Self::Mask,
        Self::Choose,
        Self::AddCarry,
        Self::SubBorrow,
        Self::MulAdd,
        Self::Wide(Form::MulAdd),
        Self::Wide(Form::Add),
        Self::Wide(Form::Sub),
        Self::Join,
        Self::Funnel,
        Self::WordIsZero,
        Self::LoadLittle,
        Self::LoadBig,
        Self::StoreLittle,
        Self::StoreBig,
    ];

    pub fn load(order: ByteOrder) -> Self {
        if order == ByteOrder::Little { Self::LoadLittle } else { Self::LoadBig }
    }

    pub fn store(order: ByteOrder) -> Self {
        if order == ByteOrder::Little { Self::StoreLittle } else { Self::StoreBig }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Opaque => "opaque",
            Self::Mask => "mask_of",
            Self::Choose => "choose",
            Self::AddCarry => "add_carry",
            Self::SubBorrow => "sub_borrow",
            Self::MulAdd => "mul_add",
            Self::Wide(Form::MulAdd) => "mul_add_wide",
            Self::Wide(Form::Add) => "add_wide",
            Self::Wide(Form::Sub) => "sub_wide",
            Self::Join => "join",
            Self::Funnel => "funnel",
            Self::WordIsZero => "word_is_zero",
            Self::LoadLittle => "load_le",
            Self::LoadBig => "load_be",
            Self::StoreLittle => "store_le",
            Self::StoreBig => "store_be",
        }
    }

    /// The primitive that this one calls, if any.
    pub fn callee(self) -> Option<Self> {
        match self {
            Self::Mask | Self::WordIsZero => Some(Self::Opaque),
            Self::Wide(_) => Some(Self::Join),
            _ => None,
        }
    }

    /// Its paragraph of the template, with a line end.
    pub fn definition(self, size: WordSize) -> String {
        let declarator = format!("const fn {}(", self.name());
        let mut paragraphs = include_str!("templates/primitives.rs").split("\n\n");
        let template = paragraphs.find(|text| text.contains(&declarator)).expect("each has a definition");
        let text = template
            .replace("@word@", &format!("u{}", size.bits()))
            .replace("@wide@", &format!("u{}", 2 * size.bits()))
            .replace("@bits@", &size.bits().to_string());
        text.trim_end().to_owned() + "\n"
    }
}
