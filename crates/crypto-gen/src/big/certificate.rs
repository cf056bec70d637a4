//! Writes the certificate of a long product in one pass, with no search.
//!
//! `limbsmith_prove` needs a constant modulus, and a time that grows faster than the code. Here each division makes two
//! variables, and the divisions are undone in a goal from the last to the first. All that the code passes on cancels. What
//! it drops must be 0: a carry at the top of a row, or a word that Montgomery's reduction clears. Start at [`certify`].

use std::collections::HashMap;
use std::rc::Rc;

use dashu_int::{IBig, UBig};
use limbsmith_ir::certificate::{Certificate, Ending, Reason, Step, Var};
use limbsmith_ir::problem::{Goal, Node, NodeId, Problem, Range};

use super::ledger::{Bound, Division, Form, Ledger, Monomial, Terms, reason};

/// A sum that cannot overflow gets a variable once it has more terms than this.
const LONG_SUM: usize = 6;

/// More bits than a few rows have, and than a whole product has. Scaled by so much, no weight is a fraction.
const ROW_BITS: usize = 1536;
const PRODUCT_BITS: usize = 6144;

/// A proof of `problem`, or why there is none of this kind.
pub fn certify(problem: &Problem) -> Result<Certificate, String> {
    let mut prover = Prover {
        problem,
        values: vec![None; problem.nodes.len()],
        ledger: Ledger::default(),
        divisions: HashMap::new(),
        relations: Vec::new(),
    };
    prover.visit_all()?;
    let reasons = problem.goals.iter().map(|goal| prover.prove(goal)).collect::<Result<_, _>>()?;
    Ok(Certificate { steps: prover.ledger.steps, ending: Ending::Goals(reasons) })
}

/// A polynomial, as the sum of some equations and a rest.
struct Rewriting {
    equations: Terms,
    rest: Form,
}

impl Rewriting {
    fn of(rest: Form) -> Self {
        Self { equations: Vec::new(), rest }
    }

    /// Adds a multiple of a division's equation to the rest.
    fn add(&mut self, ledger: &mut Ledger, division: &Division, weight: &IBig, cofactor: &[Var]) {
        let mut fact = division.fact;
        if !cofactor.is_empty() {
            let other = ledger.bound(cofactor).fact;
            fact = ledger.fact(Step::Product(fact, other));
        }
        self.rest.add(&division.equation, weight, cofactor);
        self.equations.push((fact, -weight));
    }

    /// Undoes divisions from the last to the first. `weight` chooses how, by the coefficients of quotient and remainder.
    fn unwind(
        &mut self,
        ledger: &mut Ledger,
        mut weight: impl FnMut(&mut Ledger, &Division, IBig, IBig) -> Result<IBig, String>,
    ) -> Result<(), String> {
        let mut limit = ledger.bounds.len();
        loop {
            let linear = self.rest.0.range(..vec![limit]).rev().filter(|(monomial, _)| monomial.len() == 1);
            let Some(division) =
                linear.filter_map(|(monomial, _)| ledger.origins[monomial[0]].clone()).next()
            else {
                return Ok(());
            };
            let [upper, lower] = [division.quotient, division.remainder].map(|it| self.rest.coefficient(it));
            let weight = weight(ledger, &division, upper, lower)?;
            if !weight.is_zero() {
                self.add(ledger, &division, &weight, &[]);
            }
            limit = division.quotient;
        }
    }
}

struct Prover<'a> {
    problem: &'a Problem,
    ledger: Ledger,
    values: Vec<Option<Rc<Form>>>,
    divisions: HashMap<(Rc<Form>, &'a UBig), Rc<Division>>,
    /// Each product of `k` and a modulus's lowest digit, with the division that leaves nothing of it plus 1.
    relations: Vec<(Monomial, Rc<Division>)>,
}

impl<'a> Prover<'a> {
    fn value(&self, node: NodeId) -> Rc<Form> {
        self.values[node].clone().expect("a node is visited after its operands")
    }

    fn visit_all(&mut self) -> Result<(), String> {
        let Problem { nodes, hypotheses, goals } = self.problem;
        let mut tightest = HashMap::<NodeId, usize>::new();
        for (index, Range { node, high, .. }) in hypotheses.iter().enumerate() {
            if tightest.get(node).is_none_or(|&best| *high < hypotheses[best].high) {
                tightest.insert(*node, index);
            }
        }
        let mut is_needed = vec![false; nodes.len()];
        for Goal::Range(Range { node, .. }) | Goal::Multiple(node, _) in goals {
            is_needed[*node] = true;
        }
        for (id, node) in nodes.iter().enumerate().rev() {
            is_needed[id] |= matches!(node, Node::Mod(..)) && tightest.contains_key(&id);
            match *node {
                _ if !is_needed[id] => {}
                Node::Add(a, b) | Node::Sub(a, b) | Node::Mul(a, b) | Node::And(a, b) => {
                    (is_needed[a], is_needed[b]) = (true, true)
                }
                Node::Div(a, _) | Node::Mod(a, _) => is_needed[a] = true,
                Node::Input | Node::Const(_) => {}
            }
        }
        for id in (0..nodes.len()).filter(|&id| is_needed[id]) {
            self.values[id] = Some(self.visit(id)?);
            if let (Node::Input | Node::Mod(..), Some(&index)) = (&nodes[id], tightest.get(&id)) {
                self.assume(index)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, id: NodeId) -> Result<Rc<Form>, String> {
        let node = &self.problem.nodes[id];
        let mut value = Form::default();
        match *node {
            Node::Input => {
                self.ledger.steps.push(Step::Name(id));
                self.ledger.origins.push(None);
                return Ok(Form::variable(self.ledger.bounds.len()).into());
            }
            Node::Const(ref constant) => value = Form::term(&[], constant.clone()),
            Node::Add(a, b) | Node::Sub(a, b) => {
                value.clone_from(&self.value(a));
                value.add(
                    &self.value(b),
                    &if matches!(node, Node::Add(..)) { IBig::ONE } else { IBig::NEG_ONE },
                    &[],
                );
            }
            Node::Mul(a, b) => {
                let other = self.value(b);
                self.value(a).0.iter().for_each(|(monomial, factor)| value.add(&other, factor, monomial));
            }
            Node::Div(a, ref divisor) | Node::Mod(a, ref divisor) => return Ok(self.division(id, a, divisor)),
            Node::And(..) => return Err(format!("node {id} is a bitwise and")),
        }
        self.ledger.steps.push(Step::Evaluate(id));
        Ok(value.into())
    }

    /// Takes the range of an input, or that a remainder is 0.
    fn assume(&mut self, hypothesis: usize) -> Result<(), String> {
        let Range { node, low, high } = self.problem.hypotheses[hypothesis].clone();
        let bound = Bound { fact: self.ledger.fact(Step::Assume(hypothesis)), low, high };
        if self.problem.nodes[node] == Node::Input {
            self.ledger.bounds.push(bound);
            return Ok(());
        }
        let unusable = || format!("hypothesis {hypothesis} is not about a product");
        let division = self.ledger.origins.last().cloned().flatten().ok_or_else(unusable)?;
        let product =
            division.equation.0.keys().find(|monomial| monomial.len() == 2).ok_or_else(unusable)?.clone();
        self.ledger.bounds[division.remainder] = bound;
        self.relations.push((product, division));
        Ok(())
    }

    fn division(&mut self, node: NodeId, dividend: NodeId, divisor: &'a UBig) -> Rc<Form> {
        let key = (self.value(dividend), divisor);
        let wants_quotient = matches!(self.problem.nodes[node], Node::Div(..));
        if !self.divisions.contains_key(&key) {
            let range = self.ledger.interval(&key.0);
            let fits = range.low >= IBig::ZERO && range.high < IBig::from(divisor.clone());
            if fits && (wants_quotient || key.0.0.len() <= LONG_SUM) {
                let (remainder, equation, range) = (key.0.poly(), reason(Vec::new()), reason(range.terms));
                self.ledger.steps.push(Step::Quotient {
                    node,
                    quotient: Vec::new(),
                    remainder,
                    equation,
                    range,
                });
                return if wants_quotient { Rc::default() } else { key.0 };
            }
            self.divisions.insert(key.clone(), self.ledger.divide(&key.0, range, divisor));
        }
        let division = &self.divisions[&key];
        let [quotient, remainder] = [division.quotient, division.remainder].map(Form::variable);
        self.ledger.steps.push(Step::Quotient {
            node,
            quotient: quotient.poly(),
            remainder: remainder.poly(),
            equation: reason(vec![(division.fact, IBig::ONE)]),
            range: reason(vec![(division.fact + 1, IBig::ONE)]),
        });
        Rc::new(if wants_quotient { quotient } else { remainder })
    }

    fn prove(&mut self, goal: &Goal) -> Result<Reason, String> {
        let range = match goal {
            Goal::Multiple(node, modulus) => {
                let form = Form::clone(&self.value(*node));
                return Ok(reason(
                    reduce(&mut self.ledger, &self.relations, form, &modulus.clone().into())?.equations,
                ));
            }
            Goal::Range(range) => range,
        };
        let mut goal = Rewriting::of(Form::clone(&self.value(range.node)));
        if range.low == range.high {
            goal.unwind(&mut self.ledger, |ledger, division, upper, lower| {
                if upper == &lower * &division.divisor || ledger.is_zero(division.quotient) {
                    Ok(lower)
                } else if upper.is_zero() {
                    show_no_carry(ledger, division).map(|()| lower)
                } else {
                    show_cleared(ledger, &self.relations, division).map(|()| upper / &division.divisor)
                }
            })?;
        }
        let found = self.ledger.interval(&goal.rest).with(goal.equations);
        let holds = range.low <= found.low && found.high <= range.high;
        holds
            .then(|| reason(found.terms))
            .ok_or_else(|| format!("the goal at node {} does not follow", range.node))
    }
}

/// Shows that a quotient is 0: by the sum of its row, and failing that by the sum of the whole product.
fn show_no_carry(ledger: &mut Ledger, dropped: &Division) -> Result<(), String> {
    for (bits, is_whole) in [(ROW_BITS, false), (PRODUCT_BITS, true)] {
        let scale = IBig::ONE << bits;
        let mut carry = Rewriting::of(Form::term(&[dropped.quotient], scale.clone()));
        carry.unwind(ledger, |_, division, upper, lower| {
            let weight = upper / &division.divisor;
            Ok(if is_whole { weight.max(lower) } else { weight })
        })?;
        let found = ledger.interval(&carry.rest).with(carry.equations);
        if found.high < scale {
            let upper = ledger.derive(&Form::variable(dropped.quotient), &scale, found);
            let Bound { fact, low, .. } = ledger.bounds[dropped.quotient].clone();
            let fact = ledger.fact(Step::Meet(fact, upper.fact));
            ledger.bounds[dropped.quotient] = Bound { fact, low: low.max(upper.low), high: upper.high };
            return Ok(());
        }
    }
    Err("a carry may be lost".into())
}

/// Shows that a remainder is 0, as it is a multiple of its divisor.
fn show_cleared(
    ledger: &mut Ledger,
    relations: &[(Monomial, Rc<Division>)],
    dropped: &Division,
) -> Result<(), String> {
    let Division { remainder, divisor, .. } = dropped;
    let Rewriting { equations, mut rest } = reduce(ledger, relations, Form::variable(*remainder), divisor)?;
    rest.0.values_mut().for_each(|coefficient| *coefficient /= divisor);
    let negated = equations.iter().map(|(fact, coefficient)| (*fact, -coefficient));
    let range = ledger.interval(&Form::variable(*remainder)).with(negated);
    let multiple = ledger.derive(&rest, divisor, range);
    let zero = ledger.interval(&Form::default()).with(equations).with([(multiple.fact, divisor.clone())]);
    ledger.learn(*remainder, &IBig::ONE, zero);
    Ok(())
}

/// Replaces remainders by their dividends, and `k` times a modulus by -1, until `modulus` divides the rest.
fn reduce(
    ledger: &mut Ledger,
    relations: &[(Monomial, Rc<Division>)],
    form: Form,
    modulus: &IBig,
) -> Result<Rewriting, String> {
    let mut sum = Rewriting::of(form);
    loop {
        let left = Vec::from_iter(
            sum.rest.0.iter().rev().filter(|(_, coefficient)| !(*coefficient % modulus).is_zero()),
        );
        let mut related = left.iter().flat_map(|term| relations.iter().map(move |relation| (term, relation)));
        if let Some((&(monomial, coefficient), (product, division))) = related
            .find(|((monomial, _), (product, _))| product.iter().all(|factor| monomial.contains(factor)))
        {
            let (mut cofactor, coefficient) = (monomial.clone(), coefficient.clone());
            for factor in product {
                let place = cofactor.iter().position(|other| other == factor);
                cofactor.remove(place.expect("the monomial has this factor"));
            }
            sum.add(ledger, division, &-&coefficient, &cofactor);
            // That brought in the remainder, which is 0.
            let zero = [cofactor.as_slice(), &[division.remainder]].concat();
            sum.rest.add(&Form::term(&zero, IBig::ONE), &-&coefficient, &[]);
            sum.equations.push((ledger.bound(&zero).fact, coefficient));
            continue;
        }
        let Some(&(monomial, coefficient)) = left.first() else { return Ok(sum) };
        let origin = monomial
            .first()
            .and_then(|&latest| ledger.origins[latest].clone().filter(|it| it.remainder == latest));
        let (cofactor, coefficient) = (Vec::from_iter(monomial.iter().copied().skip(1)), coefficient.clone());
        sum.add(ledger, &*origin.ok_or("a word that is dropped may not be 0")?, &coefficient, &cofactor);
    }
}
