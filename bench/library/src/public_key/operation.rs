//! One operation's contenders: how they are checked, and timed.

use std::hint::black_box;

use limbsmith_crypto::hash;
use limbsmith_crypto::provider::Primitive;
use limbsmith_measure::{Case, measure};

use crate::row::Timing;

/// How many messages take turns, so that code of variable time does not teach the branch predictor one case.
pub const POOL: usize = 64;

const ROUNDS: usize = 101;
const OUTPUT_BYTES: usize = 1024;

/// Works on a message of the pool, whose index it gets too, and writes to the start of the output.
type Work = Box<dyn FnMut(usize, &[u8; 32], &mut [u8])>;
type Judge = Box<dyn Fn(&[u8; 32], &[u8]) -> bool>;

pub fn message(index: usize) -> [u8; 32] {
    hash::sha256(&index.to_le_bytes())
}

/// Bytes that look random, and are the same in each run.
pub fn fixed_bytes<const N: usize>(label: &str) -> [u8; N] {
    std::array::from_fn(|index| hash::sha256(format!("{label} {index}").as_bytes())[0])
}

enum Check {
    /// All write the same bytes.
    Same,
    /// The results are random, and each must pass this test.
    Valid(Judge),
    /// Each accepts a signature with its own message, and not with another.
    Verdict,
}

struct Contender {
    name: &'static str,
    work: Work,
    /// Puts its output in the form of the others', for the check alone.
    convert: fn(&mut [u8]),
}

pub struct Operation {
    pub name: String,
    /// What Limbsmith's path is asked of.
    primitive: Primitive,
    check: Check,
    /// How many results a call gives.
    units: u32,
    /// Limbsmith is the first.
    contenders: Vec<Contender>,
}

impl Operation {
    pub fn new(name: impl Into<String>, primitive: Primitive) -> Self {
        Self { name: name.into(), primitive, check: Check::Same, units: 1, contenders: Vec::new() }
    }

    pub fn judged_by(self, is_valid: impl Fn(&[u8; 32], &[u8]) -> bool + 'static) -> Self {
        Self { check: Check::Valid(Box::new(is_valid)), ..self }
    }

    pub fn of_batches(self, units: usize) -> Self {
        Self { units: units as u32, ..self }
    }

    pub fn with(self, name: &'static str, mut work: impl FnMut(&[u8; 32], &mut [u8]) + 'static) -> Self {
        self.push(name, Box::new(move |_, message, out| work(message, out)))
    }

    /// `accepts` verifies the signature that has this index in the pool.
    pub fn verifier(
        self,
        name: &'static str,
        mut accepts: impl FnMut(usize, &[u8; 32]) -> bool + 'static,
    ) -> Self {
        let work = move |index, message: &_, out: &mut [u8]| out[0] = accepts(index, message).into();
        Self { check: Check::Verdict, ..self }.push(name, Box::new(work))
    }

    /// The last contender's output has another form than the others'.
    pub fn converted_by(mut self, convert: fn(&mut [u8])) -> Self {
        self.contenders.last_mut().expect("there is a contender").convert = convert;
        self
    }

    fn push(mut self, name: &'static str, work: Work) -> Self {
        self.contenders.push(Contender { name, work, convert: |_| {} });
        self
    }

    fn check(&mut self) -> Result<(), String> {
        let mut ours = None;
        for Contender { name, work, convert } in &mut self.contenders {
            let mut output = |index, message: [u8; 32]| {
                let mut out = vec![0; OUTPUT_BYTES];
                work(index, &message, &mut out);
                convert(&mut out);
                out
            };
            let first = output(0, message(0));
            let is_right = match &self.check {
                Check::Same => {
                    first.iter().any(|&byte| byte != 0) && first == *ours.get_or_insert(first.clone())
                }
                Check::Valid(judge) => judge(&message(0), &first) && !judge(&message(1), &first),
                Check::Verdict => {
                    (0..POOL).all(|index| output(index, message(index))[0] == 1)
                        && output(0, message(1))[0] == 0
                }
            };
            if !is_right {
                return Err(format!("the result of {name} fails the check of {}", self.name));
            }
        }
        Ok(())
    }

    pub fn time(mut self) -> Result<Timing, String> {
        self.check()?;
        let cycles = self.cycles()?;
        Ok(Timing::new(&self.name, self.primitive, self.contenders.iter().map(|it| it.name).zip(cycles)))
    }

    /// For each contender, in order.
    pub fn cycles(&mut self) -> Result<Vec<f64>, String> {
        let messages: &[_; POOL] = &std::array::from_fn(message);
        let mut cases = Vec::from_iter(self.contenders.iter_mut().map(|Contender { work, .. }| {
            let (mut turns, mut out) = ((0..POOL).cycle(), vec![0; OUTPUT_BYTES]);
            Case::new(self.units, move |iterations| {
                for index in turns.by_ref().take(iterations as usize) {
                    work(index, black_box(&messages[index]), black_box(&mut out));
                }
            })
        }));
        let costs = measure(&mut cases, ROUNDS).map_err(|error| error.to_string())?;
        Ok(costs.iter().map(|cost| cost.quartile).collect())
    }
}
