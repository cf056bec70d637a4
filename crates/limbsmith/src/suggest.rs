//! Guesses what was meant by a word that is not known.

/// The word of `known` that `text` is a misspelling, a shortening or a longer form of.
pub fn nearest<'a>(text: &str, known: &[&'a str]) -> Option<&'a str> {
    let text = text.trim_start_matches('-').to_lowercase();
    let distance = |word: &str| {
        let extends = text.len().min(word.len()) >= 2 && (text.starts_with(word) || word.starts_with(&text));
        strsim::damerau_levenshtein(&text, word).min(if extends { 1 } else { usize::MAX })
    };
    let close =
        known.iter().copied().filter(|word| distance(word) <= word.len().div_ceil(3).min(word.len() - 1));
    close.min_by_key(|word| distance(word))
}
