//! Conversions between elements and bytes.
//!
//! The six public functions only move bytes. The arithmetic is in two helpers on words, which they share.

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_ir::kernel::{Access, Buffer, Operand, Param, ParamKind};
use limbsmith_ir::{ByteOrder, Kernel, Layout, Operation};

use crate::builder::{Builder, Style};
use crate::number::{Number, ones, sub_words, word_len};
use crate::strategy::Strategy;

const OUT: Buffer = Buffer::Param(0);
const IN: Buffer = Buffer::Param(1);

/// Writes the conversions of one field.
pub struct Conversions<'a> {
    layout: &'a Layout,
    from_words: Arc<Kernel>,
    to_words: Arc<Kernel>,
}

impl<'a> Conversions<'a> {
    /// Writes the helpers, for a strategy that has a [`from_words`]. `mul` is its portable multiplication.
    pub fn new(strategy: &'a Strategy, mul: Arc<Kernel>) -> Self {
        let from_words = from_words(strategy).expect("the strategy was chosen because it can convert");
        Self::with_helpers(&strategy.layout, from_words, to_words(strategy, &mul))
    }

    /// Takes helpers that began with [`start_from_words`] and [`start_to_words`].
    pub fn with_helpers(layout: &'a Layout, from_words: Kernel, to_words: Kernel) -> Self {
        Self { layout, from_words: Arc::new(from_words), to_words: Arc::new(to_words) }
    }

    /// The kernel of [`Operation::FromBytes`].
    pub fn decode(&self, order: ByteOrder) -> Kernel {
        let mut builder = self.start(Operation::FromBytes(order));
        let words = self.read(&mut builder, self.layout.byte_len(), order);
        builder.comment("The input is below p if subtracting p borrows");
        let prime = Number::constant(builder.size(), &self.layout.prime);
        let (_, below) = sub_words(&mut builder, "less", &words, &prime.words, words.len());
        builder.finish(below)
    }

    /// The kernel of [`Operation::FromBytesWide`].
    pub fn decode_wide(&self, order: ByteOrder) -> Kernel {
        let mut builder = self.start(Operation::FromBytesWide(order));
        self.read(&mut builder, 2 * self.layout.byte_len(), order);
        builder.finish(None)
    }

    /// The kernel of [`Operation::ToBytes`].
    pub fn encode(&self, order: ByteOrder) -> Kernel {
        let mut builder = self.start(Operation::ToBytes(order));
        let len = word_len(self.layout.word, &self.layout.prime);
        let words = builder.local("x", len);
        builder.call(&self.to_words, &[words, IN]);
        for index in 0..len {
            let word = builder.load(words, index);
            builder.store_bytes(0, self.layout.byte_len(), order, index, word);
        }
        builder.finish(None)
    }

    fn start(&self, operation: Operation) -> Builder {
        Builder::function(operation, self.layout, Style::Portable)
    }

    /// Sets the output to the integer in the `len` bytes of the input, and gives that integer's words.
    fn read(&self, builder: &mut Builder, len: usize, order: ByteOrder) -> Vec<Operand> {
        let words = (0..len.div_ceil(builder.size().bytes()))
            .map(|index| builder.load_bytes(1, len, order, index))
            .collect();
        let integer = Number::new(builder, words, ones(8 * len));
        let wide_len = word_len(builder.size(), &wide_max(self.layout));
        let wide = builder.local("x", wide_len);
        integer.store(builder, wide, wide_len);
        builder.call(&self.from_words, &[OUT, wide]);
        integer.words
    }
}

/// The largest integer that a conversion reads.
pub fn wide_max(layout: &Layout) -> UBig {
    ones(16 * layout.byte_len())
}

/// Starts a helper with an output and an input of these lengths.
fn helper(layout: &Layout, name: &str, out_len: usize, input: &str, input_len: usize) -> Builder {
    let param =
        |name: &str, len, access| Param { name: name.to_owned(), kind: ParamKind::Words { len, access } };
    let params = vec![param("out", out_len, Access::Out), param(input, input_len, Access::In)];
    Builder::new(name, layout.word, params, Style::Portable)
}

/// Starts the helper `from_words`, and reads its integer.
pub fn start_from_words(layout: &Layout) -> (Builder, Number) {
    let max = wide_max(layout);
    let mut builder = helper(layout, "from_words", layout.limbs.len(), "x", word_len(layout.word, &max));
    let integer = Number::load(&mut builder, IN, &max);
    (builder, integer)
}

/// Starts the helper `to_words`, which writes as many words as the prime fills.
pub fn start_to_words(layout: &Layout) -> Builder {
    helper(layout, "to_words", word_len(layout.word, &layout.prime), "a", layout.limbs.len())
}

/// The helper that makes an element of an integer of twice the length, unless the bounds do not work out.
pub fn from_words(strategy: &Strategy) -> Option<Kernel> {
    let (mut builder, integer) = start_from_words(&strategy.layout);
    let element = strategy.enter(&mut builder, &integer)?;
    Some(strategy.finish(builder, &element))
}

/// The helper that gives the integer below p that an element stands for.
fn to_words(strategy: &Strategy, mul: &Arc<Kernel>) -> Kernel {
    let mut builder = start_to_words(&strategy.layout);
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
