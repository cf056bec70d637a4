//! Runs machine code on this process's memory, by the statements that the Lean model gives each instruction.
//!
//! Lean decodes each instruction once, and nothing here knows what any of them does. Its integers are unbounded, so a
//! value that does not fit in 128 bits is a panic.

use std::arch::x86_64::*;
use std::collections::HashMap;

use dashu_int::{IBig, UBig};
use limbsmith_checker::model::meaning::{self, Expr, PC, Primitive, Statement};

/// More than the model has, with its scratch.
const PLACES: usize = 1024;
const LONGEST_INSTRUCTION: usize = 15;
const RET: u8 = 0xc3;

/// The integer at each place.
pub type Values = [i128; PLACES];

type Value = Box<dyn Fn(&Values) -> i128 + Send>;
type Effect = Box<dyn Fn(&mut Values) + Send>;

/// The effects of the instructions that have run, by their addresses.
#[derive(Default)]
pub struct Machine(HashMap<i128, Vec<Effect>>);

impl Machine {
    /// Runs up to the first `ret`, and that too. No kernel makes a call.
    ///
    /// # Safety
    ///
    /// It must be as safe for a processor to run that code from this state.
    pub unsafe fn finish_call(&mut self, values: &mut Values) {
        loop {
            // SAFETY: code can be read, and more of it follows any kernel.
            let code = unsafe { &*(values[PC] as *const [u8; LONGEST_INSTRUCTION]) };
            let effects = self.0.entry(values[PC]).or_insert_with(|| {
                let statements = meaning::of(code).unwrap_or_else(|| panic!("{code:02x?} is not modelled"));
                statements.into_iter().map(effect).collect()
            });
            for effect in effects {
                effect(values);
            }
            if code[0] == RET {
                return;
            }
        }
    }
}

fn effect(statement: Statement) -> Effect {
    match statement {
        Statement::Set(place, new) => {
            let new = value(new);
            Box::new(move |values| values[place] = new(values))
        }
        Statement::Forget(place) => Box::new(move |values| values[place] = 1),
        Statement::Load(place, len, address) => {
            let address = value(address);
            Box::new(move |values| {
                let mut bytes = [0; 16];
                // SAFETY: the caller of `finish_call` vouches for the code.
                unsafe { bytes[..len].as_mut_ptr().copy_from(address(values) as *const u8, len) };
                values[place] = i128::from_le_bytes(bytes);
            })
        }
        Statement::Store(len, address, new) => {
            let (address, new) = (value(address), value(new));
            // SAFETY: as above.
            Box::new(move |values| unsafe {
                (address(values) as *mut u8).copy_from(new(values).to_le_bytes()[..len].as_ptr(), len);
            })
        }
        Statement::Require(zero) => {
            let zero = value(zero);
            Box::new(move |values| assert_eq!(zero(values), 0, "a fault before {:#x}", values[PC]))
        }
        Statement::Divide => panic!("a kernel divides"),
    }
}

fn value(expr: Expr) -> Value {
    const TOO_LARGE: &str = "a value needs more than 128 bits";
    match expr {
        Expr::Const(constant) => {
            let constant = constant.try_into().expect(TOO_LARGE);
            Box::new(move |_| constant)
        }
        Expr::Var(place) => Box::new(move |values| values[place]),
        Expr::Add(pair) => binary(*pair, |a, b| a.checked_add(b).expect(TOO_LARGE)),
        Expr::Sub(pair) => binary(*pair, |a, b| a.checked_sub(b).expect(TOO_LARGE)),
        Expr::Mul(pair) => binary(*pair, |a, b| a.checked_mul(b).expect(TOO_LARGE)),
        Expr::Div(a, divisor) => {
            let bits = divisor_of(divisor).trailing_zeros();
            let Expr::Mul(pair) = *a else { return unary(*a, move |a| a >> bits) };
            // The product of two words may not fit, though its top does.
            binary(*pair, move |a, b| match a.checked_mul(b) {
                Some(product) => product >> bits,
                None => ((IBig::from(a) * b) >> bits as usize).try_into().expect(TOO_LARGE),
            })
        }
        Expr::Mod(a, divisor) => {
            let mask = divisor_of(divisor) - 1;
            unary(*a, move |a| a & mask)
        }
        Expr::And(pair) => binary(*pair, |a, b| (a as u64 & b as u64).into()),
        Expr::Apply(primitive, pair) => {
            // SAFETY: `Path::take` has seen that the processor has AES-NI and PCLMULQDQ.
            binary(*pair, move |a, b| unsafe { apply(primitive, a as i64, b as i64) }.into())
        }
    }
}

fn divisor_of(divisor: UBig) -> i128 {
    divisor.try_into().ok().filter(|it: &i128| it.count_ones() == 1).expect("a divisor is a power of two")
}

fn unary(a: Expr, operation: impl Fn(i128) -> i128 + Send + 'static) -> Value {
    if let Expr::Var(place) = a {
        return Box::new(move |values| operation(values[place]));
    }
    let a = value(a);
    Box::new(move |values| operation(a(values)))
}

fn binary(pair: [Expr; 2], operation: impl Fn(i128, i128) -> i128 + Send + 'static) -> Value {
    let [a, b] = pair.map(value);
    Box::new(move |values| operation(a(values), b(values)))
}

/// The processor computes these on one block. The checker's tests compare it with Lean on them.
#[target_feature(enable = "aes,pclmulqdq,sse4.1")]
fn apply(primitive: Primitive, a: i64, b: i64) -> u64 {
    let (block, zero) = (_mm_set_epi64x(b, a), _mm_setzero_si128());
    let (result, is_high) = match primitive {
        Primitive::Round(is_high) => (_mm_aesenc_si128(block, zero), is_high),
        Primitive::LastRound(is_high) => (_mm_aesenclast_si128(block, zero), is_high),
        Primitive::Carryless(is_high) => (_mm_clmulepi64_si128::<0x10>(block, block), is_high),
        // The last round leaves the first byte in its place.
        Primitive::Sbox => return apply(Primitive::LastRound(false), a, b) & 0xff,
        Primitive::Inverse => panic!("a kernel decrypts"),
    };
    (if is_high { _mm_extract_epi64::<1>(result) } else { _mm_cvtsi128_si64(result) }) as u64
}
