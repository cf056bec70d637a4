//! GHASH by `pclmulqdq`, on vectors of one, two or four blocks.
//!
//! Karatsuba's method takes three multiplications for each vector. It pays wherever a multiplication costs more than a
//! shuffle, as it does on Zen and Ice Lake.

use limbsmith_blocks::{Access, Address, Builder, Target, Type, Value};
use limbsmith_ir::crypto::Code;

use super::{BLOCK, MODULUS_BITS};

/// The operands of `clmul` for the low halves of both blocks, and for the high halves.
const LOW: u8 = 0x00;
const HIGH: u8 = 0x11;

/// One path.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    pub name: &'static str,
    pub target: Target,
    /// How many the table holds, and so how many blocks share a reduction.
    pub powers: usize,
}

impl Width {
    pub const ALL: [Self; 3] = [
        Self { name: "aesni", target: Target::Sse, powers: 8 },
        Self { name: "vaes", target: Target::Avx2, powers: 16 },
        Self { name: "avx512", target: Target::Avx512, powers: 32 },
    ];

    /// The sizes of the kernels without a loop.
    pub fn small_sizes(self) -> Vec<usize> {
        let quarter = Some(self.powers / 4).filter(|&blocks| blocks > 4);
        [self.powers].into_iter().chain(quarter).chain([4, 1]).collect()
    }

    /// The widest vector that some blocks fill.
    pub fn vector(self, blocks: usize) -> Type {
        Type::vector(64, self.target.widest(64).bytes().min(BLOCK * blocks))
    }

    pub fn table_words(self) -> usize {
        4 * self.powers
    }

    /// Each step doubles the number of powers, as it multiplies all that there are by the highest.
    pub(super) fn prepare(self) -> Code {
        let builder = Builder::new("prepare", self.target);
        let b = &builder;
        let table = b.words("table", 64, self.table_words(), Access::Out);
        let h = b.bytes("h", BLOCK, Access::In);
        let field = Field::new(b, self, table.at(0));
        let store = |highest: usize, powers: Value| {
            b.store(field.power(highest), powers);
            b.store(field.folded(highest), field.fold(powers));
        };

        b.comment("The first power is the key times x");
        let h = field.load(self.vector(1), h.at(0));
        let top = b.and(h, b.constant(h.ty(), &[0, 1 << 63]));
        let shifted = b.xor(b.shl(h, 1), field.swap(b.shr(h, 63)));
        let first = MODULUS_BITS.iter().fold(shifted, |sum, bit| b.xor(sum, b.shr(top, 63 - bit)));
        store(1, first);

        // From the lowest powers to the highest.
        let mut vectors = vec![first];
        for known in (0..self.powers.ilog2()).map(|step| 1 << step) {
            b.comment(format!("Up to power {}", 2 * known));
            let ty = vectors[0].ty();
            let factor = [field.power(known), field.folded(known)].map(|at| b.load_block(ty, at));
            for (i, x) in vectors.clone().into_iter().enumerate() {
                let low = b.clmul(x, factor[0], LOW);
                let high = b.clmul(x, factor[0], HIGH);
                let product = field.reduce([low, b.clmul(field.fold(x), factor[1], LOW), high]);
                store(known + (i + 1) * ty.bytes() / BLOCK, product);
                vectors.push(product);
            }
            if self.vector(2 * known) != ty {
                vectors = vec![b.concat(&[vectors[1], vectors[0]])];
            }
        }
        builder.compile()
    }

    pub(super) fn update(self, blocks: usize) -> Code {
        let builder = Builder::new("update", self.target);
        let b = &builder;
        let state = b.bytes("state", BLOCK, Access::InOut);
        let data = b.bytes("data", BLOCK * blocks, Access::In);
        let table = b.words("table", 64, self.table_words(), Access::In);
        let field = Field::new(b, self, table.at(0));

        let batch = blocks.min(self.powers);
        let hash = field.load(self.vector(1), state.at(0));
        let [hash] = b.repeat(blocks / batch, [hash], |i, [hash]| {
            b.comment("Multiply the blocks by the powers, and reduce the sum");
            [field.absorb(hash, data.at(i * (BLOCK * batch)), batch)]
        });
        field.store(state.at(0), hash);
        builder.compile()
    }
}

/// Arithmetic on the blocks of vectors, with a table of powers.
pub(crate) struct Field<'a> {
    b: &'a Builder,
    width: Width,
    table: Address,
}

impl<'a> Field<'a> {
    pub fn new(b: &'a Builder, width: Width, table: Address) -> Self {
        Self { b, width, table }
    }

    /// Reads blocks as numbers.
    pub fn load(&self, ty: Type, from: Address) -> Value {
        self.reverse(self.b.load(ty, from))
    }

    pub fn store(&self, to: Address, x: Value) {
        self.b.store(to, self.reverse(x));
    }

    /// The hash after some more blocks, of which there are a power of two, and no more than the table has powers.
    pub fn absorb(&self, hash: Value, data: Address, blocks: usize) -> Value {
        let (b, ty) = (self.b, self.width.vector(blocks));
        let starts: Vec<_> = (0..blocks).step_by(ty.bytes() / BLOCK).collect();
        let mut sums = [Total::default(), Total::default(), Total::default()];
        for pair in starts.chunks(2) {
            let mut vectors = Vec::new();
            for &start in pair {
                let x = self.load(ty, data + BLOCK * start);
                let x = if start == 0 { b.xor(x, b.resize(ty, hash)) } else { x };
                let power = b.load(ty, self.power(blocks - start));
                sums[0].add(b, b.clmul(x, power, LOW));
                sums[2].add(b, b.clmul(x, power, HIGH));
                vectors.push(x);
            }
            // One vector holds Karatsuba's words of two.
            let folded = match vectors[..] {
                [x, y] => b.xor(b.unpack_low(x, y), b.unpack_high(x, y)),
                _ => self.fold(vectors[0]),
            };
            for (&start, half) in pair.iter().zip([LOW, HIGH]) {
                sums[1].add(b, b.clmul(folded, b.load(ty, self.folded(blocks - start)), half));
            }
        }
        let mut sum = self.reduce(sums.map(|sum| sum.finish(b)));
        while sum.ty().bytes() > BLOCK {
            let half = Type::vector(64, sum.ty().bytes() / 2);
            sum = b.xor(b.extract(half, sum, 1), b.extract(half, sum, 0));
        }
        sum
    }

    /// From Karatsuba's low, middle and high products to the whole product over `x^128`.
    fn reduce(&self, [low, middle, high]: [Value; 3]) -> Value {
        let b = self.b;
        let modulus = b.splat(low.ty(), MODULUS_BITS.iter().map(|bit| 1 << bit).sum());
        // Adds `x` over `x^64`.
        let step = |sum, x| b.xor3(sum, self.swap(x), b.clmul(x, modulus, LOW));
        step(high, step(b.xor3(middle, low, high), low))
    }

    /// Where power `k` is. The lower powers follow it.
    fn power(&self, k: usize) -> Address {
        self.table + BLOCK * (self.width.powers - k)
    }

    /// The same for the powers' [folds](Self::fold).
    fn folded(&self, k: usize) -> Address {
        self.power(k) + BLOCK * self.width.powers
    }

    /// The xor of each block's halves, in both.
    fn fold(&self, x: Value) -> Value {
        self.b.xor(self.swap(x), x)
    }

    fn swap(&self, x: Value) -> Value {
        self.b.shuffle(x, &[1, 0])
    }

    fn reverse(&self, x: Value) -> Value {
        let picks: Vec<_> = (0..BLOCK as u8).rev().collect();
        self.b.shuffle_bytes(x, self.b.constant_bytes(x.ty(), &picks))
    }
}

/// An xor that grows, by two terms at a time where one instruction does that.
#[derive(Default)]
struct Total(Vec<Value>);

impl Total {
    fn add(&mut self, b: &Builder, term: Value) {
        self.0 = match self.0[..] {
            [sum, waiting] => vec![b.xor3(sum, waiting, term)],
            [sum] if b.has_ternary(sum) => vec![sum, term],
            [sum] => vec![b.xor(sum, term)],
            _ => vec![term],
        };
    }

    fn finish(self, b: &Builder) -> Value {
        self.0.into_iter().reduce(|x, y| b.xor(x, y)).expect("a sum has a term")
    }
}
