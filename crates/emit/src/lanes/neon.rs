//! Prints a lane kernel as NEON intrinsics, which have the same names in C and in Rust.
//!
//! Each step becomes one variable, whose type is that of the elements that the step works on. It is for little-endian
//! processors only, where reading a vector as another type keeps its bytes.

use limbsmith_ir::lanes::{Binary, LaneKernel, Op, Place, Shift, Size, Vector};

use crate::common::Scope;
use crate::{Error, comment};

/// The little that differs between the two languages.
pub struct Syntax {
    /// The statement that gives a name of some type a value.
    pub define: fn(kind: &str, name: &str, value: &str) -> String,
    /// A pointer, some words further on.
    pub offset: fn(pointer: &str, words: &str) -> String,
    /// The line that opens a loop, from its counter and its count.
    pub repeat: fn(counter: &str, count: usize) -> String,
    pub comment: fn(&str) -> String,
}

/// The shuffles that are one instruction, by the elements that they pick from its two operands.
const SHUFFLES: [(&str, Size, [u8; 4]); 8] = [
    ("vtrn1q", Size::Bits32, [0, 4, 2, 6]),
    ("vtrn2q", Size::Bits32, [1, 5, 3, 7]),
    ("vuzp1q", Size::Bits32, [0, 2, 4, 6]),
    ("vuzp2q", Size::Bits32, [1, 3, 5, 7]),
    ("vzip1q", Size::Bits32, [0, 4, 1, 5]),
    ("vzip2q", Size::Bits32, [2, 6, 3, 7]),
    ("vzip1q", Size::Bits64, [0, 1, 4, 5]),
    ("vzip2q", Size::Bits64, [2, 3, 6, 7]),
];

/// The statements of `kernel`, each line after `indent`. Its parameters have the names `params`.
pub fn body(
    kernel: &LaneKernel,
    params: &[String],
    mut scope: Scope,
    syntax: &Syntax,
    indent: &str,
) -> Result<String, Error> {
    let unprintable = || Error::Neon(kernel.name.clone());
    if kernel.vector_bytes != 16 {
        return Err(unprintable());
    }
    let round = (kernel.rounds != 1).then(|| scope.claim("i"));
    let mut printer = Printer { kernel, params, syntax, round, vectors: Vec::new() };
    let is_used = used(kernel);
    let mut lines = Vec::new();
    for (step, op) in kernel.steps.iter().enumerate() {
        for (_, remark) in kernel.comments.iter().filter(|(at, _)| *at == step) {
            lines.extend((step > 0).then(String::new).into_iter().chain([(syntax.comment)(remark)]));
        }
        let (size, value) = printer.value(op).ok_or_else(unprintable)?;
        let name = scope.claim(&format!("v{step}"));
        match op {
            Op::Store(..) => lines.push(value + ";"),
            _ if !is_used[step] => {}
            _ => lines.push((syntax.define)(
                &format!("uint{}x{}_t", size.bits(), 16 / size.bytes()),
                &name,
                &value,
            )),
        }
        printer.vectors.push((name, size));
    }
    if let Some(counter) = &printer.round {
        lines = lines.iter().map(|line| format!("    {line}")).collect();
        lines.insert(0, (syntax.repeat)(counter, kernel.rounds));
        lines.push("}".to_owned());
    }
    Ok(lines.iter().map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n").collect())
}

/// Whether each step is a store or leads to one.
fn used(kernel: &LaneKernel) -> Vec<bool> {
    let mut is_used = Vec::from_iter(kernel.steps.iter().map(|op| matches!(op, Op::Store(..))));
    for (step, op) in kernel.steps.iter().enumerate().rev() {
        if is_used[step] {
            op.operands().into_iter().for_each(|operand| is_used[operand.0] = true);
        }
    }
    is_used
}

/// The parameters that the printed steps do not mention.
pub fn unused_parameters(kernel: &LaneKernel) -> impl Iterator<Item = usize> {
    let printed = kernel.steps.iter().zip(used(kernel)).filter(|(_, is_used)| *is_used);
    let mentioned = Vec::from_iter(printed.filter_map(|(op, _)| match *op {
        Op::Load(Place { param, .. }) | Op::Store(Place { param, .. }, _) | Op::Select { param, .. } => {
            Some(param)
        }
        _ => None,
    }));
    (0..kernel.params.len()).filter(move |param| !mentioned.contains(param))
}

struct Printer<'a> {
    kernel: &'a LaneKernel,
    params: &'a [String],
    syntax: &'a Syntax,
    /// The counter of the rounds, unless there is only one.
    round: Option<String>,
    /// The name and the type of each step so far.
    vectors: Vec<(String, Size)>,
}

impl Printer<'_> {
    /// A vector, as one of unsigned elements of some size.
    fn read(&self, vector: Vector, size: Size) -> String {
        match &self.vectors[vector.0] {
            (name, own) if *own == size => name.clone(),
            (name, own) => format!("vreinterpretq_u{}_u{}({name})", size.bits(), own.bits()),
        }
    }

    fn read_signed(&self, vector: Vector, size: Size) -> String {
        let (name, own) = &self.vectors[vector.0];
        format!("vreinterpretq_s{}_u{}({name})", size.bits(), own.bits())
    }

    /// `first` in the first round, and `stride` more in each.
    fn advancing(&self, first: usize, stride: usize) -> String {
        match (&self.round, first, stride) {
            (None, ..) | (_, _, 0) => first.to_string(),
            (Some(round), 0, _) => format!("{stride} * {round}"),
            (Some(round), ..) => format!("{first} + {stride} * {round}"),
        }
    }

    /// The address of a place, which must be one piece of whole words.
    fn address(&self, place: &Place) -> Option<String> {
        let (&[offset], stride) = (&place.offsets[..], self.kernel.params[place.param].stride) else {
            return None;
        };
        let pointer = &self.params[place.param];
        (offset % 8 == 0 && stride % 8 == 0 && [8, 16].contains(&place.bytes)).then(|| {
            match &*self.advancing(offset / 8, stride / 8) {
                "0" => pointer.clone(),
                words => (self.syntax.offset)(pointer, words),
            }
        })
    }

    /// The type of a step and its expression, if NEON has one.
    fn value(&self, op: &Op) -> Option<(Size, String)> {
        use Size::{Bits32, Bits64};
        let call = |stem: &str, size: Size, operands: &[Vector]| {
            let operands = super::joined(operands.iter().map(|&operand| self.read(operand, size)));
            (size, format!("{stem}_u{}({operands})", size.bits()))
        };
        let own = |vector: Vector| self.vectors[vector.0].1;
        Some(match *op {
            Op::Const(value) => (Bits64, format!("vdupq_n_u64({value:#x})")),
            Op::ConstBlock(words) => (Bits64, constant(words)),
            Op::Load(ref place) if place.bytes == 8 => {
                (Bits64, format!("vcombine_u64(vld1_u64({}), vdup_n_u64(0))", self.address(place)?))
            }
            Op::Load(ref place) => (Bits64, format!("vld1q_u64({})", self.address(place)?)),
            Op::Store(ref place, value) if place.bytes == 8 => (
                Bits64,
                format!("vst1_u64({}, vget_low_u64({}))", self.address(place)?, self.read(value, Bits64)),
            ),
            Op::Store(ref place, value) => {
                (Bits64, format!("vst1q_u64({}, {})", self.address(place)?, self.read(value, Bits64)))
            }
            Op::Binary(Binary::Add(size), a, b) => call("vaddq", size, &[a, b]),
            Op::Binary(Binary::Sub(size), a, b) => call("vsubq", size, &[a, b]),
            Op::Binary(Binary::Min32, a, b) => call("vminq", Bits32, &[a, b]),
            Op::Binary(Binary::And, a, b) => call("vandq", own(a), &[a, b]),
            Op::Binary(Binary::AndNot, a, b) => call("vbicq", own(a), &[b, a]),
            Op::Binary(Binary::Xor, a, b) => call("veorq", own(a), &[a, b]),
            Op::Binary(Binary::Or, a, b) => call("vorrq", own(a), &[a, b]),
            Op::Binary(Binary::MulHalves, a, b) => (
                Bits64,
                format!("vmull_u32({}, {})", call("vmovn", Bits64, &[a]).1, call("vmovn", Bits64, &[b]).1),
            ),
            Op::Shift { shift, size, a, count } => {
                let (bits, unsigned, signed) = (size.bits(), self.read(a, size), self.read_signed(a, size));
                let value = match shift {
                    Shift::Left => format!("vshlq_n_u{bits}({unsigned}, {count})"),
                    Shift::Right => format!("vshrq_n_u{bits}({unsigned}, {count})"),
                    Shift::Signed => {
                        format!("vreinterpretq_u{bits}_s{bits}(vshrq_n_s{bits}({signed}, {count}))")
                    }
                };
                (size, value)
            }
            Op::Rotate { size, a, count } => {
                let (bits, a) = (size.bits(), self.read(a, size));
                (
                    size,
                    format!(
                        "vsriq_n_u{bits}(vshlq_n_u{bits}({a}, {}), {a}, {count})",
                        bits.checked_sub(count)?
                    ),
                )
            }
            Op::ShuffleBytes { a, b, picks } => (own(a), self.shuffled_bytes(a, b, picks)),
            Op::MulAdd52 { .. } => return None,
            Op::IfLess { signed, a, b, value } => {
                let is_less = match signed {
                    true => {
                        format!("vcltq_s64({}, {})", self.read_signed(a, Bits64), self.read_signed(b, Bits64))
                    }
                    false => call("vcltq", Bits64, &[a, b]).1,
                };
                (Bits64, format!("vandq_u64({is_less}, {})", self.read(value, Bits64)))
            }
            Op::Shuffle { a, b, picks } => {
                let source = |[a, b]: [Vector; 2], pick: u8| (if pick < 4 { a } else { b }, pick % 4);
                let wanted = picks.map(|pick| source([a, b], pick));
                let mut choices =
                    SHUFFLES.iter().flat_map(|row| [[a, b], [b, a], [a, a], [b, b]].map(|pair| (row, pair)));
                match choices.find(|&(row, pair)| row.2.map(|pick| source(pair, pick)) == wanted) {
                    Some((&(stem, size, _), pair)) => call(stem, size, &pair),
                    None if wanted == [wanted[0]; 4] => {
                        let (vector, from) = wanted[0];
                        (Bits32, format!("vdupq_laneq_u32({}, {from})", self.read(vector, Bits32)))
                    }
                    None => (Bits32, self.gathered(wanted)),
                }
            }
            Op::Select { size, param, first, if_set, if_clear } => {
                let mask = self.mask(size, param, first)?;
                (
                    Bits32,
                    format!(
                        "vbslq_u32({mask}, {}, {})",
                        self.read(if_set, Bits32),
                        self.read(if_clear, Bits32)
                    ),
                )
            }
        })
    }

    /// The vector of four elements, each given by a vector and its place there.
    fn gathered(&self, elements: [(Vector, u8); 4]) -> String {
        let start = elements[0].0;
        (0..).zip(elements).filter(|&(to, from)| from != (start, to)).fold(
            self.read(start, Size::Bits32),
            |so_far, (to, (vector, from))| {
                format!("vcopyq_laneq_u32({so_far}, {to}, {}, {from})", self.read(vector, Size::Bits32))
            },
        )
    }

    /// [`Op::ShuffleBytes`], with the type of `a`.
    fn shuffled_bytes(&self, a: Vector, b: Vector, picks: [u8; 16]) -> String {
        let view = |vector: Vector, bits: u32| {
            let (name, own) = &self.vectors[vector.0];
            format!("vreinterpretq_u{bits}_u{}({name})", own.bits())
        };
        let is = |pick: &dyn Fn(u8) -> u8| (0..).zip(picks).all(|(i, wanted)| pick(i) == wanted);
        // A lookup gives 0 for an index of 16 or more.
        let lookup = |vector: Vector, first: u8| {
            let indices = u128::from_le_bytes(picks.map(|pick| pick.wrapping_sub(first).min(16)));
            let indices = constant([indices as u64, (indices >> 64) as u64]);
            format!("vqtbl1q_u8({}, vreinterpretq_u8_u64({indices}))", view(vector, 8))
        };
        let (start, within) = (picks[0], |i: u8| picks[0].wrapping_add(i));
        let (bits, value) = match () {
            _ if is(&|i| i ^ 2) => (16, format!("vrev32q_u16({})", view(a, 16))),
            _ if is(&|i| i ^ 3) => (8, format!("vrev32q_u8({})", view(a, 8))),
            _ if is(&|i| i ^ 7) => (8, format!("vrev64q_u8({})", view(a, 8))),
            _ if start < 16 && is(&within) => {
                (8, format!("vextq_u8({}, {}, {start})", view(a, 8), view(b, 8)))
            }
            _ if is(&|i| within(i) % 16) => (8, format!("vextq_u8({0}, {0}, {start})", view(a, 8))),
            _ if picks.iter().all(|pick| pick / 16 != 1) => (8, lookup(a, 0)),
            _ => (8, format!("vorrq_u8({}, {})", lookup(a, 0), lookup(b, 16))),
        };
        format!("vreinterpretq_u{}_u{bits}({value})", self.vectors[a.0].1.bits())
    }

    /// A vector whose element `i` is filled with bit `first + i` of a parameter.
    fn mask(&self, size: Size, param: usize, first: usize) -> Option<String> {
        let stride = self.kernel.params[param].stride;
        let (low, high): (u64, u64) = match size {
            Size::Bits32 => (2 << 32 | 1, 8 << 32 | 4),
            Size::Bits64 => (1 << 32 | 1, 2 << 32 | 2),
        };
        let bits = match &*self.advancing(first, stride) {
            "0" => self.params[param].clone(),
            count if self.round.is_some() => format!("{} >> ({count})", self.params[param]),
            count => format!("{} >> {count}", self.params[param]),
        };
        let weights = format!("vreinterpretq_u32_u64({})", constant([low, high]));
        let is_defined = first + stride * self.kernel.rounds.saturating_sub(1) < 32;
        is_defined.then(|| format!("vtstq_u32(vdupq_n_u32({bits}), {weights})"))
    }
}

/// The vector of two words.
fn constant([low, high]: [u64; 2]) -> String {
    format!("vcombine_u64(vdup_n_u64({low:#x}), vdup_n_u64({high:#x}))")
}

pub const C: Syntax = Syntax {
    define: |kind, name, value| format!("const {kind} {name} = {value};"),
    offset: |pointer, words| format!("{pointer} + {words}"),
    repeat: |counter, count| format!("for (int {counter} = 0; {counter} < {count}; {counter}++) {{"),
    comment: comment::inline,
};

pub const RUST: Syntax = Syntax {
    define: |_, name, value| format!("let {name} = {value};"),
    offset: |pointer, words| format!("{pointer}.add({words})"),
    repeat: |counter, count| format!("for {counter} in 0..{count}usize {{"),
    comment: comment::line,
};

#[cfg(test)]
mod tests;
