//! Turns a dictionary and a cover into links: no power twice, none unused, and few slots.

use std::collections::HashMap;

use dashu_int::UBig;
use limbsmith_ir::chain::Link;

use super::cover::Term;
use super::dictionary::Dictionary;

/// An addition chain. Element 0 is 1, and each other is the sum of two before it.
struct Sums {
    values: Vec<UBig>,
    operands: Vec<[usize; 2]>,
    positions: HashMap<UBig, usize>,
}

impl Sums {
    /// The element that is the sum of two, which is added unless it is there.
    fn add(&mut self, a: usize, b: usize) -> usize {
        *self.positions.entry(&self.values[a] + &self.values[b]).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.operands.push([a, b]);
            self.values.len() - 1
        })
    }

    fn double(&mut self, a: usize, times: usize) -> usize {
        (0..times).fold(a, |a, _| self.add(a, a))
    }

    /// The element for a word of the dictionary. It is made when it is first needed, to keep few alive.
    fn word(&mut self, dictionary: &Dictionary, index: usize) -> usize {
        let entry = dictionary.entries()[index];
        let Some(sum) = entry.sum else { return 0 };
        if let Some(&known) = self.positions.get(&entry.word.value()) {
            return known;
        }
        let (high, low) = (self.word(dictionary, sum.high), self.word(dictionary, sum.low));
        let shifted = self.double(high, sum.shift);
        self.add(shifted, low)
    }
}

/// The chain for the sum of `terms`, which is at least 2.
pub fn write(dictionary: &Dictionary, terms: &[Term]) -> Vec<Link> {
    let mut sums = Sums { values: vec![UBig::ONE], operands: vec![[0, 0]], positions: HashMap::new() };
    let (mut total, mut shift) = (sums.word(dictionary, terms[0].entry), terms[0].shift);
    for term in &terms[1..] {
        let word = sums.word(dictionary, term.entry);
        let shifted = sums.double(total, shift - term.shift);
        (total, shift) = (sums.add(shifted, word), term.shift);
    }
    let result = sums.double(total, shift);
    assign_slots(&sums.operands[..=result])
}

/// Links for the last element of a chain, and for what it needs.
fn assign_slots(operands: &[[usize; 2]]) -> Vec<Link> {
    let result = operands.len() - 1;
    // The elements that read each element, the last first.
    let mut readers = vec![Vec::new(); operands.len()];
    for (index, &[a, b]) in operands.iter().enumerate().skip(1).rev() {
        if index == result || !readers[index].is_empty() {
            readers[a].push(index);
            readers[b].extend((a != b).then_some(index));
        }
    }

    let mut links = Vec::new();
    let mut slot_of = vec![0; operands.len()];
    // For each slot, the last element that reads what it holds.
    let mut busy_until = vec![readers[0][0]; 2];
    for (index, &[a, b]) in operands.iter().enumerate().skip(1) {
        if index != result && readers[index].is_empty() {
            continue;
        }
        // The output counts as busy while the input is.
        let dst = (1..busy_until.len()).find(|&slot| busy_until[slot] <= index).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(dst + 1), 0);
        (slot_of[index], busy_until[dst]) = (dst, readers[index].first().copied().unwrap_or(index));
        match links.last_mut() {
            Some(Link::Square { dst: last, times, .. })
                if a == b && *last == slot_of[a] && readers[a] == [index] =>
            {
                (*last, *times) = (dst, *times + 1);
            }
            _ if a == b => links.push(Link::Square { dst, a: slot_of[a], times: 1 }),
            _ => links.push(Link::Mul { dst, a: slot_of[a], b: slot_of[b] }),
        }
    }
    links
}
