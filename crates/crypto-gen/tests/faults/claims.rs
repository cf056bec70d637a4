//! Code is refused for any claim but its own, and source code is refused once it is changed.

use limbsmith_crypto_gen::Draft;
use limbsmith_ir::crypto::Code;
use limbsmith_ir::kernel::{Logic, Op};
use limbsmith_ir::lanes::{self, Binary};

/// The kernels of a function such as `sha256/avx2/compress`, from the largest.
fn kernels(name: &str) -> Vec<Draft> {
    let (path, function) = name.rsplit_once('/').unwrap();
    crate::drafts(path).into_iter().filter(|draft| draft.function == function).collect()
}

fn smallest(name: &str) -> Draft {
    kernels(name).pop().unwrap_or_else(|| panic!("there is no function {name}"))
}

fn refusal(claim: &Draft, code: &Code) -> String {
    claim.prove(code.clone()).err().unwrap_or_else(|| panic!("{:?} accepts wrong code", claim.task))
}

/// The buffers of each claim are large enough for the code, so it is refused for what it computes.
#[test]
fn code_is_refused_for_another_task() {
    for (code, claim) in [
        ("sha256/sha_ni/compress", "blake2s/sse/compress"),
        ("blake2s/sse/compress", "chacha20/sse/xor"),
        ("sha512/avx2/compress", "blake2b/avx2/compress"),
        ("sha256/avx2/compress", "sha512/avx2/compress"),
        ("aes128/aesni/ctr", "aes256/aesni/ctr"),
        ("ghash/aesni/update", "gcm128/aesni/seal"),
        ("gcm128/aesni/seal", "gcm128/aesni/open"),
        ("gcm128/aesni/open", "gcm128/aesni/seal"),
        ("poly1305/x86_64/last", "poly1305/x86_64/blocks"),
    ] {
        let why = refusal(&smallest(claim), &smallest(code).code);
        assert!(!why.contains("may not"), "{code} as {claim}: {why}");
    }
}

#[test]
fn code_is_refused_for_another_number_of_blocks() {
    for name in ["chacha20/sse/xor", "aes128/aesni/ctr", "ghash/aesni/update", "gcm128/aesni/seal"] {
        let kernels = kernels(name);
        let [.., more, one] = &kernels[..] else { panic!("{name} has one kernel") };
        assert!(!refusal(more, &one.code).contains("may not"), "{name}");
        assert!(refusal(one, &more.code).contains("may not"), "{name}");
    }
}

/// Turns the last exclusive or into an and. Returns whether there was one.
fn spoil(body: &mut [Op]) -> bool {
    body.iter_mut().rev().any(|op| match op {
        Op::Logic { op: op @ Logic::Xor, .. } => {
            *op = Logic::And;
            true
        }
        Op::Repeat { body, .. } => spoil(body),
        _ => false,
    })
}

#[test]
fn a_wrong_portable_kernel_is_refused() {
    for name in [
        "chacha20/portable/xor",
        "sha256/portable/compress",
        "blake2b/portable/compress",
        "aes128/portable/ctr",
        "ghash/portable/update",
    ] {
        let draft = smallest(name);
        draft.prove(draft.code.clone()).unwrap();
        let Code::Portable(mut kernel) = draft.code.clone() else { panic!("{name} is not portable") };
        assert!(spoil(&mut kernel.body), "{name}");
        refusal(&draft, &Code::Portable(kernel));
    }
}

#[test]
fn a_wrong_neon_kernel_is_refused() {
    for name in ["chacha20/neon/xor", "poly1305/neon/update"] {
        let draft = smallest(name);
        draft.prove(draft.code.clone()).unwrap();
        let Code::Neon(mut kernel) = draft.code.clone() else { panic!("{name} is not for NEON") };
        let sum = kernel.steps.iter_mut().find_map(|op| match op {
            lanes::Op::Binary(op @ Binary::Add(_), ..) => Some(op),
            _ => None,
        });
        *sum.unwrap() = Binary::Xor;
        refusal(&draft, &Code::Neon(kernel));
    }
}

#[test]
fn a_refusal_names_the_output_and_the_first_step_that_differs() {
    let draft = smallest("chacha20/neon/xor");
    let Code::Neon(mut kernel) = draft.code.clone() else { panic!("it is not for NEON") };
    let mut by_seven = kernel.steps.iter_mut().filter_map(|op| match op {
        lanes::Op::Rotate { count: count @ (7 | 25), .. } => Some(count),
        _ => None,
    });
    // A round has one of these. This one ends the third double round.
    *by_seven.nth(5).unwrap() += 1;
    let why = refusal(&draft, &Code::Neon(kernel));
    println!("{why}");
    assert!(
        why.starts_with("cell 0 of argument 2 is not as specified: in block 0, double round 3,"),
        "{why}"
    );
}
