//! Gathers words of a block of the message into the columns of a row.

use limbsmith_blocks::{Address, Builder, Target, Type, Value};

use crate::streams::BLOCK_WORDS;

/// One block, and the registers that its words go to.
pub struct Message {
    ty: Type,
    /// The columns in a register. If a column has two lanes, its word goes to the first.
    columns: usize,
    start: Address,
    /// The whole block, where one instruction can look words up in it.
    halves: Option<[Value; 2]>,
    /// For each set of columns, ones in their lanes, where ternary logic takes the place of blends.
    masks: Vec<Value>,
}

impl Message {
    pub fn new(b: &Builder, ty: Type, columns: usize, start: Address) -> Self {
        let half = |i: usize| b.hold(b.load(Type::new(32, 8), start + 32 * i));
        let is_avx512 = b.target() == Target::Avx512;
        let halves = (is_avx512 && ty.bits() == 32).then(|| [0, 1].map(half));
        let mask = |set: u32| {
            let lane = |column: u32| if set >> column & 1 == 1 { u64::MAX } else { 0 };
            b.hold(b.constant(ty, &[0, 1, 2, 3].map(lane)))
        };
        let masks = if is_avx512 && halves.is_none() { (0..16).map(mask).collect() } else { Vec::new() };
        Self { ty, columns, start, halves, masks }
    }

    /// Takes the numbers of the words in two rows. The result gives a register, by its row and its place in the row.
    pub fn gather(&self, b: &Builder, numbers: [[usize; 4]; 2]) -> impl Fn(usize, usize) -> Value {
        let both = self.halves.map(|[low, high]| b.permute2(low, high, numbers.as_flattened()));
        move |row, part| match (both, &numbers[row][part * self.columns..][..self.columns]) {
            (Some(both), _) => b.extract(self.ty, both, row),
            (None, &[first, second]) => self.pair(b, first, second),
            (None, numbers) => self.blended(b, numbers),
        }
    }

    fn word(&self, number: usize) -> Address {
        self.start + number * self.ty.lane_bytes()
    }

    fn pair(&self, b: &Builder, first: usize, second: usize) -> Value {
        let (lanes, width) = (self.ty.lanes(), self.ty.lanes() / 2);
        if second == first + width && first + lanes <= BLOCK_WORDS {
            return b.load(self.ty, self.word(first));
        }
        let load = |number| b.load(Type::scalar(self.ty.bits()), self.word(number));
        b.insert(b.resize(self.ty, load(first)), load(second), width)
    }

    /// Loads do the moving: each starts where it puts a word in its column, or else is a broadcast.
    fn blended(&self, b: &Builder, numbers: &[usize]) -> Value {
        let (lanes, width) = (self.ty.lanes(), self.ty.lanes() / self.columns);
        let start = |column: usize| {
            numbers[column].checked_sub(column * width).filter(|start| start + lanes <= BLOCK_WORDS)
        };
        // A broadcast cannot be the operand of a blend, so one goes first.
        let mut columns = Vec::from_iter(0..self.columns);
        columns.sort_by_key(|&column| start(column));
        let mut row = None;
        for run in columns.chunk_by(|&i, &j| start(i).is_some() && start(i) == start(j)) {
            let words = match start(run[0]) {
                Some(start) => b.load(self.ty, self.word(start)),
                None => b.load_splat(self.ty, self.word(numbers[run[0]])),
            };
            let mask: u32 = run.iter().map(|column| 1 << (column * width)).sum();
            row = Some(row.map_or(words, |row| match self.masks.get(mask as usize) {
                Some(&ones) => b.choose(ones, words, row),
                None => b.blend(row, words, mask),
            }));
        }
        row.expect("a row has columns")
    }
}
