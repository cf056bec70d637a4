//! Conversions between elements and bytes.
//!
//! The six public functions only move bytes. The arithmetic is in two helpers on words, which they share.

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_ir::kernel::{Access, Buffer, Operand, Param, ParamKind};
use limbsmith_ir::{ByteOrder, Kernel, Operation};

use crate::builder::{Builder, Style};
use crate::number::{Number, ones, sub_words, word_len};
use crate::strategy::Strategy;

const OUT: Buffer = Buffer::Param(0);
const IN: Buffer = Buffer::Param(1);

/// Writes the conversions of one field.
pub struct Conversions<'a> {
    strategy: &'a Strategy,
    from_words: Arc<Kernel>,
    to_words: Arc<Kernel>,
}

impl<'a> Conversions<'a> {
    /// Writes the helpers, for a strategy that has a [`from_words`]. `mul` is its portable multiplication.
    pub fn new(strategy: &'a Strategy, mul: Arc<Kernel>) -> Self {
        let from_words = from_words(strategy).expect("the strategy was chosen because it can convert");
        Self { strategy, from_words: Arc::new(from_words), to_words: Arc::new(to_words(strategy, &mul)) }
    }

    /// The kernel of [`Operation::FromBytes`].
    pub fn decode(&self, order: ByteOrder) -> Kernel {
        let mut builder = self.start(Operation::FromBytes(order));
        let words = self.read(&mut builder, self.strategy.layout.byte_len(), order);
        builder.comment("The input is below p if subtracting p borrows");
        let prime = Number::constant(builder.size(), self.strategy.prime());
        let (_, below) = sub_words(&mut builder, "less", &words, &prime.words, words.len());
        builder.finish(below)
    }

    /// The kernel of [`Operation::FromBytesWide`].
    pub fn decode_wide(&self, order: ByteOrder) -> Kernel {
        let mut builder = self.start(Operation::FromBytesWide(order));
        self.read(&mut builder, 2 * self.strategy.layout.byte_len(), order);
        builder.finish(None)
    }

    /// The kernel of [`Operation::ToBytes`].
    pub fn encode(&self, order: ByteOrder) -> Kernel {
        let mut builder = self.start(Operation::ToBytes(order));
        let words = builder.local("x", self.strategy.limbs());
        builder.call(&self.to_words, &[words, IN]);
        for index in 0..self.strategy.limbs() {
            let word = builder.load(words, index);
            builder.store_bytes(0, self.strategy.layout.byte_len(), order, index, word);
        }
        builder.finish(None)
    }

    fn start(&self, operation: Operation) -> Builder {
        Builder::function(operation, &self.strategy.layout, Style::Portable)
    }

    /// Sets the output to the integer in the `len` bytes of the input, and gives that integer's words.
    fn read(&self, builder: &mut Builder, len: usize, order: ByteOrder) -> Vec<Operand> {
        let words = (0..len.div_ceil(builder.size().bytes()))
            .map(|index| builder.load_bytes(1, len, order, index))
            .collect();
        let integer = Number::new(builder, words, ones(8 * len));
        let wide_len = word_len(builder.size(), &wide_max(self.strategy));
        let wide = builder.local("x", wide_len);
        integer.store(builder, wide, wide_len);
        builder.call(&self.from_words, &[OUT, wide]);
        integer.words
    }
}

/// The largest integer that a conversion reads.
fn wide_max(strategy: &Strategy) -> UBig {
    ones(16 * strategy.layout.byte_len())
}

/// Starts a helper that writes as many words as an element has.
fn helper(strategy: &Strategy, name: &str, input: &str, input_len: usize) -> Builder {
    let param =
        |name: &str, len, access| Param { name: name.to_owned(), kind: ParamKind::Words { len, access } };
    let params = vec![param("out", strategy.limbs(), Access::Out), param(input, input_len, Access::In)];
    Builder::new(name, strategy.layout.word, params, Style::Portable)
}

/// The helper that makes an element of an integer of twice the length, unless the bounds do not work out.
pub fn from_words(strategy: &Strategy) -> Option<Kernel> {
    let max = wide_max(strategy);
    let mut builder = helper(strategy, "from_words", "x", word_len(strategy.layout.word, &max));
    let integer = Number::load(&mut builder, IN, &max);
    let element = strategy.enter(&mut builder, &integer)?;
    Some(strategy.finish(builder, &element))
}

/// The helper that gives the integer below p that an element stands for.
fn to_words(strategy: &Strategy, mul: &Arc<Kernel>) -> Kernel {
    let mut builder = helper(strategy, "to_words", "a", strategy.limbs());
    let mut plain = IN;
    if strategy.layout.montgomery_bits != 0 {
        builder.comment("Multiplying by the integer 1 removes Montgomery's factor");
        let unit = builder.local("unit", strategy.limbs());
        Number::constant(builder.size(), &UBig::ONE).store(&mut builder, unit, strategy.limbs());
        plain = builder.local("plain", strategy.limbs());
        builder.call(mul, &[plain, IN, unit]);
    }
    let plain = Number::load(&mut builder, plain, &strategy.layout.max_sum);
    let canonical = strategy.canonical(&mut builder, &plain);
    strategy.finish(builder, &canonical)
}
