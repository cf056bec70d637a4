//! The functions and constants of FIPS 180-4, lane by lane.

use dashu_int::UBig;
use limbsmith_blocks::{Builder, Value};

/// What goes with one size of word.
#[derive(Clone, Copy)]
pub struct Family {
    pub bits: u32,
    pub rounds: usize,
    /// The rotations of Σ0 and of Σ1.
    big_sigma: [[u32; 3]; 2],
    /// The two rotations and the shift of σ0 and of σ1.
    pub small_sigma: [[u32; 3]; 2],
}

pub const SHA256: Family = Family {
    bits: 32,
    rounds: 64,
    big_sigma: [[2, 13, 22], [6, 11, 25]],
    small_sigma: [[7, 18, 3], [17, 19, 10]],
};

pub const SHA512: Family = Family {
    bits: 64,
    rounds: 80,
    big_sigma: [[28, 34, 39], [14, 18, 41]],
    small_sigma: [[1, 8, 7], [19, 61, 6]],
};

/// The working variables `a` to `h`. Without ternary logic `b ^ c` follows them: it is the last round's `a ^ b`.
#[derive(Clone)]
pub struct Variables(pub Vec<Value>);

impl AsMut<[Value]> for Variables {
    fn as_mut(&mut self) -> &mut [Value] {
        &mut self.0
    }
}

impl Variables {
    /// Those of the first round, from the eight words of the hash value.
    pub fn new(b: &Builder, hash: impl IntoIterator<Item = Value>) -> Self {
        let mut words = Vec::from_iter(hash.into_iter().zip('a'..='h').map(|(x, name)| b.named(x, name)));
        if !b.has_ternary(words[0]) {
            words.push(b.named(b.xor(words[1], words[2]), "b_xor_c"));
        }
        Self(words)
    }

    /// `a` to `h`.
    pub fn words(&self) -> [Value; 8] {
        std::array::from_fn(|i| self.0[i])
    }
}

impl Family {
    /// K: the first bits of the fractions of the cube roots of the first primes.
    pub fn constants(self) -> Vec<u64> {
        let primes = (2u32..).filter(|&n| (2..n).all(|divisor| n % divisor != 0));
        let mask = u64::MAX >> (64 - self.bits);
        let fraction = |prime| (UBig::from(prime) << (3 * self.bits as usize)).nth_root(3) & mask;
        primes.take(self.rounds).map(fraction).collect()
    }

    /// σ0 or σ1.
    pub fn small_sigma(self, b: &Builder, which: usize, x: Value) -> Value {
        let [i, j, k] = self.small_sigma[which];
        xor_of(b, x, [&|| b.rotr(x, i), &|| b.rotr(x, j), &|| b.shr(x, k)])
    }

    fn big_sigma(self, b: &Builder, which: usize, x: Value) -> Value {
        let [i, j, k] = self.big_sigma[which];
        xor_of(b, x, [&|| b.rotr(x, i), &|| b.rotr(x, j), &|| b.rotr(x, k)])
    }

    /// W[t] less σ1(W[t - 2]), from W[t - 16], W[t - 15] and W[t - 7].
    pub fn older_terms(self, b: &Builder, back16: Value, back15: Value, back7: Value) -> Value {
        b.add(b.add(back16, back7), self.small_sigma(b, 0, back15))
    }

    /// One round, given K + W.
    ///
    /// The rotations take turns with the logic, as fewer ports can rotate. On Zen 3 that is a tenth faster than one
    /// after the other.
    pub fn round(self, builder: &Builder, variables: &mut Variables, input: Value) {
        let [a, b, c, d, e, f, g, h] = variables.words();
        let sum = builder.add(h, input);
        let (sigma, sum) = builder
            .interleave(|| self.big_sigma(builder, 1, e), || builder.add(sum, builder.choose(e, f, g)));
        let t1 = builder.named(builder.add(sum, sigma), "t1");
        let next_e = builder.named(builder.add(d, t1), "e");
        let mut a_xor_b = None;
        let mut majority = || match variables.0.get(8) {
            Some(&b_xor_c) => {
                let differ = *a_xor_b.insert(builder.named(builder.xor(a, b), "b_xor_c"));
                builder.xor(builder.and(b_xor_c, differ), b)
            }
            None => builder.majority(a, b, c),
        };
        let (sigma, sum) =
            builder.interleave(|| self.big_sigma(builder, 0, a), || builder.add(t1, majority()));
        let next_a = builder.named(builder.add(sum, sigma), "a");
        variables.0 = [next_a, a, b, c, next_e, e, f, g].into_iter().chain(a_xor_b).collect();
    }
}

/// The xor of three values like `x`. Without ternary logic the third is made last, which saves a register.
fn xor_of(b: &Builder, x: Value, [first, second, third]: [&dyn Fn() -> Value; 3]) -> Value {
    if b.has_ternary(x) {
        b.xor3(first(), second(), third())
    } else {
        b.xor(b.xor(first(), second()), third())
    }
}
