//! The six conversions between elements and bytes, as loops around two helpers on words.

use std::sync::Arc;

use limbsmith_ir::kernel::{Buffer, Index, ParamKind};
use limbsmith_ir::{ByteOrder, Kernel, Layout, Operation};

use super::loops::{A, OUT, Sign, Slice, chain, clear, function, pair, prime_table, procedure};
use crate::builder::{Builder, Span};
use crate::number::word_len;

/// The conversions.
///
/// `from_words` makes an element of any integer of twice the length. `to_words` gives the integer below p that
/// an element stands for.
pub fn conversions(layout: &Layout, from_words: &Arc<Kernel>, to_words: &Arc<Kernel>) -> Vec<Arc<Kernel>> {
    let (bytes, len) = (layout.byte_len(), word_len(layout.word, &layout.prime));
    let decode = |order| {
        let mut builder = function(Operation::FromBytes(order), layout);
        let words = read(&mut builder, bytes, order, from_words);
        builder.comment("The input is below p if subtracting p borrows");
        let prime = builder.table(&prime_table(layout));
        let below = chain(&mut builder, Sign::Minus, None, len, pair(words, prime));
        Arc::new(builder.finish(Some(below)))
    };
    let decode_wide = |order| {
        procedure(Operation::FromBytesWide(order), layout, |builder| {
            _ = read(builder, 2 * bytes, order, from_words)
        })
    };
    let encode = |order| {
        procedure(Operation::ToBytes(order), layout, |builder| {
            let words = builder.local("x", len);
            builder.call(to_words, &[words, A]);
            for_each_word(builder, bytes, order, |builder, index, span| {
                let word = builder.load(words, index);
                builder.store_span(0, span, order, word);
            });
        })
    };
    let orders = [ByteOrder::Little, ByteOrder::Big];
    orders.into_iter().flat_map(|order| [decode(order), decode_wide(order), encode(order)]).collect()
}

/// Sets the output to the integer in the `bytes` of the input, and gives the array of that integer's words.
fn read(builder: &mut Builder, bytes: usize, order: ByteOrder, from_words: &Arc<Kernel>) -> Buffer {
    let ParamKind::Words { len, .. } = from_words.params[1].kind else {
        unreachable!("a helper takes words")
    };
    let words = builder.local("x", len);
    for_each_word(builder, bytes, order, |builder, index, span| {
        let word = builder.load_span("word", 1, span, order);
        builder.store(words, index, word);
    });
    let filled = bytes.div_ceil(builder.size().bytes());
    clear(builder, Slice { buffer: words, start: filled, len: len - filled });
    builder.call(from_words, &[OUT, words]);
    words
}

/// Visits the whole words of an integer of `bytes` in a loop, and then the short top word if there is one.
/// `visit` is given the word's index, and the offset and number of its bytes.
pub fn for_each_word(
    builder: &mut Builder,
    bytes: usize,
    order: ByteOrder,
    visit: impl Fn(&mut Builder, Index, Span),
) {
    let size = builder.size().bytes();
    let span = |index: Index, count: usize| match order {
        ByteOrder::Little => (index * size, count),
        ByteOrder::Big => ((index * size).down_from(bytes - count), count),
    };
    builder.repeat(bytes / size, |builder, i| visit(builder, i, span(i, size)));
    if !bytes.is_multiple_of(size) {
        let top = Index::from(bytes / size);
        visit(builder, top, span(top, bytes % size));
    }
}
