//! The small C functions that printed kernels are made of. Each stands alone, and is printed only if used.

use limbsmith_ir::{ByteOrder, WordSize};

use crate::Name;

/// A C function with a fixed definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Opaque,
    Choose,
    AddCarry,
    SubBorrow,
    MulAdd,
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
            Self::Load(count, order) => format!("{name}_load{}_{}", 8 * count, ending(order)),
            Self::Store(count, order) => format!("{name}_store{}_{}", 8 * count, ending(order)),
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

/// Each byte's index and its place in the word. Going byte by byte suits any endianness and alignment.
fn shifts(count: usize, order: ByteOrder) -> impl Iterator<Item = (usize, usize)> {
    (0..count)
        .map(move |index| (index, 8 * if order == ByteOrder::Little { index } else { count - 1 - index }))
}
