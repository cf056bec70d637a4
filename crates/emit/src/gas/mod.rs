//! Turns an [`Image`] into GNU assembler text, in AT&T syntax.
//!
//! The text comes from decoding the image, so it cannot say anything but what was proved. An instruction
//! that an assembler would encode differently is printed as bytes, with its text in a comment.
//!
//! Start at [`Machine::of`], which makes a [`Listing`] of each image of a function.

mod encoding;
mod machine;
mod unwind;

use std::collections::{BTreeMap, BTreeSet};

use iced_x86::{
    Decoder, DecoderOptions, Formatter, GasFormatter, Instruction, OpKind, SymbolResolver, SymbolResult,
};
use limbsmith_ir::Image;

pub use self::machine::{Machine, check_printable, extensions, needs_extensions, vector_listing};
use crate::{Error, comment};

/// An image, decoded.
pub struct Listing<'a> {
    image: &'a Image,
    instructions: Vec<Instruction>,
    /// The unwind directives that follow each instruction.
    unwinding: Vec<Vec<String>>,
}

impl<'a> Listing<'a> {
    /// Decodes `image` and works out its stack frame.
    pub fn new(image: &'a Image) -> Result<Self, Error> {
        let instructions: Vec<Instruction> = decode(image).collect();
        let unwinding = unwind::directives(&instructions)?;
        Ok(Self { image, instructions, unwinding })
    }

    /// The length of the image, constants included.
    pub fn byte_len(&self) -> usize {
        self.image.bytes.len()
    }

    /// The lines that assemble to the image. They belong inside `.cfi_startproc`, and their labels are
    /// local to `symbol`.
    pub fn text(&self, symbol: &str) -> String {
        self.text_with(&self.labels(symbol))
    }

    /// As [`text`](Self::text), but each label is a number that starts with 2, and may be defined again.
    pub fn numbered_text(&self) -> String {
        let offsets = self.labels("").names.into_keys().enumerate();
        self.text_with(&Labels::new(offsets.map(|(index, offset)| (offset, format!("2{index}"))), true))
    }

    fn text_with(&self, labels: &Labels) -> String {
        let mut formatter = GasFormatter::with_options(Some(Box::new(labels.clone())), None);
        let options = formatter.options_mut();
        options.set_first_operand_char_index(8);
        options.set_space_after_operand_separator(true);
        options.set_uppercase_hex(false);
        options.set_rip_relative_addresses(true);
        options.set_show_branch_size(false);
        options.set_use_pseudo_ops(false);

        let mut text = String::new();
        for (instruction, directives) in self.instructions.iter().zip(&self.unwinding) {
            let bytes = &self.image.bytes[instruction.ip() as usize..instruction.next_ip() as usize];
            text += &self.heading(instruction.ip() as usize, labels);
            let mut line = encoding::pseudo_prefix(instruction, bytes).to_owned();
            formatter.options_mut().set_signed_immediate_operands(!encoding::is_vector(instruction));
            formatter.format(instruction, &mut line);
            let is_labelled = target(instruction).is_none_or(|target| labels.names.contains_key(&target));
            if !is_labelled || !encoding::is_what_assemblers_choose(instruction, bytes) {
                line = format!("{} {}", byte_directive(bytes), comment::inline(&line));
            }
            text.extend(std::iter::once(&line).chain(directives).map(|line| format!("\t{line}\n")));
        }
        for (offset, bytes) in self.data() {
            text += &self.heading(offset, labels);
            text += &match bytes.try_into() {
                Ok(word) => format!("\t.quad   {:#018x}\n", u64::from_le_bytes(word)),
                Err(_) => format!("\t{} /* padding */\n", byte_directive(bytes)),
            };
        }
        text
    }

    /// The padding after the code, if any, and then each constant, with their offsets.
    fn data(&self) -> impl Iterator<Item = (usize, &'a [u8])> {
        let Image { bytes, code_len, .. } = self.image;
        let first_constant = code_len.next_multiple_of(8).min(bytes.len());
        let padding = (*code_len, &bytes[*code_len..first_constant]);
        let constants = (first_constant..).step_by(8).zip(bytes[first_constant..].chunks(8));
        std::iter::once(padding).chain(constants).filter(|(_, bytes)| !bytes.is_empty())
    }

    /// The comments and the label that stand before the line at `offset`.
    fn heading(&self, offset: usize, labels: &Labels) -> String {
        let remarks = self.image.comments.iter().filter(|(at, _)| *at == offset);
        let gap = if offset == 0 || offset >= self.image.code_len { "" } else { "\n" };
        let remarks: String = remarks.map(|(_, remark)| format!("\t{}\n", comment::inline(remark))).collect();
        let label = labels.names.get(&(offset as u64)).map(|label| format!("{label}:\n")).unwrap_or_default();
        format!("{}{remarks}{label}", if remarks.is_empty() { "" } else { gap })
    }

    /// A label for each line that an instruction refers to.
    fn labels(&self, symbol: &str) -> Labels {
        let targets: BTreeSet<u64> = self.instructions.iter().filter_map(target).collect();
        let numbered = |kind: &str, offsets: Vec<u64>| -> Vec<(u64, String)> {
            let used = offsets.into_iter().filter(|offset| targets.contains(offset));
            used.enumerate().map(|(index, offset)| (offset, format!(".L{symbol}.{kind}{index}"))).collect()
        };
        let code = numbered("code", self.instructions.iter().map(Instruction::ip).collect());
        let constants = numbered("const", self.data().map(|(offset, _)| offset as u64).collect());
        Labels::new(code.into_iter().chain(constants), false)
    }
}

/// Names for offsets in an image.
#[derive(Clone)]
struct Labels {
    names: BTreeMap<u64, String>,
    /// Whether the names are numbers, so that a reference must say in which direction to look.
    are_numbers: bool,
}

impl Labels {
    fn new(names: impl Iterator<Item = (u64, String)>, are_numbers: bool) -> Self {
        Self { names: names.collect(), are_numbers }
    }
}

impl SymbolResolver for Labels {
    fn symbol(
        &mut self,
        instruction: &Instruction,
        _printed_operand: u32,
        operand: Option<u32>,
        address: u64,
        _size: u32,
    ) -> Option<SymbolResult<'_>> {
        // An immediate may equal a label's offset by chance.
        let is_address = matches!(instruction.op_kind(operand?), OpKind::Memory | OpKind::NearBranch64);
        let label =
            self.names.get(&address).filter(|_| is_address && target(instruction) == Some(address))?;
        let direction = match self.are_numbers {
            false => "",
            true if address > instruction.ip() => "f",
            true => "b",
        };
        Some(SymbolResult::with_string(address, format!("{label}{direction}")))
    }
}

/// The offset in the image that `instruction` reads or jumps to.
fn target(instruction: &Instruction) -> Option<u64> {
    if instruction.is_ip_rel_memory_operand() {
        Some(instruction.ip_rel_memory_address())
    } else {
        (instruction.op0_kind() == OpKind::NearBranch64).then(|| instruction.near_branch_target())
    }
}

fn byte_directive(bytes: &[u8]) -> String {
    format!(".byte   {}", bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(", "))
}

fn decode(image: &Image) -> impl Iterator<Item = Instruction> {
    Decoder::new(64, &image.bytes[..image.code_len], DecoderOptions::NONE).into_iter()
}

fn unprintable(instruction: &Instruction, reason: &'static str) -> Error {
    Error::Instruction { offset: instruction.ip(), reason }
}

#[cfg(test)]
mod tests;
