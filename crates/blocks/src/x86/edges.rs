//! Gets each value back to the register in which the top of its loop expects it, if possible without a move.
//!
//! Where a result could as well go to another register, the two may change roles for the rest of the body. That
//! exchanges what they hold at its end. A search looks for the exchanges after which everything is in place.

use iced_x86::Mnemonic::{Pxor, Vpxor, Vpxorq, Xchg};

use super::code::{Form, Instruction, Line, Operand, Register, Registers};

/// How many exchanges the search considers at most for each instruction, and in all.
const PATIENCE: usize = 400;
const MOST_STEPS: usize = 100_000;
/// One in so many exchanges that displace a value is made all the same, to get out of a dead end.
const DARING: u32 = 60;

/// A value at the end of a round.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub from: Register,
    pub to: Register,
    pub bytes: usize,
}

/// A choice of registers for a body.
#[derive(Clone)]
struct Colouring {
    /// For each result, its register and the others that it could take.
    results: Vec<(Register, Registers)>,
    /// For each register at the end, where its value must go.
    goals: [Option<Register>; Register::COUNT],
}

/// The body, renamed among the `usable` registers, and then the moves that remain.
pub fn close(mut body: Vec<Line>, mut transfers: Vec<Transfer>, usable: Registers) -> Vec<Line> {
    let mut best = Colouring { results: Vec::new(), goals: [None; Register::COUNT] };
    let mut mentioned = transfers.iter().fold(0, |set, it| set | it.from.bit() | it.to.bit());
    for line in &body {
        if let Line::Instruction(Instruction { result: Some(result), .. }, others) = line {
            let register = result.register().expect("a result has a register");
            best.results.push((register, *others));
            mentioned |= register.bit();
        }
    }
    transfers.iter().for_each(|it| best.goals[it.from.0] = Some(it.to));
    // A further register may cost a push, or a longer encoding.
    for allowed in [mentioned, usable] {
        best = best.improved(allowed);
    }
    let names = best.apply(&mut body);
    transfers.iter_mut().for_each(|it| it.from = names[it.from.0]);
    body.extend(moves(&transfers, usable).into_iter().map(|it| Line::Instruction(it, 0)));
    body
}

fn misplaced(transfers: &[Transfer]) -> impl Iterator<Item = &Transfer> {
    transfers.iter().filter(|it| it.from != it.to)
}

impl Colouring {
    /// The best that a random walk from here meets.
    fn improved(mut self, allowed: Registers) -> Self {
        let misplaced =
            (0..).zip(self.goals).filter(|&(i, goal)| goal.is_some_and(|goal| goal != Register(i)));
        let mut cost = misplaced.count() as i32;
        let (mut best, mut least) = (self.clone(), cost);
        // It draws only 32 bits at a time, which gives the same on every host.
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..MOST_STEPS.min(PATIENCE * self.results.len()) {
            if least == 0 {
                break;
            }
            let index = random.u32(..self.results.len() as u32) as usize;
            let (own, others) = (self.results[index].0, self.results[index].1 & allowed);
            let Some(other) = Register::each(others).nth(random.u32(..others.count_ones().max(1)) as usize)
            else {
                continue;
            };
            let is_for = |from: Register, to| i32::from(self.goals[from.0] == Some(to));
            let loss = is_for(own, own) + is_for(other, other) - is_for(own, other) - is_for(other, own);
            if loss <= 0 || random.u32(..DARING.pow(loss as u32)) == 0 {
                self.exchange(index, other);
                cost += loss;
                if cost < least {
                    (best, least) = (self.clone(), cost);
                }
            }
        }
        best
    }

    /// Sends a result to `other`, and lets the two registers change roles after it.
    fn exchange(&mut self, index: usize, other: Register) {
        let own = self.results[index].0;
        let both = own.bit() | other.bit();
        for (register, others) in &mut self.results[index..] {
            register.0 ^= if register.bit() & both == 0 { 0 } else { own.0 ^ other.0 };
            *others ^= ((*others >> own.0 ^ *others >> other.0) & 1) * both;
        }
        self.goals.swap(own.0, other.0);
    }

    /// Renames the registers of `body`, and gives the new name of each that is live at its end.
    fn apply(&self, body: &mut [Line]) -> [Register; Register::COUNT] {
        let mut names = std::array::from_fn(Register);
        let mut results = self.results.iter().map(|&(register, _)| register);
        for line in body {
            match line {
                Line::Instruction(it, others) => {
                    it.sources.iter_mut().for_each(|source| *source = source.map(|old| names[old.0]));
                    if let Some(result) = it.result {
                        let new = results.next().expect("each result has a register");
                        names[result.register().expect("it had one before").0] = new;
                        it.result = Some(result.map(|_| new));
                        if it.form.is_tied && it.sources[0].register() != Some(new) {
                            it.reorder([1, 0, 2]);
                        }
                    }
                    // An outer loop can only rename this one as a whole.
                    *others = 0;
                }
                Line::Bottom(counter, _) => *counter = names[counter.0],
                Line::Comment(_) | Line::Top => {}
            }
        }
        names
    }
}

/// Does all transfers as if at once.
fn moves(transfers: &[Transfer], usable: Registers) -> Vec<Instruction<Register>> {
    let spare = transfers.iter().fold(usable, |set, it| set & !it.from.bit() & !it.to.bit());
    let mut pending: Vec<_> = misplaced(transfers).copied().collect();
    let mut instructions = Vec::new();
    let mut push = |form, result, sources: &[Register], bytes| {
        let sources = sources.iter().map(|&source| Operand::new(source, bytes)).collect();
        instructions.push(Instruction { form, result: Some(Operand::new(result, bytes)), sources });
    };
    while let Some(&Transfer { from, to, bytes }) = pending.first() {
        if let Some(index) = pending.iter().position(|it| pending.iter().all(|other| other.from != it.to)) {
            let it = pending.remove(index);
            push(Form::MOVE, it.to, &[it.from], it.bytes);
        } else if let Some(spare) = Register::each(spare).find(|it| it.is_vector() == from.is_vector()) {
            push(Form::MOVE, spare, &[from], bytes);
            pending[0].from = spare;
        } else {
            let displaced = pending.iter_mut().find(|it| it.from == to).expect("the rest are cycles");
            let bytes = bytes.max(displaced.bytes);
            displaced.from = from;
            if from.is_vector() {
                for [a, b] in [[to, from], [from, to], [to, from]] {
                    push(Form::new(&[Pxor, Vpxor, Vpxorq]), a, &[a, b], bytes);
                }
            } else {
                push(Form::new(&[Xchg]).general(), to, &[from], bytes);
            }
            pending.remove(0);
            pending.retain(|it| it.from != it.to);
        }
    }
    instructions
}
