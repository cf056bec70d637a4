//! The small C functions that printed kernels are made of. Each is printed only if used.

use limbsmith_ir::{ByteOrder, WordSize};

use crate::Name;
use crate::double::Form;

/// A C function with a fixed definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Opaque,
    Choose,
    AddCarry,
    SubBorrow,
    MulAdd,
    /// Two steps at once, on integers of two words.
    Wide(Form),
    /// Reads an integer of this many bytes.
    Load(usize, ByteOrder),
    /// Writes an integer of this many bytes.
    Store(usize, ByteOrder),
}

impl Primitive {
    /// The function's name.
    pub fn symbol(self, name: &Name) -> String {
        let ending = |order| if order == ByteOrder::Little { "le" } else { "be" };
        match self {
            Self::Opaque => format!("{name}_opaque"),
            Self::Choose => format!("{name}_choose"),
            Self::AddCarry => format!("{name}_adc"),
            Self::SubBorrow => format!("{name}_sbb"),
            Self::MulAdd => format!("{name}_mac"),
            Self::Wide(form) => Self::narrow(form).symbol(name) + "_wide",
            Self::Load(count, order) => format!("{name}_load{}_{}", 8 * count, ending(order)),
            Self::Store(count, order) => format!("{name}_store{}_{}", 8 * count, ending(order)),
        }
    }

    /// The primitive that does the first step of `form`. It is the fallback where no integer has two words.
    pub fn narrow(form: Form) -> Self {
        match form {
            Form::MulAdd => Self::MulAdd,
            Form::Add => Self::AddCarry,
            Form::Sub => Self::SubBorrow,
        }
    }

    /// The function's definition.
    pub fn definition(self, name: &Name, size: WordSize) -> String {
        let symbol = self.symbol(name);
        let word = super::word_type(size);
        let by_size =
            |narrow: &str, wide: &str| if size == WordSize::Bits32 { narrow } else { wide }.to_owned();
        name.fill(&match self {
            Self::Opaque => include_str!("templates/opaque.c").replace("@word@", word),
            Self::Choose => include_str!("templates/choose.c").replace("@word@", word),
            Self::AddCarry => {
                by_size(include_str!("templates/add_carry_32.c"), include_str!("templates/add_carry_64.c"))
            }
            Self::SubBorrow => {
                by_size(include_str!("templates/sub_borrow_32.c"), include_str!("templates/sub_borrow_64.c"))
            }
            Self::MulAdd => {
                by_size(include_str!("templates/mul_add_32.c"), include_str!("templates/mul_add_64.c"))
            }
            Self::Wide(form) => wide_template(form, size)
                .replace("@symbol@", &symbol)
                .replace("@narrow@", &Self::narrow(form).symbol(name)),
            Self::Load(count, order) => {
                let byte = |(index, shift)| format!("({word})bytes[{index}] << {shift}");
                let value = shifts(count, order).map(byte).collect::<Vec<_>>().join(" |\n           ");
                format!("@NAME@_INLINE {word} {symbol}(const uint8_t *bytes)\n{{\n    return {value};\n}}\n")
            }
            Self::Store(count, order) => {
                let byte = |(index, shift)| format!("    bytes[{index}] = (uint8_t)(word >> {shift});\n");
                let stores: String = shifts(count, order).map(byte).collect();
                format!("@NAME@_INLINE void {symbol}(uint8_t *bytes, {word} word)\n{{\n{stores}}}\n")
            }
        })
    }
}

fn wide_template(form: Form, size: WordSize) -> String {
    let (template, wide) = match size {
        WordSize::Bits32 => (include_str!("templates/wide_32.c"), "uint64_t"),
        WordSize::Bits64 => (include_str!("templates/wide_64.c"), "@name@_uint128"),
    };
    let join = |high, low| format!("(({wide}){high} << {} | {low})", size.bits());
    let (meaning, left, arguments, high) = match form {
        Form::MulAdd => ("a * b + d:c", format!("({wide})a * b +"), "a, b, c", "d + rest"),
        Form::Add => ("b:a + d:c", join('b', 'a') + " +", "a, c", "b + d + rest"),
        Form::Sub => ("b:a - d:c", join('b', 'a') + " -", "a, c", "b - d - rest"),
    };
    template
        .replace("@meaning@", meaning)
        .replace("@total@", &format!("{left} {}", join('d', 'c')))
        .replace("@arguments@", arguments)
        .replace("@high@", high)
}

/// Each byte's index and its place in the word. Going byte by byte suits any endianness and alignment.
fn shifts(count: usize, order: ByteOrder) -> impl Iterator<Item = (usize, usize)> {
    (0..count)
        .map(move |index| (index, 8 * if order == ByteOrder::Little { index } else { count - 1 - index }))
}
