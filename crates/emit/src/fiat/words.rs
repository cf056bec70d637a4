//! Writes statements for carries, products and choices, by the methods of a [`Plan`].
//!
//! Operands are words, and cheap to repeat. A result that is given no name is dropped.

use std::collections::HashMap;

use super::Language;
use super::style::{Method, Plan, Style};
use super::tree::{Expr, Helper, Operator, Output, Primitive, Statement, Variable, Width, ones};
use crate::common::Scope;

pub struct Builder<'a> {
    style: &'a Style<'a>,
    plan: Plan,
    pub scope: Scope,
    pub body: Vec<Statement>,
    pub has_barrier: bool,
    /// The mask of each bit that has one, by the bit's name.
    masks: HashMap<String, Expr>,
    /// The wide variable that each low and high word were split from, by their names.
    wholes: HashMap<[String; 2], Expr>,
}

impl<'a> Builder<'a> {
    pub fn new(style: &'a Style, plan: Plan, scope: Scope) -> Self {
        let (masks, wholes) = Default::default();
        Self { style, plan, scope, body: Vec::new(), has_barrier: false, masks, wholes }
    }

    pub fn constant(&self, value: u64) -> Expr {
        Expr::Constant(value, self.style.word)
    }

    /// The word that has this name.
    pub fn word(&self, name: &str) -> Expr {
        Expr::Variable(Variable { name: name.to_owned(), width: self.style.word })
    }

    pub fn define(&mut self, name: &str, value: Expr) -> Variable {
        let variable = Variable { name: name.to_owned(), width: value.width() };
        self.body.push(Statement::Let(variable.clone(), value));
        variable
    }

    /// A new name that tells of `name`.
    pub fn beside(&mut self, name: &str, role: &str) -> String {
        self.scope.claim(&format!("{}_{role}", name.trim_end_matches('_')))
    }

    fn temporary(&mut self, name: &str, role: &str, value: Expr) -> Expr {
        let name = self.beside(name, role);
        Expr::Variable(self.define(&name, value))
    }

    /// `value` behind a barrier, if the language has one.
    pub fn hidden(&mut self, value: Expr) -> Expr {
        self.has_barrier |= self.style.has_barrier();
        if self.style.has_barrier() { Expr::Barrier(Box::new(value)) } else { value }
    }

    /// Whether a sum or a product that could wrap has to be a call. In JSON, an operator's result fits its type.
    fn must_fit(&self) -> bool {
        self.style.language == Language::Json
    }

    /// The two results of a call. At least one has a name, and the second has `width` bits.
    fn outputs(&mut self, names: [Option<&str>; 2], width: Width) -> [Output; 2] {
        let known = names[0].or(names[1]).unwrap_or_default();
        [(names[0], self.style.word), (names[1], width)].map(|(name, width)| Output {
            variable: Variable {
                name: name.map_or_else(|| self.beside(known, "unused"), String::from),
                width,
            },
            is_used: name.is_some(),
        })
    }

    /// Adds or subtracts `b` and the bit `flag_in`. Returns the carry or borrow, if that has a name.
    pub fn carrying(
        &mut self,
        operator: Operator,
        [word, flag]: [Option<&str>; 2],
        [a, b]: [Expr; 2],
        flag_in: Option<Expr>,
    ) -> Option<Variable> {
        let Style { language, word: width, .. } = *self.style;
        let (method, helper, primitive) = match operator {
            Operator::Add => (self.plan.add, Helper::AddCarry, Primitive::Addcarryx),
            _ => (self.plan.sub, Helper::SubBorrow, Primitive::Subborrowx),
        };
        // A call takes its carry from the processor's flag, where a plain sum may need a register.
        let ends_chain = flag_in.is_some() && (method, language) != (Method::Helper, Language::C);
        let flag_in = flag_in.unwrap_or(self.constant(0));
        let total = |width| {
            let [a, b, flag_in] = [&a, &b, &flag_in].map(|term| term.clone().cast(width));
            a.apply(operator, b).apply(operator, flag_in)
        };
        match (method, flag) {
            (Method::Helper | Method::Primitive, _) if flag.is_some() || ends_chain || self.must_fit() => {
                let (width_in, width_out) = match (method, language) {
                    (Method::Helper, _) | (_, Language::Go) => (width, width),
                    _ => (self.style.flag_in(), self.style.flag_out(width)),
                };
                let outputs = self.outputs([word, flag], width_out);
                let (flag_in, flag) = (flag_in.cast(width_in), flag.map(|_| outputs[1].variable.clone()));
                self.body.push(match method {
                    Method::Helper => Statement::Helper(helper, outputs, vec![a, b, flag_in]),
                    _ => Statement::Primitive(primitive, outputs.into(), vec![flag_in, a, b]),
                });
                flag
            }
            (_, None) => {
                self.define(word?, total(width));
                None
            }
            (Method::Wide, Some(flag)) => {
                let place = if operator == Operator::Add { width } else { 2 * width - 1 };
                Some(self.split(word, flag, place, total(2 * width)))
            }
            (_, Some(flag)) => {
                let word = word.map_or_else(|| self.beside(flag, "low"), String::from);
                let word = Expr::Variable(self.define(&word, total(width)));
                let top = match operator {
                    Operator::Add => (a.clone() & b.clone()) | ((a | b) & !word),
                    _ => (!a.clone() & b.clone()) | ((!a | b) & word),
                };
                // Clang would take this for a comparison, which is a branch on some processors.
                let top = if language == Language::C { self.hidden(top) } else { top };
                Some(self.define(flag, top >> u64::from(width - 1)))
            }
        }
    }

    /// Defines `low` as the low word of a wide `value`, and `high` as its bits from `place` up.
    pub fn split(&mut self, low: Option<&str>, high: &str, place: u32, value: Expr) -> Variable {
        let wide = self.temporary(low.unwrap_or(high), "wide", value);
        if let Some(low) = low {
            self.define(low, wide.clone().cast(self.style.word));
            if place == self.style.word {
                self.wholes.insert([low, high].map(String::from), wide.clone());
            }
        }
        self.define(high, (wide >> u64::from(place)).cast(self.style.word))
    }

    /// The wide variable that `low` and `high` were split from, if there is one.
    pub fn whole(&self, low: &Expr, high: &Expr) -> Option<Expr> {
        let (Expr::Variable(low), Expr::Variable(high)) = (low, high) else { return None };
        self.wholes.get(&[low.name.clone(), high.name.clone()]).cloned()
    }

    /// The wide integer that has these words.
    pub fn join(&self, low: Expr, high: Expr) -> Expr {
        let width = self.style.word;
        self.whole(&low, &high).unwrap_or_else(|| match high {
            Expr::Constant(0, _) => low.cast(2 * width),
            _ => (high.cast(2 * width) << u64::from(width)) | low.cast(2 * width),
        })
    }

    /// Multiplies, and adds at most two words.
    pub fn multiply(&mut self, [low, high]: [Option<&str>; 2], [a, b]: [Expr; 2], addends: Vec<Expr>) {
        let width = self.style.word;
        let total = |width| {
            let product = a.clone().cast(width) * b.clone().cast(width);
            addends.iter().fold(product, |sum, addend| sum + addend.clone().cast(width))
        };
        let padded = [0, 1].map(|index| addends.get(index).cloned().unwrap_or(self.constant(0)));
        match (self.plan.mul, high) {
            (Method::Primitive, _) if high.is_some() || self.must_fit() => {
                self.call_mulx([low, high], [a, b], addends);
            }
            (Method::Helper, Some(high)) => {
                let outputs = self.outputs([low, Some(high)], width);
                self.body.push(Statement::Helper(Helper::MulAdd, outputs, [[a, b], padded].concat()));
            }
            (Method::Wide, Some(high)) => _ = self.split(low, high, width, total(2 * width)),
            (_, Some(high)) => self.multiply_halves(low, high, [a, b], &addends),
            (_, None) => _ = low.map(|low| self.define(low, total(width))),
        }
    }

    fn call_mulx(&mut self, [low, high]: [Option<&str>; 2], factors: [Expr; 2], mut addends: Vec<Expr>) {
        let Some(last) = addends.pop() else {
            let outputs = self.outputs([low, high], self.style.word);
            return self.body.push(Statement::Primitive(Primitive::Mulx, outputs.into(), factors.into()));
        };
        let stem = low.or(high).unwrap_or_default();
        let [lo, hi, carry] = ["lo", "hi", "carry"].map(|role| self.beside(stem, role));
        self.call_mulx([Some(&lo), high.and(Some(&hi))], factors, addends);
        let carry = self.carrying(Operator::Add, [low, high.and(Some(&carry))], [self.word(&lo), last], None);
        if let Some(carry) = carry {
            let terms = [self.word(&hi), self.constant(0)];
            self.carrying(Operator::Add, [high, None], terms, Some(Expr::Variable(carry)));
        }
    }

    /// A product of two half words, plus two half words, fits in a word.
    fn multiply_halves(&mut self, low: Option<&str>, high: &str, [a, b]: [Expr; 2], addends: &[Expr]) {
        let (half, mask) = (u64::from(self.style.word / 2), ones(self.style.word / 2));
        let (lower, upper) = (|word: &Expr| word.clone() & mask, |word: &Expr| word.clone() >> half);
        let plus =
            |sum: Expr, index: usize| addends.get(index).into_iter().map(upper).fold(sum, |x, y| x + y);
        let bottom = addends.iter().fold(lower(&a) * lower(&b), |sum, addend| sum + lower(addend));
        let bottom = self.temporary(high, "bottom", bottom);
        let cross = self.temporary(high, "cross", plus(lower(&a) * upper(&b) + upper(&bottom), 0));
        let middle = self.temporary(high, "middle", plus(upper(&a) * lower(&b) + lower(&cross), 1));
        if let Some(low) = low {
            self.define(low, (middle.clone() << half) | lower(&bottom));
        }
        self.define(high, upper(&a) * upper(&b) + upper(&cross) + upper(&middle));
    }

    /// JSON has no `^`.
    pub fn xor(&self, a: Expr, b: Expr) -> Expr {
        match self.style.language {
            Language::Json => (a.clone() | b.clone()) & !(a & b),
            _ => a.apply(Operator::Xor, b),
        }
    }

    /// Defines a word that is all ones if `bit` is 1, and otherwise 0.
    pub fn mask(&mut self, name: &str, bit: &Variable) {
        let full = ones(self.style.word);
        if self.plan.calls_cmovznz {
            return self.select(name, bit, [self.constant(0), self.constant(full)]);
        }
        let word = Expr::Variable(bit.clone()).cast(self.style.word);
        let mask = self.hidden(if self.style.options.cmovznz_by_mul {
            word * full
        } else {
            self.constant(0) - word
        });
        self.define(name, mask);
        self.masks.insert(bit.name.clone(), self.word(name));
    }

    /// Defines a word that is `clear` if `bit` is 0, and `set` if it is 1.
    pub fn select(&mut self, name: &str, bit: &Variable, [clear, set]: [Expr; 2]) {
        if self.plan.calls_cmovznz {
            let variable = Variable { name: name.to_owned(), width: self.style.word };
            let arguments = vec![Expr::Variable(bit.clone()).cast(self.style.flag_in()), clear, set];
            let outputs = vec![Output { variable, is_used: true }];
            return self.body.push(Statement::Primitive(Primitive::Cmovznz, outputs, arguments));
        }
        if !self.masks.contains_key(&bit.name) {
            let mask = self.beside(&bit.name, "mask");
            self.mask(&mask, bit);
        }
        let mask = self.masks[&bit.name].clone();
        let choice = match self.style.language {
            Language::Json => (mask.clone() & set) | (!mask & clear),
            _ => self.xor(clear.clone(), mask & self.xor(set, clear)),
        };
        self.define(name, choice);
    }

    /// The bit, in a word, that a condition parameter stands for.
    pub fn condition(&mut self, param: Expr) -> Expr {
        let word = param.cast(self.style.word);
        // Callers in C rely on fiat-crypto's taking any value but 0 as 1.
        if self.style.language == Language::C && !self.style.options.cmovznz_by_mul {
            return self.hidden(word.clone() | (self.constant(0) - word)) >> u64::from(self.style.word - 1);
        }
        word & 1
    }
}
