//! AES on its own instructions, in vectors of one, two or four blocks.

use limbsmith_blocks::{Address, Buffer, Builder, Index, Type, Value};

use super::{BLOCK, Ctr, RCON, rounds};

/// Makes counter blocks.
///
/// A *count* is a vector of consecutive counter blocks whose last four bytes are reversed. One addition then advances it
/// modulo 2^32, whatever its value.
#[derive(Clone, Copy)]
pub struct Counter<'a> {
    b: &'a Builder,
    ty: Type,
    reversal: Value,
}

impl<'a> Counter<'a> {
    /// For vectors of the size of `ty`. Its constants are memory operands.
    pub fn new(b: &'a Builder, ty: Type) -> Self {
        let ty = Type::vector(32, ty.bytes());
        let reversal = b.constant_bytes(ty, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 14, 13, 12]);
        Self { b, ty, reversal }
    }

    /// The count that starts with the counter block at `from`.
    pub fn load(&self, from: Address) -> Value {
        let first = self.b.shuffle_bytes(self.b.load_block(self.ty, from), self.reversal);
        let offsets: Vec<_> = (0..self.blocks()).flat_map(|block| [0, 0, 0, block as u64]).collect();
        if self.blocks() == 1 { first } else { self.b.add(first, self.b.constant(self.ty, &offsets)) }
    }

    /// The next few vectors of counter blocks, and the count after them.
    pub fn take(&self, mut count: Value, vectors: usize) -> (Vec<Value>, Value) {
        let step = self.b.constant(self.ty, &[0, 0, 0, self.blocks() as u64]);
        let mut next = || {
            let blocks = self.b.shuffle_bytes(count, self.reversal);
            count = self.b.add(count, step);
            blocks
        };
        ((0..vectors).map(|_| next()).collect(), count)
    }

    /// Writes the first counter block of a count.
    pub fn store(&self, to: Address, count: Value) {
        let blocks = self.b.shuffle_bytes(count, self.reversal);
        self.b.store(to, self.b.resize(Type::vector(32, BLOCK), blocks));
    }

    fn blocks(&self) -> usize {
        self.ty.bytes() / BLOCK
    }
}

/// Writes the rounds of the cipher one at a time, so that other work can go between them.
#[derive(Clone, Copy)]
pub struct Rounds<'a> {
    b: &'a Builder,
    ty: Type,
    keys: Address,
    /// 10 or 14.
    pub count: usize,
}

impl<'a> Rounds<'a> {
    /// For vectors of type `ty`, and the plain round keys at `keys`.
    pub fn new(b: &'a Builder, ty: Type, keys: Address, key_bytes: usize) -> Self {
        Self { b, ty, keys, count: rounds(key_bytes) }
    }

    /// Reads a round key into every block.
    pub fn key(&self, round: usize) -> Value {
        self.b.load_block(self.ty, self.keys + BLOCK * round)
    }

    /// Any round but the last. Round 0 only adds its key.
    pub fn step(&self, round: usize, states: &mut [Value]) {
        assert!(round < self.count, "the last round is `finish`");
        let key = self.key(round);
        for state in states {
            *state = if round == 0 { self.b.xor(*state, key) } else { self.b.aesenc(*state, key) };
        }
    }

    /// The last round, XORed with the vectors at `data`. Those go into its key, where they wait for no round.
    pub fn finish(&self, states: &[Value], data: Address) -> Vec<Value> {
        let (b, key) = (self.b, self.key(self.count));
        let mixed = |i: usize| b.xor(b.load(self.ty, data + i * self.ty.bytes()), key);
        states.iter().enumerate().map(|(i, &state)| b.aesenclast(state, mixed(i))).collect()
    }
}

pub(super) fn ctr(b: &Builder, kernel: &Ctr) {
    let bytes = BLOCK * kernel.blocks;
    let ty = Type::vector(32, b.target().widest(32).bytes().min(bytes));
    assert_eq!(bytes % ty.bytes(), 0, "the blocks must fill whole vectors");
    let counter = Counter::new(b, ty);
    let rounds = Rounds::new(b, ty, kernel.round_keys.at(0), kernel.key_bytes);

    b.comment("Counter blocks");
    let (mut states, count) = counter.take(counter.load(kernel.counter.at(0)), bytes / ty.bytes());
    counter.store(kernel.counter.at(0), count);
    for round in 0..rounds.count {
        b.comment(format!("Round {round}"));
        rounds.step(round, &mut states);
    }
    b.comment("The last round, and the data");
    for (i, result) in rounds.finish(&states, kernel.data.at(0)).into_iter().enumerate() {
        b.store(kernel.data.at(i * ty.bytes()), result);
    }
}

/// `aesenclast` is `SubWord` on a block of four equal words, and is faster than `aeskeygenassist`.
pub(super) fn expand(b: &Builder, round_keys: Buffer, key: Buffer, key_bytes: usize) {
    let ty = Type::vector(32, BLOCK);
    let parts = key_bytes / BLOCK;
    let rcon = b.table("rcon", 32, &RCON.map(|byte| [byte; 4]).concat());
    // Replaces the first few of the last `parts` round keys, as `Rcon[group + 1]` demands.
    let advance = |group: Index, mut keys: Vec<Value>, count: usize| {
        for part in 0..count {
            let last = keys[(part + parts - 1) % parts];
            let substituted = if part == 0 {
                let rotated = b.shuffle_bytes(last, b.constant_bytes(ty, &[13, 14, 15, 12]));
                b.aesenclast(rotated, b.load(ty, rcon.at(group * BLOCK)))
            } else {
                b.aesenclast(b.shuffle(last, &[3; 4]), b.splat(ty, 0))
            };
            let sums = [4, 8].into_iter().fold(keys[part], |x, bytes| b.xor(x, b.shl_bytes(x, bytes)));
            keys[part] = b.xor(sums, substituted);
            b.store(round_keys.at(group * key_bytes) + (key_bytes + BLOCK * part), keys[part]);
        }
        keys
    };

    b.comment("The key itself");
    let keys: Vec<_> = (0..parts).map(|part| b.load(ty, key.at(0) + BLOCK * part)).collect();
    keys.iter().enumerate().for_each(|(part, &key)| b.store(round_keys.at(0) + BLOCK * part, key));
    b.comment("The other round keys");
    let left = rounds(key_bytes) + 1 - parts;
    let keys = b.repeat(left / parts, keys, |group, keys| advance(group, keys, parts));
    advance((left / parts).into(), keys, left % parts);
}
