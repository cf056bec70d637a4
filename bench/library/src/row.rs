//! One algorithm's contenders: how they are checked against each other, and timed.

use std::cell::RefCell;
use std::hint::black_box;

use limbsmith_crypto::provider::Primitive;
use limbsmith_measure::{Case, measure};

pub const KEY: [u8; 32] = *b"thirty-two bytes of a fixed key.";
pub const NONCE: [u8; 12] = *b"twelve bytes";

const ROUNDS: usize = 301;
const OUTPUT_BYTES: usize = 1024;
const PAGE: usize = 4096;

/// Works on a message, in place if it can, and writes any digest or tag to the start of the output.
type Contender = Box<dyn FnMut(&mut [u8], &mut [u8])>;

pub struct Row {
    pub name: &'static str,
    /// What Limbsmith's path is asked of.
    pub primitive: Primitive,
    /// Limbsmith is the first.
    contenders: Vec<(&'static str, Contender)>,
}

/// Cycles a byte, or a call.
pub struct Timing {
    pub name: String,
    pub path: &'static str,
    pub ours: f64,
    /// The fastest first.
    pub peers: Vec<(&'static str, f64)>,
}

impl Timing {
    /// Limbsmith's cost is the first.
    pub fn new(name: &str, primitive: Primitive, costs: impl Iterator<Item = (&'static str, f64)>) -> Self {
        let mut peers = Vec::from_iter(costs);
        let (_, ours) = peers.remove(0);
        peers.sort_by(|first, second| first.1.total_cmp(&second.1));
        Self { name: name.into(), path: primitive.path(), ours, peers }
    }
}

pub fn message(len: usize) -> Vec<u8> {
    (0..len).map(|index| (index % 251) as u8).collect()
}

pub fn put(output: &mut [u8], value: impl AsRef<[u8]>) {
    output[..value.as_ref().len()].copy_from_slice(value.as_ref());
}

impl Row {
    pub fn new(
        name: &'static str,
        primitive: Primitive,
        ours: impl FnMut(&mut [u8], &mut [u8]) + 'static,
    ) -> Self {
        Self { name, primitive, contenders: Vec::new() }.with("limbsmith", ours)
    }

    pub fn with(mut self, peer: &'static str, work: impl FnMut(&mut [u8], &mut [u8]) + 'static) -> Self {
        self.contenders.push((peer, Box::new(work)));
        self
    }

    /// Every contender must give the same output, or the same message where there is no output.
    fn check(&mut self, len: usize) -> Result<(), String> {
        let results = Vec::from_iter(self.contenders.iter_mut().map(|(name, work)| {
            let (mut data, mut output) = (message(len), vec![0; OUTPUT_BYTES]);
            work(&mut data, &mut output);
            (*name, if output.iter().all(|&byte| byte == 0) { data } else { output })
        }));
        match results.iter().find(|(_, result)| *result != results[0].1) {
            Some((peer, _)) => Err(format!("{peer} and Limbsmith disagree on {}, at {len} bytes", self.name)),
            None => Ok(()),
        }
    }

    /// All contenders work on the same buffer, which starts a page.
    pub fn time(mut self, len: usize) -> Result<Timing, String> {
        self.check(len)?;
        let mut memory = message(PAGE + len + OUTPUT_BYTES);
        let start = memory.as_ptr().align_offset(PAGE);
        let buffers = &RefCell::new(memory[start..].split_at_mut(len));
        let names = Vec::from_iter(self.contenders.iter().map(|(name, _)| *name));
        let mut cases = Vec::from_iter(self.contenders.iter_mut().map(|(_, work)| {
            Case::new(len as u32, move |iterations| {
                let (data, output) = &mut *buffers.borrow_mut();
                (0..iterations).for_each(|_| work(black_box(data), black_box(output)));
            })
        }));
        let costs = measure(&mut cases, ROUNDS).map_err(|error| error.to_string())?;
        Ok(Timing::new(
            self.name,
            self.primitive,
            names.into_iter().zip(costs.iter().map(|cost| cost.quartile)),
        ))
    }
}
