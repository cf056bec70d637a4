//! Runs a mutant on the processor and tells whether it does its kernel's job, without using the checker.
//!
//! It runs in a scene of calls that make its keys and tables and use what it writes. So it is never called outside its
//! contract, and it may keep a number in another form than the original does.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;
use limbsmith_checker::crypto::signature;
use limbsmith_crypto_gen::Draft;
use limbsmith_ir::Image;
use limbsmith_ir::crypto::Code;
use limbsmith_ir::kernel::Access;
use limbsmith_measure::Executable;

use crate::sandbox::{call, holds_in_child, steps};

/// The arena starts with the callee's stack, and then the arguments that are passed on it. These count bytes.
const STACK_TOP: usize = 1 << 14;
const FIRST_BUFFER: usize = STACK_TOP + 256;
/// The room for a buffer that several calls share.
const SHARED: usize = 1 << 13;
const GAP: usize = 72;

const TRIALS: usize = 60;
const TRACED: usize = 6;

pub fn image(draft: &Draft) -> &Image {
    let Code::Machine(image) = &draft.code else { panic!("{} is not machine code", draft.function) };
    image
}

struct Call {
    code: Executable,
    stack_bytes: usize,
    buffers: Vec<(Range<usize>, Access)>,
}

/// Calls of kernels, one after another.
pub struct Scene {
    calls: Vec<Call>,
    /// The bytes that must come out the same.
    results: Vec<Range<usize>>,
    len: usize,
}

impl Scene {
    /// Buffers of one name are the same, but for messages. GCM's key is the round keys and then the table.
    pub fn new(drafts: &[&Draft]) -> Self {
        let mut scene = Self { calls: vec![], results: vec![], len: FIRST_BUFFER };
        let (mut shared, mut round_keys) = (HashMap::new(), 0);
        for draft in drafts {
            let (family, mut buffers) = (draft.task.family, vec![]);
            for buffer in signature(&draft.task, draft.blocks).unwrap().buffers {
                let len = buffer.width * buffer.count;
                let (name, offset, is_result) = match (family, buffer.name.as_str()) {
                    ("aes", "round_keys") | ("gcm", "key") => (Some("keys"), 0, true),
                    ("ghash", "table") => (Some("keys"), round_keys, false),
                    ("poly1305", name @ ("state" | "key" | "table" | "lanes")) => (Some(name), 0, false),
                    (_, name @ ("state" | "counter")) => (Some(name), 0, true),
                    _ => (None, 0, true),
                };
                if buffer.name == "round_keys" {
                    round_keys = len;
                }
                // No buffer is aligned to more than its cells.
                let mut allocate = |len| {
                    let start = scene.len.next_multiple_of(16) + buffer.width;
                    scene.len = start + len + GAP;
                    start
                };
                let start = offset
                    + match name {
                        Some(name) => *shared.entry(name.to_owned()).or_insert_with(|| allocate(SHARED)),
                        None => allocate(len),
                    };
                assert!(name.is_none() || offset + len <= SHARED);
                buffers.push((start..start + len, buffer.access));
                if is_result && buffer.access != Access::In {
                    scene.results.push(start..start + len);
                }
            }
            let Image { bytes, stack_bytes, .. } = image(draft);
            let (code, stack_bytes) = (Executable::new(bytes).unwrap(), *stack_bytes as usize);
            scene.calls.push(Call { code, stack_bytes, buffers });
        }
        scene
    }

    /// Whether the scene ends the same with `mutant` in place of one call. It must also keep its registers, change no
    /// other memory, and run equally many instructions on the first few trials.
    pub fn behaves(&self, index: usize, mutant: &Image) -> bool {
        let mutant = Executable::new(&mutant.bytes).unwrap();
        holds_in_child(|| {
            let (mut rng, mut length) = (Rng::with_seed(1), None);
            (0..TRIALS).all(|trial| {
                // Long runs of ones and of zeros make carries.
                let wild = [1.0, 1.0, 0.5, 0.1][trial % 4];
                let word = |_| if rng.f64() < wild { rng.u64(..) } else { [0, !0, !0][rng.usize(..3)] };
                let words = Vec::from_iter((0..2 * self.len.div_ceil(16)).map(word));
                let start = Vec::from_iter(
                    words.chunks(2).map(|pair| u128::from(pair[0]) << 64 | u128::from(pair[1])),
                );
                let (mut expected, mut got) = (start.clone(), start);
                let (expected, got) = (bytes(&mut expected), bytes(&mut got));
                let runs = self.calls.iter().enumerate().all(|(at, call)| {
                    let (code, traced) =
                        if at == index { (&mutant, trial < TRACED) } else { (&call.code, false) };
                    call.runs(&call.code, expected, false) && call.runs(code, got, traced)
                });
                let steps = steps();
                runs && self.results.iter().all(|result| expected[result.clone()] == got[result.clone()])
                    && (trial >= TRACED || steps > 0 && *length.get_or_insert(steps) == steps)
            })
        })
    }
}

/// An arena's bytes, which are aligned as the stack must be.
fn bytes(arena: &mut [u128]) -> &mut [u8] {
    // SAFETY: any bytes are an integer, and any integer is bytes.
    unsafe { arena.align_to_mut().1 }
}

impl Call {
    /// Whether `code` returns, keeps its registers, and writes only its frame and its outputs.
    fn runs(&self, code: &Executable, arena: &mut [u8], traced: bool) -> bool {
        let (base, mut args) = (arena.as_mut_ptr(), [0x0bad_0bad_0bad_0bad; 6]);
        for (index, (buffer, _)) in self.buffers.iter().enumerate() {
            let address = base.wrapping_add(buffer.start) as u64;
            match index.checked_sub(args.len()) {
                None => args[index] = address,
                Some(slot) => arena[STACK_TOP + 8 * slot..][..8].copy_from_slice(&address.to_le_bytes()),
            }
        }
        let mut allowed = arena.to_vec();
        let stack = arena.as_mut_ptr().wrapping_add(STACK_TOP).cast();
        // SAFETY: this is a child process that exists only to run the code.
        let returned = unsafe { call(code.entry(), args, stack, traced) }.is_some();
        let outputs = self.buffers.iter().filter(|(_, access)| *access != Access::In);
        let frame = STACK_TOP - 8 - self.stack_bytes..STACK_TOP;
        for written in outputs.map(|(buffer, _)| buffer.clone()).chain([frame]) {
            allowed[written.clone()].copy_from_slice(&arena[written]);
        }
        returned && *arena == allowed
    }
}
