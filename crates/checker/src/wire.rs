//! The byte format between Rust and Lean. `lean/Limbsmith/Wire/Format.lean` describes it.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use crate::{Rejection, runtime};

/// A value that can be sent to Lean.
pub trait Encode {
    /// Appends the value.
    fn encode(&self, out: &mut Vec<u8>);
}

/// Appends values in order.
macro_rules! put {
    ($out:expr; $($value:expr),+) => {{ $($crate::wire::Encode::encode(&$value, $out);)+ }};
}
pub(crate) use put;

/// Makes a request from a command and its arguments.
macro_rules! request {
    ($command:expr, $($value:expr),+) => {{
        let mut out = vec![$command as u8];
        $crate::wire::put!(&mut out; $($value),+);
        out
    }};
}
pub(crate) use request;

/// The commands of `serve` in `lean/Linked.lean`.
pub enum Command {
    CheckKernel = 0,
    CheckImage = 1,
    LiftKernel = 2,
    LiftImage = 3,
    DescribeOperation = 4,
    DescribeLayout = 5,
    Decode = 6,
    Step = 7,
    DescribeLoose = 8,
    CheckFiat = 9,
    LiftFiat = 10,
    DescribeFiat = 11,
    CheckPrime = 12,
    HelperProgram = 13,
    LiftHelper = 14,
    CheckHelperKernel = 15,
    CheckHelperImage = 16,
    CheckRoutine = 17,
    DescribeFunction = 18,
    DescribeWide = 19,
    CheckPromise = 20,
    DescribePromise = 21,
    Survey = 22,
    ConstantTime = 23,
    Run = 24,
    Formula = 25,
    Crypto = 26,
    Programs = 27,
    Meaning = 28,
    ListShipped = 40,
    BindShipped = 41,
    CheckNonResidue = 42,
}

impl Encode for u64 {
    fn encode(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 128 {
            out.push(rest as u8 | 128);
            rest >>= 7;
        }
        out.push(rest as u8);
    }
}

impl Encode for usize {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; *self as u64);
    }
}

impl Encode for u32 {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; u64::from(*self));
    }
}

/// A raw byte. Below 128 it is also that number, so it serves for the position of a variant.
impl Encode for u8 {
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }
}

impl Encode for bool {
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }
}

fn encode_big(negative: bool, magnitude: &UBig, out: &mut Vec<u8>) {
    let shift = magnitude.trailing_zeros().unwrap_or(0);
    let bytes = (magnitude >> shift).to_le_bytes();
    put!(out; 2 * bytes.len() + usize::from(negative), shift);
    out.extend_from_slice(&bytes);
}

impl Encode for UBig {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_big(false, self, out);
    }
}

impl Encode for IBig {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_big(*self < IBig::ZERO, &self.unsigned_abs(), out);
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, out: &mut Vec<u8>) {
        (**self).encode(out);
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.len());
        self.iter().for_each(|item| item.encode(out));
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.as_slice().encode(out);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.is_some());
        self.iter().for_each(|value| value.encode(out));
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.0, self.1);
    }
}

/// What is left of a reply. Both ends are built together, so a malformed one is a bug, and panics.
pub struct Reply<'a>(&'a [u8]);

impl<'a> Reply<'a> {
    fn take(&mut self, len: usize) -> &'a [u8] {
        self.0.split_off(..len).expect("the checker's reply is too short")
    }

    /// Passes over the encoding of `value`, if that comes next.
    pub fn skips(&mut self, value: &impl Encode) -> bool {
        let mut encoding = Vec::new();
        value.encode(&mut encoding);
        self.0.strip_prefix(encoding.as_slice()).map(|rest| self.0 = rest).is_some()
    }

    pub fn number(&mut self) -> usize {
        match usize::from(self.take(1)[0]) {
            digit @ ..128 => digit,
            digit => digit - 128 + 128 * self.number(),
        }
    }

    pub fn integer(&mut self) -> IBig {
        let (header, shift) = (self.number(), self.number());
        let magnitude = IBig::from(UBig::from_le_bytes(self.take(header / 2)) << shift);
        if header % 2 == 1 { -magnitude } else { magnitude }
    }

    pub fn natural(&mut self) -> UBig {
        self.integer().unsigned_abs()
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let len = self.number();
        self.take(len)
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }

    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| item(self)).collect()
    }
}

/// Sends requests to the checker, and reads each answer with `read`.
pub fn ask_all<T>(requests: &[Vec<u8>], read: impl Fn(&mut Reply) -> T) -> Vec<Result<T, Rejection>> {
    let open = |bytes: &Vec<u8>| {
        let mut reply = Reply(bytes);
        if reply.number() == 0 { Ok(read(&mut reply)) } else { Err(Rejection(reply.text())) }
    };
    match runtime::serve_all(requests) {
        Ok(replies) => replies.iter().map(open).collect(),
        Err(cause) => {
            let refusal = |_| Err(Rejection(format!("the system gave the checker no thread: {cause}")));
            requests.iter().map(refusal).collect()
        }
    }
}

/// Sends one request.
pub fn ask<T>(request: Vec<u8>, read: impl Fn(&mut Reply) -> T) -> Result<T, Rejection> {
    ask_all(&[request], read).remove(0)
}
