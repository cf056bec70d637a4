//! The look-ups and digit kernels are proved, and code for any other task is refused.

use limbsmith_crypto_gen::words::{Word, prove};

const fn lookup(entries: usize, size: usize, first: usize, keeps: bool) -> Word {
    Word::Lookup { entries, size, first, keeps }
}

#[test]
fn kernels_of_many_sizes_are_proved() {
    let lookups = [(4, 3, 0, false), (8, 12, 1, true), (5, 27, 1, false), (2, 45, 2, true)];
    let lookups = lookups.map(|(entries, size, first, keeps)| lookup(entries, size, first, keeps));
    let digits = [1, 4, 5, 7].into_iter().flat_map(|window| {
        let (words, count) = (2, 128 / window + 2);
        [
            Word::Digits { words, window, count },
            Word::SignedDigits { words, window, count },
            Word::OddDigits { words, window, count },
        ]
    });
    let decoders = [Word::BitChanges { words: 2, low: 3, high: 126 }, Word::LowBits { bytes: 4, bits: 31 }];
    for word in lookups.into_iter().chain(digits).chain(decoders) {
        for code in [word.portable()].into_iter().chain(word.avx2()) {
            prove(word, code).unwrap();
        }
    }
}

#[test]
fn a_kernel_with_the_same_parameters_and_another_meaning_is_refused() {
    let (words, window, count) = (2, 5, 26);
    let pairs = [
        (lookup(8, 8, 0, false), lookup(8, 8, 1, false)),
        (lookup(8, 8, 1, true), lookup(8, 8, 2, true)),
        (Word::Digits { words, window, count }, Word::Digits { words, window: 4, count }),
        (Word::BitChanges { words, low: 2, high: 70 }, Word::BitChanges { words, low: 3, high: 70 }),
        (Word::LowBits { bytes: 4, bits: 31 }, Word::LowBits { bytes: 4, bits: 32 }),
        (Word::SignedDigits { words, window, count }, Word::OddDigits { words, window, count }),
        (Word::SignedDigits { words, window, count }, Word::SignedDigits { words, window: 6, count }),
    ];
    for (task, other) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        for code in [other.portable()].into_iter().chain(other.avx2()) {
            let why = prove(task, code).unwrap_err();
            assert!(why.contains("an output is not what the task asks"), "{why}");
        }
    }
}
