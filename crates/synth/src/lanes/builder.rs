//! Collects the steps of a lane kernel and the cuts of its proof.
//!
//! A round consists of *parts*, which do the same to the lanes of one vector each. Steps are shared only between two
//! cuts: a later stage of the proof must not read around a cut, or through a limb of one that it does not mention.

use std::collections::HashMap;

use dashu_int::{IBig, UBig};
use limbsmith_ir::cuts::{Cut, Cuts, LaneCuts, Piece, Polynomial, Relation};
use limbsmith_ir::formula::{Kind, Value};
use limbsmith_ir::lanes::{self, Isa, LaneKernel, Op, Param, Place, Size, Vector};
use limbsmith_ir::{Formula, Layout, Limb, WordSize};

use super::number::{Number, substitute, variable};
use super::word::Word;

pub struct Builder<'a> {
    pub isa: Isa,
    pub layout: &'a Layout,
    /// How many lanes one vector holds.
    pub lanes: usize,
    /// How many lanes an argument holds.
    count: usize,
    /// The first lane of the current part.
    first_lane: usize,
    steps: Vec<Op>,
    /// The steps since the last cut.
    recent: HashMap<Op, Vector>,
    comments: Vec<(usize, String)>,
    parts: Vec<Cuts<Vector>>,
    /// The meaning of each number of the current part.
    meanings: Vec<Polynomial>,
    has_given_up: bool,
}

impl<'a> Builder<'a> {
    pub fn new(isa: Isa, layout: &'a Layout, count: usize, lanes: usize) -> Self {
        Self {
            isa,
            layout,
            lanes,
            count,
            first_lane: 0,
            steps: Vec::new(),
            recent: HashMap::new(),
            comments: Vec::new(),
            parts: Vec::new(),
            meanings: Vec::new(),
            has_given_up: false,
        }
    }

    /// Starts a copy of the work of `formula`, whose inputs have the layout `inputs`.
    pub fn start_part(&mut self, formula: &Formula, inputs: &Layout, first_lane: usize) {
        let factor = IBig::ONE << inputs.montgomery_bits as usize;
        let factors = formula.inputs.iter().flat_map(|input| match input.kind {
            Kind::Elements(count) => vec![factor.clone(); count],
            Kind::Condition => vec![IBig::ONE],
        });
        self.meanings = factors.enumerate().map(|(value, factor)| vec![(factor, vec![value])]).collect();
        self.first_lane = first_lane;
        self.parts.push(Cuts { inner: Vec::new(), outputs: Vec::new() });
    }

    /// Starts work that is no formula's.
    pub fn start_sheet(&mut self) {
        self.parts.push(Cuts::default());
    }

    pub fn vector_bytes(&self) -> usize {
        (self.lanes * self.layout.word.bytes()).max(16)
    }

    pub fn push(&mut self, op: Op) -> Vector {
        if let Some(&known) = self.recent.get(&op) {
            return known;
        }
        let vector = Vector(self.steps.len());
        self.steps.push(op.clone());
        self.recent.insert(op, vector);
        vector
    }

    pub fn as_constant(&self, vector: Vector) -> Option<u64> {
        match self.steps[vector.0] {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    /// The step of `vector`, unless a cut has come since.
    pub fn recent_step(&self, vector: Vector) -> Option<&Op> {
        Some(&self.steps[vector.0]).filter(|op| self.recent.get(op) == Some(&vector))
    }

    /// Names the phase that starts here, in the first part.
    pub fn comment(&mut self, text: impl Into<String>) {
        if self.first_lane == 0 {
            self.comments.push((self.steps.len(), text.into()));
        }
    }

    /// Notes that a bound was broken. Work goes on, with results that mean nothing, until [`Self::attempt`] ends it.
    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// The result of `work`, unless it gives up. In that case nothing of it stays.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (steps, comments, numbers) = (self.steps.len(), self.comments.len(), self.meanings.len());
        let (cuts, had_given_up) = (self.part().inner.len(), std::mem::take(&mut self.has_given_up));
        let result = work(self);
        if !std::mem::replace(&mut self.has_given_up, had_given_up) {
            return Some(result);
        }
        self.steps.truncate(steps);
        self.recent.retain(|_, vector| vector.0 < steps);
        self.comments.truncate(comments);
        self.meanings.truncate(numbers);
        self.part().inner.truncate(cuts);
        None
    }

    /// Whether `work` would succeed. Nothing of it stays.
    pub fn would_succeed(&mut self, work: impl FnOnce(&mut Self)) -> bool {
        let mut succeeds = false;
        self.attempt(|builder| {
            work(builder);
            succeeds = !std::mem::replace(&mut builder.has_given_up, true);
        });
        succeeds
    }

    fn part(&mut self) -> &mut Cuts<Vector> {
        self.parts.last_mut().expect("a part has started")
    }

    /// Cuts the proof at `x`.
    pub fn cut(&mut self, x: &Number) -> Number {
        self.cut_below(x, x.max(self.layout))
    }

    /// The same for a number that is at most `max`, although the bounds of its limbs do not show it.
    pub fn cut_below(&mut self, x: &Number, max: UBig) -> Number {
        let meaning = substitute(&x.computed, &self.meanings, &self.layout.prime);
        self.cut_with(x, max, meaning, Vec::new())
    }

    /// Cuts the proof at `x`, which stands for `value`, as one sees by unfolding some steps.
    pub fn cut_at_value(&mut self, x: &Number, value: Value, unfold: Vec<Value>) -> Number {
        let meaning = vec![(IBig::ONE << self.layout.montgomery_bits as usize, vec![value])];
        self.cut_with(x, x.max(self.layout), meaning, unfold)
    }

    fn cut_with(&mut self, x: &Number, max_sum: UBig, meaning: Polynomial, unfold: Vec<Value>) -> Number {
        let limb = |(word, limb): (&Word, &Limb)| {
            let share = u64::try_from(&max_sum >> limb.shift as usize).unwrap_or(u64::MAX);
            (word.vector, Limb { shift: limb.shift, max: word.max.min(share) })
        };
        let limbs: Vec<_> = x.limbs.iter().zip(&self.layout.limbs).map(limb).collect();
        let words = limbs.iter().map(|&(vector, limb)| Word { vector, max: limb.max }).collect();
        let number = Number { limbs: words, computed: variable(self.meanings.len()) };
        self.meanings.push(meaning.clone());
        let relation = Relation { computed: x.computed.clone(), unfold };
        self.part().inner.push(Cut { limbs, max_sum, meaning, relation });
        self.recent.clear();
        number
    }

    /// Where this part's lanes have one limb of one of the elements behind a pointer.
    fn place(&self, param: usize, element: usize, limb: usize) -> Place {
        let cell = (element * self.layout.limbs.len() + limb) * self.count + self.first_lane;
        let bytes = self.layout.word.bytes();
        Place { param, offsets: vec![cell * bytes], bytes: self.lanes * bytes }
    }

    /// An element of an input, which is the formula's `value`.
    pub fn read(&mut self, param: usize, element: usize, value: Value) -> Number {
        let layout = self.layout;
        let limb = |(index, limb): (usize, &Limb)| Word {
            vector: self.push(Op::Load(self.place(param, element, index))),
            max: limb.max,
        };
        Number { limbs: layout.limbs.iter().enumerate().map(limb).collect(), computed: variable(value) }
    }

    /// Writes the next element of the outputs.
    pub fn write(&mut self, param: usize, element: usize, x: &Number, unfold: Vec<Value>) {
        for (index, limb) in x.limbs.iter().enumerate() {
            self.push(Op::Store(self.place(param, element, index), limb.vector));
        }
        self.record_output(x, unfold);
    }

    /// Notes that `x` was written as the next element of the outputs.
    pub fn record_output(&mut self, x: &Number, unfold: Vec<Value>) {
        self.part().outputs.push(Relation { computed: x.computed.clone(), unfold });
    }

    /// One limb of `if_set` in the lanes whose bit of a parameter is set, and of `if_clear` in the others.
    pub fn select(&mut self, param: usize, if_set: Word, if_clear: Word) -> Word {
        let size = if self.layout.word == WordSize::Bits32 { Size::Bits32 } else { Size::Bits64 };
        let max = if_set.max.max(if_clear.max);
        if max == 0 || if_set.vector == if_clear.vector {
            return Word { max, ..if_set };
        }
        let (first, if_set, if_clear) = (self.first_lane, if_set.vector, if_clear.vector);
        Word { vector: self.push(Op::Select { size, param, first, if_set, if_clear }), max }
    }

    /// The kernel, without the steps that nothing needs and with each constant once, and its cuts in every lane.
    pub fn finish(mut self, name: String, params: Vec<Param>) -> Option<(LaneKernel, LaneCuts<lanes::Word>)> {
        if self.has_given_up {
            return None;
        }
        let mut is_needed: Vec<bool> = self.steps.iter().map(|op| matches!(op, Op::Store(..))).collect();
        for (vector, _) in self.parts.iter().flat_map(|part| &part.inner).flat_map(|cut| &cut.limbs) {
            is_needed[vector.0] = true;
        }
        for (index, op) in self.steps.iter().enumerate().rev() {
            if is_needed[index] {
                op.operands().into_iter().for_each(|operand| is_needed[operand.0] = true);
            }
        }

        let (mut steps, mut renamed, mut constants) = (Vec::new(), Vec::new(), HashMap::new());
        let mut comments: Vec<(usize, String)> = Vec::new();
        let mut unplaced = std::mem::take(&mut self.comments).into_iter().peekable();
        for (index, mut op) in std::mem::take(&mut self.steps).into_iter().enumerate() {
            while let Some((_, text)) = unplaced.next_if(|(at, _)| *at == index) {
                comments.pop_if(|(at, _)| *at == steps.len());
                comments.push((steps.len(), text));
            }
            let next = Vector(steps.len());
            let vector = match op {
                Op::Const(value) if is_needed[index] => *constants.entry(value).or_insert(next),
                _ => next,
            };
            if is_needed[index] && vector == next {
                op.operands_mut().into_iter().for_each(|operand| *operand = renamed[operand.0]);
                steps.push(op);
            }
            renamed.push(vector);
        }
        let (vector_bytes, rounds) = (self.vector_bytes(), self.count / (self.lanes * self.parts.len()));
        Some((LaneKernel { name, params, vector_bytes, rounds, steps, comments }, self.lane_cuts(&renamed)))
    }

    fn lane_cuts(&self, renamed: &[Vector]) -> LaneCuts<lanes::Word> {
        let place = |cut: usize, limb: usize, lane: usize| {
            let (turn, element) = (lane / self.lanes, lane % self.lanes);
            let (vector, _) = self.parts[turn % self.parts.len()].inner[cut].limbs[limb];
            let (index, piece) = match self.layout.word {
                WordSize::Bits64 => (element, Piece::Whole),
                WordSize::Bits32 => (element / 2, [Piece::Low, Piece::High][element % 2]),
            };
            (lanes::Word { round: turn / self.parts.len(), vector: renamed[vector.0], index }, piece)
        };
        let in_lanes = |(index, cut): (usize, &Cut<Vector>)| {
            let places = |limb| (0..self.count).map(|lane| place(index, limb, lane)).collect();
            Cut {
                limbs: cut
                    .limbs
                    .iter()
                    .enumerate()
                    .map(|(limb, (_, bound))| (places(limb), *bound))
                    .collect(),
                max_sum: cut.max_sum.clone(),
                meaning: cut.meaning.clone(),
                relation: cut.relation.clone(),
            }
        };
        let first = &self.parts[0];
        Cuts { inner: first.inner.iter().enumerate().map(in_lanes).collect(), outputs: first.outputs.clone() }
    }
}
