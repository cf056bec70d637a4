//! Products with `mulx`, `adcx` and `adox`.
//!
//! All are made of *rows*. A row adds the product of `rdx` and up to eight words to a *window* of eight registers, and
//! the lowest word of the sum leaves the window. So memory is read and written once for eight products.

use iced_x86::Mnemonic::{Adc, Adcx, Add, Adox, Bt, Imul, Mulx, Not, Sbb, Sub};
use iced_x86::Register::{
    self, R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP,
};
use limbsmith_ir::Image;
use limbsmith_x86::vector::assembler::Operand;

use super::BLOCK;
use super::writer::{SAVED, Writer, reg, word};

const WINDOW: [Register; BLOCK] = [R8, R9, R10, R11, R12, R13, R14, R15];
/// The word that leaves the window.
const LEAVING: Register = RBX;
const LOW: Register = RAX;
const ZERO: Register = RBP;
const COUNTER: Register = RCX;

/// How many rows a round of a loop has.
const UNROLL: usize = 4;

/// Where a whole product's frame has the eight latest words of the quotient, `k`, the carry out of the last block of the
/// reduction, the modulus's address, and the double-length number.
const QUOTIENT: usize = 0;
const K: usize = BLOCK;
const TOP: usize = K + 1;
const MODULUS: usize = TOP + 1;
const WIDE: usize = MODULUS + 1;

fn block(pointer: Register, start: usize) -> [Operand; BLOCK] {
    std::array::from_fn(|index| word(pointer, start + index))
}

/// Gives the word of the present row, in an array that starts at an index from a pointer.
type Stream<'a> = &'a dyn Fn(Register, usize) -> Operand;

impl Writer {
    fn load_window(&mut self, from: [Operand; BLOCK]) {
        WINDOW.into_iter().zip(from).for_each(|(register, from)| self.load(register, from));
    }

    fn store_window(&mut self, to: [Operand; BLOCK]) {
        WINDOW.into_iter().zip(to).for_each(|(register, to)| self.store(to, register));
    }

    /// Adds `rdx · factors` and `addend` to the `held` words of the window, and shifts out a word into [`LEAVING`].
    fn row(&mut self, factors: &[Operand], held: usize, addend: Option<Operand>) {
        self.clear(ZERO);
        self.load(LEAVING, addend.unwrap_or(reg(if held > 0 { WINDOW[0] } else { ZERO })));
        if addend.is_some() && held > 0 {
            self.op(&[Adox], [reg(LEAVING), reg(WINDOW[0])]);
        }
        let mut below = LEAVING;
        for (index, (&factor, high)) in factors.iter().zip(WINDOW).enumerate() {
            self.op(&[Mulx], [reg(high), reg(LOW), factor]);
            self.op(&[Adcx], [reg(below), reg(LOW)]);
            if index < held {
                self.op(&[Adox], [reg(high), reg(if index + 1 < held { WINDOW[index + 1] } else { ZERO })]);
            }
            below = high;
        }
        self.op(&[Adcx], [reg(below), reg(ZERO)]);
    }

    /// A row whose lowest word replaces `place`, or is added to it.
    fn row_into(
        &mut self,
        place: Operand,
        adds: bool,
        multiplier: Operand,
        factors: &[Operand],
        held: usize,
    ) {
        self.load(RDX, multiplier);
        self.row(factors, held, adds.then_some(place));
        self.store(place, LEAVING);
    }

    /// A row that adds the multiple of the modulus that clears the lowest word.
    fn clearing_row(&mut self, quotient: Operand, k: Operand, modulus: Register) {
        self.load(RDX, reg(WINDOW[0]));
        self.op(&[Imul], [reg(RDX), k]);
        self.store(quotient, RDX);
        self.row(&block(modulus, 0), BLOCK, None);
    }

    /// Writes `count` rows as a loop.
    fn rows(&mut self, count: usize, row: impl Fn(&mut Self, Stream)) {
        if count == 0 {
            return;
        }
        self.repeat(COUNTER, count / UNROLL, 8 * UNROLL, |writer| {
            for index in 0..UNROLL {
                row(writer, &|pointer, start| {
                    Operand::Indexed(pointer, COUNTER, 8 * (start + count + index) as i64)
                });
            }
        });
    }

    /// Multiplies each word of a block by those below it. The upper half of the sum stays in the window.
    fn triangle(&mut self, lower: [Operand; BLOCK], adds: bool, factors: &[Operand; BLOCK]) {
        for width in 1..BLOCK {
            self.row_into(lower[width], adds, factors[width], &factors[..width], width - 1);
        }
        self.clear(WINDOW[BLOCK - 1]);
    }

    /// Adds a block to the window, with the carry flag if `continues`, and puts the carry in `rdx`.
    fn add_to_window(&mut self, addends: [Operand; BLOCK], continues: bool) {
        for (index, (register, addend)) in WINDOW.into_iter().zip(addends).enumerate() {
            self.op(if index > 0 || continues { &[Adc] } else { &[Add] }, [reg(register), addend]);
        }
        self.set(RDX, 0);
        self.op(&[Adc], [reg(RDX), reg(ZERO)]);
    }

    /// Doubles the words from `start` on and adds the squares of those at `a`. The first `kept` go to the window instead.
    fn diagonal(
        &mut self,
        (t, start): (Register, usize),
        a: Register,
        words: usize,
        kept: usize,
        carry: Option<Operand>,
    ) {
        for index in 0..words {
            self.load(RDX, word(a, index));
            self.op(&[Mulx], [reg(RDX), reg(LOW), reg(RDX)]);
            if index == 0 {
                if let Some(carry) = carry {
                    self.op(&[Add], [reg(LOW), carry]);
                    self.op(&[Adc], [reg(RDX), Operand::Integer(0)]);
                }
                self.clear(ZERO);
            }
            for (position, half) in [(2 * index, LOW), (2 * index + 1, RDX)] {
                let sum = if position < kept { WINDOW[position] } else { LEAVING };
                self.load(sum, word(t, start + position));
                self.op(&[Adcx], [reg(sum), reg(sum)]);
                self.op(&[Adox], [reg(sum), reg(half)]);
                if position >= kept {
                    self.store(word(t, start + position), sum);
                }
            }
        }
    }

    /// Adds both carry flags to `top`, and stores it.
    fn store_carries(&mut self, to: Operand, top: Register) {
        self.op(&[Adcx], [reg(top), reg(ZERO)]);
        self.op(&[Adox], [reg(top), reg(ZERO)]);
        self.store(to, top);
    }

    /// The product of the numbers at `rdi` and `rsi`.
    fn multiply(&mut self, words: usize) {
        for start in (0..words).step_by(BLOCK) {
            self.out.comment(&format!("Multiply b by words {start} to {} of a", start + BLOCK - 1));
            WINDOW.into_iter().for_each(|register| self.clear(register));
            self.rows(words, |writer, at| {
                writer.row_into(at(RSP, WIDE + start), start > 0, at(RSI, 0), &block(RDI, start), BLOCK);
            });
            self.store_window(block(RSP, WIDE + start + words));
        }
        self.load_window(block(RSP, WIDE));
    }

    /// The square of the number at `rdi`.
    fn square(&mut self, words: usize) {
        for start in (0..words).step_by(BLOCK) {
            let (factors, end) = (block(RDI, start), start + BLOCK);
            self.out.comment(&format!("Multiply words {start} to {} of a by the words above them", end - 1));
            self.triangle(block(RSP, WIDE + 2 * start), start > 0, &factors);
            self.rows(words - end, |writer, at| {
                writer.row_into(at(RSP, WIDE + start + end), start > 0, at(RDI, end), &factors, BLOCK);
            });
            self.store_window(block(RSP, WIDE + start + words));
        }
        self.out.comment("Double the sum, and add the square of each word");
        self.store(word(RSP, WIDE), ZERO);
        self.diagonal((RSP, WIDE), RDI, words, BLOCK, None);
    }

    /// Reduces by the modulus at `rsi`, into `rdi`. The lowest block starts in the window.
    fn reduce(&mut self, words: usize) {
        for start in (0..words).step_by(BLOCK) {
            self.out.comment(&format!("Clear words {start} to {}", start + BLOCK - 1));
            if start > 0 {
                self.load_window(block(RSP, WIDE + start));
            }
            self.rows(BLOCK, |writer, at| writer.clearing_row(at(RSP, QUOTIENT), word(RSP, K), RSI));
            self.out.comment("Add that multiple of the rest of the modulus");
            self.rows(words - BLOCK, |writer, at| {
                writer.row_into(
                    at(RSP, WIDE + start + BLOCK),
                    true,
                    at(RSI, BLOCK),
                    &block(RSP, QUOTIENT),
                    BLOCK,
                );
            });
            let upper = block(RSP, WIDE + start + words);
            if start > 0 {
                self.load(RDX, word(RSP, TOP));
                self.op(&[Bt], [reg(RDX), Operand::Immediate(0)]);
            }
            self.add_to_window(upper, start > 0);
            if start + BLOCK < words {
                self.store_window(upper);
                self.store(word(RSP, TOP), RDX);
            }
        }
        self.out.comment("Subtract the modulus if that carried");
        for index in 0..words {
            let held = (index + BLOCK).checked_sub(words).map(|index| WINDOW[index]);
            let difference = held.unwrap_or_else(|| {
                self.load(COUNTER, word(RSP, WIDE + words + index));
                COUNTER
            });
            self.op(&[Mulx], [reg(LEAVING), reg(LOW), word(RSI, index)]);
            self.op(if index == 0 { &[Sub] } else { &[Sbb] }, [reg(difference), reg(LOW)]);
            self.store(word(RDI, index), difference);
        }
    }
}

/// Montgomery's product for one length, which is a multiple of [`BLOCK`].
pub fn product(words: usize, squares: bool) -> Image {
    let mut writer = Writer::new(SAVED, WIDE + 2 * words);
    writer.load(RAX, word(RDX, 0));
    writer.store(word(RSP, K), RAX);
    if squares {
        writer.square(words);
    } else {
        writer.store(word(RSP, MODULUS), RSI);
        writer.load(RSI, reg(RCX));
        writer.multiply(words);
        writer.load(RSI, word(RSP, MODULUS));
    }
    writer.reduce(words);
    writer.finish()
}

fn mul_add() -> Image {
    let mut writer = Writer::new(SAVED, 1);
    writer.load_window(block(RSI, 0));
    writer.store(word(RSP, 0), RSI);
    writer.load(RSI, reg(RDX));
    for index in 0..BLOCK {
        writer.out.comment(&format!("Add a times word {index} of b"));
        writer.row_into(word(RDI, index), true, word(RCX, index), &block(RSI, 0), BLOCK);
    }
    writer.load(RSI, word(RSP, 0));
    writer.store_window(block(RSI, 0));
    writer.finish()
}

fn reduce() -> Image {
    let mut writer = Writer::new(SAVED, 1);
    writer.load(RAX, word(R8, 0));
    writer.store(word(RSP, 0), RAX);
    writer.load_window(block(RDX, 0));
    for index in 0..BLOCK {
        writer.out.comment(&format!("Clear word {index}"));
        writer.clearing_row(word(RDI, index), word(RSP, 0), RCX);
    }
    writer.store_window(block(RSI, 0));
    writer.finish()
}

fn diagonal() -> Image {
    let (mut writer, top) = (Writer::new(SAVED, 0), WINDOW[0]);
    writer.load(RCX, reg(RDX));
    writer.out.comment("Add the product of each word with those above it");
    writer.triangle(block(RDI, 0), true, &block(RCX, 0));
    writer.add_to_window(block(RDI, BLOCK), false);
    writer.store_window(block(RDI, BLOCK));
    writer.out.comment("Double the sum, and add the square of each word");
    writer.load(top, reg(RDX));
    writer.op(&[Add], [reg(top), reg(top)]);
    writer.diagonal((RDI, 0), RCX, BLOCK, 0, Some(word(RSI, 0)));
    writer.store_carries(word(RSI, 0), top);
    writer.finish()
}

/// Subtracts by adding to the complement, as `sbb` would disturb the second chain of carries.
fn scaled(subtracts: bool) -> Image {
    let mut writer = Writer::new(&[ZERO], 0);
    let (a, sum, highs) = (R8, R9, [R10, R11]);
    writer.load(a, reg(RDX));
    writer.load(RDX, word(RCX, 0));
    writer.load(highs[0], word(RSI, 0));
    writer.clear(ZERO);
    let complement = |writer: &mut Writer| subtracts.then(|| writer.op(&[Not], [reg(sum)]));
    for index in 0..BLOCK {
        writer.op(&[Mulx], [reg(highs[(index + 1) % 2]), reg(LOW), word(a, index)]);
        writer.op(&[Adcx], [reg(LOW), reg(highs[index % 2])]);
        writer.load(sum, word(RDI, index));
        complement(&mut writer);
        writer.op(&[Adox], [reg(sum), reg(LOW)]);
        complement(&mut writer);
        writer.store(word(RDI, index), sum);
    }
    writer.store_carries(word(RSI, 0), highs[BLOCK % 2]);
    writer.finish()
}

fn newton() -> Image {
    let mut writer = Writer::new(&[], 0);
    writer.load(RAX, word(RDI, 0));
    writer.op(&[Imul], [reg(RAX), word(RSI, 0)]);
    writer.op(&[Add], [reg(RAX), Operand::Integer(2)]);
    writer.op(&[Imul], [reg(RAX), word(RDI, 0)]);
    writer.store(word(RDI, 0), RAX);
    writer.finish()
}

pub fn on_blocks() -> [Image; 6] {
    [mul_add(), reduce(), diagonal(), scaled(false), scaled(true), newton()]
}
