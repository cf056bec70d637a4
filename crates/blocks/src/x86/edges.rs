//! Gets each value back to the register in which the top of its loop expects it, if possible without a move.
//!
//! Where a result could as well go to another register, the two may change roles for the rest of the body. That
//! exchanges what they hold at its end. A search looks for the exchanges after which everything is in place.

use iced_x86::Mnemonic::{Pxor, Vpxor, Vpxorq, Xchg};

use super::code::{Form, Instruction, Line, Operand, Register, Registers};

/// How many exchanges the search makes at most, with each set of registers.
const PATIENCE: usize = 600;

/// A value at the end of a round.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub from: Register,
    pub to: Register,
    pub bytes: usize,
}

/// The body, renamed among the `usable` registers, and then the moves that remain.
pub fn close(mut body: Vec<Line>, mut transfers: Vec<Transfer>, usable: Registers) -> Vec<Line> {
    // Another register may cost a push, or a longer encoding.
    let mentioned = body.iter().flat_map(registers).chain(transfers.iter().map(|it| it.to));
    let mentioned = mentioned.fold(0, |set, register| set | register.bit());
    let mut random = fastrand::Rng::with_seed(0);
    for allowed in [mentioned, usable] {
        let (mut renamed, mut rest) = (body.clone(), transfers.clone());
        for _ in 0..PATIENCE {
            let Some((line, other)) = best_exchange(&renamed, &rest, allowed, &mut random) else { break };
            exchange(&mut renamed[line..], &mut rest, other);
        }
        if misplaced(&rest).count() < misplaced(&transfers).count() {
            (body, transfers) = (renamed, rest);
        }
    }
    // An outer loop can only rename this one as a whole.
    for line in &mut body {
        if let Line::Instruction(_, others) = line {
            *others = 0;
        }
    }
    body.extend(moves(&transfers, usable).into_iter().map(|it| Line::Instruction(it, 0)));
    body
}

fn registers(line: &Line) -> Vec<Register> {
    match line {
        Line::Instruction(it, _) => it.operands().flat_map(Operand::registers).collect(),
        _ => Vec::new(),
    }
}

fn misplaced(transfers: &[Transfer]) -> impl Iterator<Item = &Transfer> {
    transfers.iter().filter(|it| it.from != it.to)
}

/// One of the exchanges that put most in place, among those that do no harm and touch a misplaced value.
fn best_exchange(
    body: &[Line],
    transfers: &[Transfer],
    allowed: Registers,
    random: &mut fastrand::Rng,
) -> Option<(usize, Register)> {
    let troubled = misplaced(transfers).fold(0, |set, it| set | it.from.bit() | it.to.bit());
    let mut goals = [None; Register::COUNT];
    transfers.iter().for_each(|it| goals[it.from.0] = Some(it.to));
    let is_for = |from: Register, to| i32::from(goals[from.0] == Some(to));
    let (mut best, mut candidates) = (0, Vec::new());
    for (index, line) in body.iter().enumerate() {
        let Line::Instruction(it, others) = line else { continue };
        let Some(own) = it.result.and_then(Operand::register) else { continue };
        let partners = if own.bit() & troubled == 0 { troubled } else { !own.bit() };
        for other in Register::each(others & allowed & partners) {
            let gain = is_for(own, other) + is_for(other, own) - is_for(own, own) - is_for(other, other);
            if gain > best {
                (best, candidates) = (gain, Vec::new());
            }
            if gain == best {
                candidates.push((index, other));
            }
        }
    }
    // Drawn as 32 bits, so that every host makes the same choice.
    (!candidates.is_empty()).then(|| candidates[random.u32(..candidates.len() as u32) as usize])
}

/// Sends the result of the first line to `other`, and lets the two registers change roles after it.
fn exchange(lines: &mut [Line], transfers: &mut [Transfer], other: Register) {
    let Line::Instruction(first, _) = &lines[0] else { unreachable!("only instructions have results") };
    let own = first.result.and_then(Operand::register).expect("it has a result");
    let rename = |it: Register| {
        if it == own {
            other
        } else if it == other {
            own
        } else {
            it
        }
    };
    for (index, line) in lines.iter_mut().enumerate() {
        match line {
            Line::Instruction(it, others) => {
                it.result = it.result.map(|result| result.map(rename));
                if index > 0 {
                    it.sources.iter_mut().for_each(|source| *source = source.map(rename));
                } else if it.form.is_tied {
                    it.reorder([1, 0, 2]);
                }
                if (*others & own.bit() == 0) != (*others & other.bit() == 0) {
                    *others ^= own.bit() | other.bit();
                }
            }
            Line::Bottom(counter, _) => *counter = rename(*counter),
            Line::Comment(_) | Line::Top => {}
        }
    }
    transfers.iter_mut().for_each(|it| it.from = rename(it.from));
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
