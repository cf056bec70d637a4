//! Compiles a formula to one kernel, and says where its proof is to be cut.
//!
//! `share` and `graph` find the numbers that the code must hold, `rewrite` offers identities, and `order` interleaves what is
//! independent. An `engine` then writes each number with no more reduction than its readers need: in full `words`, in
//! unsaturated `limbs`, or by `calls` of the field's own kernels.
//!
//! Untrusted: the checker rejects a wrong kernel or a wrong cut. Start at [`compile`].

mod calls;
mod engine;
mod graph;
mod limbs;
mod names;
mod order;
mod rewrite;
mod share;
mod sheet;
mod sum;
mod words;

use limbsmith_ir::algorithm::{Algorithm, Decision};
use limbsmith_ir::cuts::KernelCuts;
use limbsmith_ir::{Formula, Kernel, Layout, WordSize};

use self::calls::Calls;
use self::engine::{Engine, Need};
use self::graph::Graph;
use self::limbs::Limbs;
use self::sheet::Sheet;
use self::sum::Ring;
use self::words::Words;
use crate::builder::Style;
use crate::{Form, Options, Plan, Repr, compact, is_unrolled};

/// A portable kernel with more products of words than this calls the field's functions, as compilers are slow on
/// long ones.
const MAX_PORTABLE_PRODUCTS: usize = 2000;

/// A kernel, and the cuts of its proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The kernel. It has the formula's name and [parameters](Formula::params).
    pub kernel: Kernel,
    /// Its cuts.
    pub cuts: KernelCuts,
}

/// The code for one formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiled {
    /// The code to print, shaped for a compiler.
    pub portable: Code,
    /// Code shaped for a processor with two carry flags, if the words have its size.
    pub machine: Option<Code>,
}

impl Compiled {
    /// The code for a processor with one carry flag, as [`Function::baseline`](crate::Function::baseline) picks it.
    pub fn baseline(&self) -> Option<&Code> {
        self.machine
            .as_ref()
            .map(|machine| if is_unrolled(&self.portable.kernel) { &self.portable } else { machine })
    }
}

/// Some code, and the questions that were asked while it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// The code.
    pub code: Code,
    /// The questions, in order.
    pub decisions: Vec<Decision>,
}

/// Compiles `formula` for a field with this layout. With `compact`, the field is one of [`compact::field`].
///
/// # Panics
///
/// If no field has the layout, or a step reads a later value.
pub fn compile(layout: &Layout, formula: &Formula, compact: bool) -> Compiled {
    let writer = Writer::new(layout, formula);
    let write = |style, is_fused: bool| {
        let fused = is_fused.then(|| writer.write_in(style, &Algorithm::default())).flatten();
        fused.unwrap_or_else(|| by_calls(layout, formula, style, compact)).code
    };
    let is_short = writer.products() * 2 * layout.limbs.len().pow(2) <= MAX_PORTABLE_PRODUCTS;
    Compiled {
        portable: write(Style::Portable, is_short && !compact),
        machine: (layout.word == WordSize::Bits64).then(|| write(Style::Machine, true)),
    }
}

/// Like [`compile`], but the portable code always calls the field's own kernels, so that it is quick to compile.
pub fn compile_with_calls(layout: &Layout, formula: &Formula) -> Compiled {
    let machine = || {
        let fused = Writer::new(layout, formula).write(&Algorithm::default());
        fused.unwrap_or_else(|| by_calls(layout, formula, Style::Machine, false)).code
    };
    Compiled {
        portable: by_calls(layout, formula, Style::Portable, false).code,
        machine: (layout.word == WordSize::Bits64).then(machine),
    }
}

fn by_calls(layout: &Layout, formula: &Formula, style: Style, is_compact: bool) -> Written {
    let plan = plan(layout, is_compact).expect("a field has the layout");
    let engine = Calls::new(&plan, style, is_compact && style == Style::Portable);
    let graph = Graph::new(Ring(&layout.prime), formula, engine.small_bits());
    let (sheet, needs) =
        (Sheet::new(layout, formula, style, &Algorithm::default()), vec![Need::Element; graph.nodes.len()]);
    engine::write(&engine, sheet, formula, &graph, &needs).expect("elements are always within their bounds")
}

/// The field that has `layout`.
fn plan(layout: &Layout, is_compact: bool) -> Option<Plan> {
    if !is_compact {
        return Some(Form::with_layout(layout)?.plan());
    }
    let (repr, limbs) = match (layout.montgomery_bits, &layout.loose_max) {
        (_, Some(loose)) => (Repr::Unsaturated, Some(loose.len())),
        (0, None) => (Repr::Saturated, None),
        (_, None) => (Repr::Montgomery, None),
    };
    let plan = compact::field(&layout.prime, &Options { repr, word: layout.word, limbs }).ok();
    plan.filter(|plan| plan.layout == *layout).or_else(|| self::plan(layout, false))
}

enum Arithmetic {
    Words(Box<Words>),
    Limbs(Limbs),
}

/// The choices that concern a whole formula.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Outline {
    /// Whether `a² - b²` becomes a product.
    squares: bool,
    karatsuba: bool,
    /// How far a number is reduced that several sums read, and nothing else.
    summands: Need,
    /// Whether multipliers are reduced only until they fit their words.
    weak: bool,
}

const SUMMANDS: [Need; 3] = [Need::Operand, Need::Summand, Need::Product];

/// Writes one formula's kernel, by any algorithm.
pub struct Writer<'a> {
    layout: &'a Layout,
    formula: &'a Formula,
    arithmetic: Option<Arithmetic>,
    /// Without and with Karatsuba's method, and in each without and with factored squares, where they apply.
    graphs: [[Option<Graph>; 2]; 2],
    /// The cheapest outline, for a compiler and for the back end.
    usual: [std::sync::OnceLock<Outline>; 2],
}

impl<'a> Writer<'a> {
    /// Prepares `formula` for a field with this layout.
    pub fn new(layout: &'a Layout, formula: &'a Formula) -> Self {
        let arithmetic = match layout.loose_max {
            Some(_) => Limbs::new(layout).map(Arithmetic::Limbs),
            None => Words::new(layout).map(|words| Arithmetic::Words(words.into())),
        };
        let small_bits = match &arithmetic {
            Some(Arithmetic::Words(words)) => words.small_bits(),
            Some(Arithmetic::Limbs(limbs)) => limbs.small_bits(),
            None => 1,
        };
        let ring = Ring(&layout.prime);
        let plain = Graph::new(ring, formula, small_bits);
        let graphs = [Some(plain.clone()), rewrite::karatsuba(ring, &plain)].map(|graph| {
            let factored = graph.as_ref().and_then(|graph| rewrite::factor_squares(ring, graph));
            [graph, factored]
        });
        Self { layout, formula, arithmetic, graphs, usual: Default::default() }
    }

    /// The machine kernel, unless `algorithm` does not meet the bounds.
    pub fn write(&self, algorithm: &Algorithm) -> Option<Written> {
        self.write_in(Style::Machine, algorithm)
    }

    /// Like [`Writer::write`], for a processor with one carry flag.
    pub fn write_baseline(&self, algorithm: &Algorithm) -> Option<Written> {
        self.write_in(Style::Portable, algorithm)
    }

    fn products(&self) -> usize {
        self.graphs[0][0].iter().flat_map(|graph| &graph.nodes).map(graph::Node::products).sum()
    }

    fn write_in(&self, style: Style, algorithm: &Algorithm) -> Option<Written> {
        let usual = *self.usual[style as usize].get_or_init(|| self.cheapest(style));
        let mut sheet = Sheet::new(self.layout, self.formula, style, algorithm);
        let mut whether = |name, applies: bool, usual| applies && sheet.builder.decide_whether(name, usual);
        let karatsuba = whether("karatsuba", self.graphs[1][0].is_some(), usual.karatsuba);
        let squares = whether("squares", self.graphs[usize::from(karatsuba)][1].is_some(), usual.squares);
        let weak = whether("weak", self.lacks_room(), usual.weak);
        let summands = sheet.builder.decide("summands", self.summands(), usual.summands);
        self.write_outline(sheet, Outline { squares, karatsuba, summands, weak })
    }

    fn lacks_room(&self) -> bool {
        matches!(&self.arithmetic, Some(Arithmetic::Words(words)) if words.lacks_room())
    }

    fn summands(&self) -> &'static [Need] {
        if matches!(self.arithmetic, Some(Arithmetic::Words(_))) { &SUMMANDS } else { &SUMMANDS[..1] }
    }

    fn graph(&self, outline: Outline) -> Option<&Graph> {
        self.graphs[usize::from(outline.karatsuba)][usize::from(outline.squares)].as_ref()
    }

    /// Changes one choice after another, and keeps what makes the kernel cheaper.
    fn cheapest(&self, style: Style) -> Outline {
        let mut best = Outline { squares: false, karatsuba: false, summands: Need::Operand, weak: false };
        let needs =
            |outline: Outline| self.graph(outline).map(|graph| engine::needs(graph, outline.summands));
        let price = |outline| {
            let sheet = Sheet::new(self.layout, self.formula, style, &Algorithm::default());
            self.write_outline(sheet, outline).map_or(usize::MAX, |Written { code, .. }| {
                sheet::price(self.layout, &code.kernel.body, &code.cuts.inner)
            })
        };
        let changes: [fn(Outline) -> Outline; 5] = [
            |it| Outline { squares: true, ..it },
            |it| Outline { summands: Need::Summand, ..it },
            |it| Outline { summands: Need::Product, ..it },
            |it| Outline { karatsuba: true, summands: Need::Product, ..it },
            |it| Outline { weak: true, ..it },
        ];
        let mut least = None;
        for change in changes {
            let mut other = change(best);
            other.summands = other.summands.min(*self.summands().last().expect("there is always one"));
            let differs = if other.weak {
                self.lacks_room()
            } else {
                needs(other).is_some_and(|it| Some(it) != needs(best))
            };
            if differs {
                let (known, price) = (*least.get_or_insert_with(|| price(best)), price(other));
                if price < known {
                    (best, least) = (other, Some(price));
                }
            }
        }
        best
    }

    fn write_outline(&self, sheet: Sheet, outline: Outline) -> Option<Written> {
        let graph = self.graph(outline)?;
        let needs = engine::needs(graph, outline.summands);
        match self.arithmetic.as_ref()? {
            Arithmetic::Words(words) => {
                let mut words = Words::clone(words);
                words.fills_multipliers = outline.weak;
                engine::write(&words, sheet, self.formula, graph, &needs)
            }
            Arithmetic::Limbs(limbs) => engine::write(limbs, sheet, self.formula, graph, &needs),
        }
    }
}
