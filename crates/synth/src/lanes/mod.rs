//! Writes formulas as lane kernels, which work on several independent elements at once.
//!
//! Each instruction set gets the form that suits it and the prime: `narrow` for primes below 2^31, `full` for those
//! just below 2^64, and `limbs` for all. A form is an `Arithmetic`, on which `formula` writes any formula.
//! `docs/lane-synthesis.md` describes them. Start at [`paths`].

mod builder;
mod formula;
mod full;
mod limbs;
mod narrow;
pub(crate) mod number;
mod rows;
pub mod sheet;
mod transpose;
mod word;

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_ir::cuts::LaneCuts;
use limbsmith_ir::formula::{Arrangement, Input, Kind, Storage};
use limbsmith_ir::lanes::{Isa, LaneKernel, Param, ParamKind, Word};
use limbsmith_ir::{Formula, Layout, WordSize, lane_formulas};

use self::builder::Builder;
use self::number::Number;
use self::transpose::Records;

/// A round works on several vectors if together they take at most this many steps, so that it is worth its branch.
const UNROLLED_STEPS: usize = 128;

/// One way to compute in every lane.
///
/// A result is *tight* if it fits the layout. Operations take any earlier results; where bounds do not allow that,
/// they call [`Builder::give_up`]. On tight operands `add`, `sub` and a single product never do.
trait Arithmetic: Send + Sync {
    fn layout(&self) -> &Layout;
    /// The form, in a few words.
    fn summary(&self) -> String;
    fn add(&self, builder: &mut Builder, x: &Number, y: &Number) -> Number;
    fn sub(&self, builder: &mut Builder, x: &Number, y: &Number) -> Number;
    /// The sum of the products of some pairs, with one reduction.
    fn products(&self, builder: &mut Builder, pairs: &[[&Number; 2]]) -> Number;
    /// The elements of a scalar layout, as a tight number.
    fn load(&self, builder: &mut Builder, scalar: &Layout, records: Records) -> Number;
    /// Writes a tight number as elements of a scalar layout, and gives what was written.
    fn store(&self, builder: &mut Builder, x: &Number, scalar: &Layout, records: Records) -> Number;

    /// A small multiple, if there is a better way to it than a product.
    fn scale(&self, builder: &mut Builder, x: &Number, _factor: u32) -> Number {
        builder.give_up();
        x.clone()
    }

    /// The same number, with all limbs but the top one within their bounds.
    fn carry(&self, _builder: &mut Builder, x: &Number) -> Number {
        x.clone()
    }

    /// A tight number with the same residue.
    fn settle(&self, _builder: &mut Builder, x: &Number) -> Number {
        x.clone()
    }
}

/// What a lane function does.
#[derive(Clone, Copy, Debug)]
pub enum Task<'a> {
    /// Takes scalar elements that lie in a row into lanes.
    Load,
    /// The reverse.
    Store,
    /// A formula, from lanes to lanes.
    Compute(&'a Formula),
    /// The sum or the product of a formula's two inputs, from rows of scalar elements to such a row.
    Rows(&'a Formula),
}

/// A lane function, not yet proved.
#[derive(Clone, Debug)]
pub struct Function {
    /// What it computes in each lane.
    pub formula: Formula,
    /// How its arguments lie in memory.
    pub storage: Storage,
    /// Its code.
    pub kernel: LaneKernel,
    /// Where its proof is cut.
    pub cuts: LaneCuts<Word>,
}

/// The form of a field's lanes for one instruction set.
#[derive(Clone)]
pub struct Path {
    isa: Isa,
    count: usize,
    scalar: Layout,
    arithmetic: Arc<dyn Arithmetic>,
}

/// The paths that are wanted for one of [`lane_formulas::COUNTS`] lanes of a scalar field, the most preferred first.
///
/// There are none for words of 32 bits, and none that would be no faster than scalar code or than another path.
pub fn paths(scalar: &Layout, count: usize, is_wanted: impl Fn(Isa) -> bool) -> Vec<Path> {
    fn shared(arithmetic: impl Arithmetic + 'static) -> Arc<dyn Arithmetic> {
        Arc::new(arithmetic)
    }
    if scalar.word != WordSize::Bits64 {
        return Vec::new();
    }
    let packed = |isa| {
        narrow::Narrow::new(&scalar.prime, isa)
            .map(shared)
            .or_else(|| full::Full::new(scalar, isa).map(shared))
    };
    let is_packed = packed(Isa::Avx512).is_some();
    let in_limbs = |isa| limbs::choose(scalar, isa).map(shared);
    let form = |isa| match isa {
        _ if !is_wanted(isa) => None,
        Isa::Avx512Ifma if is_packed => None,
        Isa::Avx512 => packed(isa),
        Isa::Avx2 if count == 2 && !is_packed => None,
        Isa::Sse2 if count > 2 => packed(isa),
        _ => packed(isa).or_else(|| in_limbs(isa)),
    };
    let path = |isa| Some(Path { isa, count, scalar: scalar.clone(), arithmetic: form(isa)? });
    [Isa::Avx512Ifma, Isa::Avx512, Isa::Avx2, Isa::Sse2, Isa::Neon].into_iter().filter_map(path).collect()
}

impl Task<'_> {
    /// What it computes in each lane. Loading and storing are the identity.
    pub fn formula(self) -> Formula {
        match self {
            Self::Load => lane_formulas::load(),
            Self::Store => lane_formulas::store(),
            Self::Compute(formula) | Self::Rows(formula) => formula.clone(),
        }
    }
}

impl Path {
    /// The cheapest path that has this many limbs of 64 bits, if the bounds allow any. Limbs that are too wide for the
    /// multiplier are split for each product.
    pub fn with_limbs(scalar: &Layout, count: usize, isa: Isa, limbs: u32) -> Option<Self> {
        let cheapest =
            |limbs| (scalar.word == WordSize::Bits64).then(|| limbs::cheapest(scalar, isa, limbs..=limbs))?;
        let arithmetic: Arc<dyn Arithmetic> = match cheapest(limbs) {
            Some(form) => Arc::new(form),
            None => Arc::new(limbs::Paired::new(cheapest(2 * limbs)?)?),
        };
        Some(Self { isa, count, scalar: scalar.clone(), arithmetic })
    }

    /// Its instructions.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// How each lane holds an element.
    pub fn layout(&self) -> &Layout {
        self.arithmetic.layout()
    }

    /// The form, in a few words.
    pub fn summary(&self) -> String {
        self.arithmetic.summary()
    }

    /// Writes one function. `None` means that the bounds of some step could not be met, which is a fault.
    pub fn write(&self, task: Task) -> Option<Function> {
        let vectors = self.count / self.lanes_per_vector();
        let single = self.write_rounds(task, 1)?;
        match (UNROLLED_STEPS / single.kernel.steps.len()).min(vectors) {
            0 | 1 => Some(single),
            most => self.write_rounds(task, 1 << most.ilog2()),
        }
    }

    /// Whether [`Task::Rows`] of `formula` is expected to be faster than a call of scalar code for each element.
    pub fn speeds_up_rows(&self, formula: &Formula) -> bool {
        let function = self.write(Task::Rows(formula));
        function.is_some_and(|it| rows::is_faster(&it.kernel, formula, &self.scalar, self.count))
    }

    fn lanes_per_vector(&self) -> usize {
        self.count.min(self.isa.vector_bytes() / self.layout().word.bytes())
    }

    fn storage(&self, task: Task) -> Storage {
        let arrangement = |is_scalar| match is_scalar {
            true => Arrangement { layout: self.scalar.clone(), interleaved: false },
            false => Arrangement { layout: self.layout().clone(), interleaved: true },
        };
        Storage {
            lanes: self.count,
            inputs: arrangement(matches!(task, Task::Load | Task::Rows(_))),
            outputs: arrangement(matches!(task, Task::Store | Task::Rows(_))),
        }
    }

    /// The function whose rounds have `parts` copies of the work, each for the lanes of one vector.
    fn write_rounds(&self, task: Task, parts: usize) -> Option<Function> {
        let (formula, storage, lanes) = (task.formula(), self.storage(task), self.lanes_per_vector());
        let (arithmetic, record_bytes) = (&*self.arithmetic, 8 * self.scalar.limbs.len());
        let mut builder = Builder::new(self.isa, self.layout(), self.count, lanes);
        for part in 0..parts {
            builder.start_part(&formula, &storage.inputs.layout, part * lanes);
            let start = part * lanes * record_bytes;
            let records =
                |param: usize| Records { param, value: param.saturating_sub(1), start, bytes: record_bytes };
            match task {
                Task::Load => {
                    let x = arithmetic.load(&mut builder, &self.scalar, records(1));
                    builder.write(0, 0, &x, Vec::new());
                }
                Task::Store => {
                    let x = builder.read(1, 0, 0);
                    let written = arithmetic.store(&mut builder, &x, &self.scalar, records(0));
                    builder.record_output(&written, Vec::new());
                }
                Task::Compute(formula) => formula::write(arithmetic, &mut builder, formula)?,
                Task::Rows(formula) => {
                    rows::write(arithmetic, &mut builder, formula, &self.scalar, [0, 1, 2].map(records))
                }
            }
        }

        let param = |name: &String, kind| {
            let arrangement = if kind == ParamKind::Out { &storage.outputs } else { &storage.inputs };
            let per_lane = match kind {
                ParamKind::Bits => 1,
                _ if arrangement.interleaved => arrangement.layout.word.bytes(),
                _ => record_bytes,
            };
            Param { name: name.clone(), kind, stride: parts * lanes * per_lane }
        };
        let kind =
            |input: &Input| if input.kind == Kind::Condition { ParamKind::Bits } else { ParamKind::In };
        let outputs = formula.outputs.iter().map(|output| param(&output.name, ParamKind::Out));
        let params =
            outputs.chain(formula.inputs.iter().map(|input| param(&input.name, kind(input)))).collect();
        let (kernel, cuts) = builder.finish(formula.name.clone(), params)?;
        Some(Function { formula, storage, kernel, cuts })
    }
}

/// `2^exponent` modulo an odd prime, for an exponent of either sign.
fn power_of_two(exponent: i64, prime: &UBig) -> UBig {
    let halve = |x: UBig, _| if &x % 2u8 == 1 { (x + prime) >> 1 } else { x >> 1 };
    (exponent..0).fold((UBig::ONE << exponent.max(0) as usize) % prime, halve)
}

/// How many more of Montgomery's bits `to` has than `from`.
fn bits_gained(from: &Layout, to: &Layout) -> i64 {
    i64::from(to.montgomery_bits) - i64::from(from.montgomery_bits)
}

/// `-1/prime` modulo `2^bits`, for fewer than 64 bits.
fn negated_inverse(prime: &UBig, bits: u32) -> u64 {
    let low = prime & u64::MAX;
    // Each of Newton's steps doubles the number of right bits, from three.
    let inverse = (0..5).fold(low, |x, _| x.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(x))));
    inverse.wrapping_neg() & word::ones(bits)
}
