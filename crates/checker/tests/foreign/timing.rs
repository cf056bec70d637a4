//! The check for constant time.

use limbsmith_checker::foreign::{Cause, Obstacle, Theorem, constant_time};
use limbsmith_ir::foreign::Passed;

use crate::assemble;

/// The output is in `rdi`, the input in `rsi`, a secret in `rdx`, and 1,000 in `rcx`.
const PARAMS: &[Passed] =
    &[Passed::Output(1 << 30), Passed::Input(1 << 30), Passed::Secret, Passed::Integer(1000)];

fn check(text: &str) -> Result<(Theorem, usize), Obstacle> {
    constant_time(PARAMS, &assemble(&format!("{text}; ret")), &[])
}

#[track_caller]
fn assert_stops(text: &str, cause: Cause, at: usize) {
    let object = assemble(&format!("{text}; ret"));
    let obstacle = constant_time(PARAMS, &object, &[]).unwrap_err();
    assert_eq!((obstacle.cause, obstacle.at), (cause, Some(object.entry + at)), "{obstacle}");
}

#[test]
fn loops_and_calls_are_counted() {
    let body = "mov rax, [rsi + 8 * rcx]; xor rax, rdx; cmovs rax, rdx; mov [rdi + 8 * rcx], rax; ret";
    let (theorem, instructions) = check(&format!("jmp 2f; 1: {body}; 2: call 1b; dec rcx; jnz 2b")).unwrap();
    assert_eq!((theorem.needs().stack_bytes, instructions), (8, 2 + 8 * 1000));
    assert!(theorem.statement().iter().any(|(_, line)| line.contains("8 bytes of stack")));
}

#[test]
fn public_values_may_steer() {
    check("mov eax, 12345; xor edx, edx; div rcx; mov al, [rsi + rdx]").unwrap();
    check("mov [rdi], rcx; mov rax, [rdi]; 1: dec rax; jnz 1b").unwrap();
    check("mov dl, 3; 1: dec dl; jnz 1b").unwrap();
    check("mov al, dl; rep stosb").unwrap();
    check("push rbp; mov rbp, rsp; and rsp, -64; push rdx; push rdx; movaps xmm0, [rsp]; leave").unwrap();
}

#[test]
fn comparisons_of_addresses_are_followed_both_ways() {
    let far_apart = "mov rax, rdi; sub rax, rsi; cmp rax, 32";
    let through_a_byte = "cmp rdi, rsi; seta al; test al, al";
    for compare in ["cmp rdi, rsi", "test rdi, rdi", far_apart, through_a_byte] {
        for jump in ["je", "jne", "ja", "jbe"] {
            let guarded = |then| check(&format!("1: {compare}; {jump} 2f; {then}; 2: dec rcx; jnz 1b"));
            assert_eq!(guarded("mov [rsp - 40], rdx").unwrap().0.needs().stack_bytes, 40);
            assert_eq!(guarded("mov al, [rdx]").unwrap_err().cause, Cause::SecretAddress);
        }
    }
}

#[test]
fn further_arguments_are_on_the_stack() {
    let mut params = vec![Passed::Integer(0); 6];
    params.extend([Passed::Input(4), Passed::Integer(3), Passed::Secret]);
    let index_by = |slot| {
        let text = format!("mov rax, [rsp + 8]; mov rdx, [rsp + {slot}]; mov al, [rax + rdx]; ret");
        constant_time(&params, &assemble(&text), &[]).map(drop).map_err(|obstacle| obstacle.cause)
    };
    assert_eq!([16, 24, 32].map(index_by), [Ok(()), Err(Cause::SecretAddress), Err(Cause::Fault)]);
}

#[test]
fn leaks_are_named() {
    assert_stops("cmp byte ptr [rsi + 1000000], 0; jne 1f; nop; 1:", Cause::SecretBranch, 7);
    assert_stops("cmp byte ptr [rdi], 0; jne 1f; nop; 1:", Cause::SecretBranch, 3);
    assert_stops("test edx, edx; jne 1f; 1:", Cause::SecretBranch, 2);
    assert_stops("test edx, edx; setz al; test al, al; jne 1f; nop; 1:", Cause::SecretBranch, 7);
    assert_stops("jmp rdx", Cause::SecretBranch, 0);
    assert_stops("movzx eax, dl; mov al, [rsi + rax]", Cause::SecretAddress, 3);
    assert_stops("movaps xmm0, [rsi + rdx]", Cause::SecretAddress, 0);
    assert_stops("mov rax, rdx; xor edx, edx; div rcx", Cause::SecretOperand, 5);
    assert_stops("popcnt rax, rdx", Cause::SecretOperand, 0);
}

#[test]
fn what_is_only_unknown_is_no_leak() {
    assert_stops("test r8, r8; jne 1f; nop; 1:", Cause::Other, 3);
    assert_stops("test dil, 15; jne 1f; nop; 1:", Cause::Other, 4);
    assert_stops("mov rax, [rsp - 8]; mov al, [rax]", Cause::Other, 5);
    assert_stops("cpuid", Cause::Unmodelled, 0);
    assert_stops("mov [rsi], al", Cause::Fault, 0);
    assert_stops("mov al, [rsi + (1 << 30)]", Cause::Fault, 0);
}

#[test]
fn a_primitive_keeps_a_secret_secret() {
    for step in [
        "aesenc xmm0, xmm1",
        "pclmulqdq xmm0, xmm1, 0",
        "aeskeygenassist xmm0, xmm0, 1",
        "sha256msg1 xmm0, xmm1",
    ] {
        let index_by = |source| {
            let start = format!("movq xmm0, {source}; pshufd xmm0, xmm0, 0; movq xmm1, rcx");
            let text = format!("{start}; {step}; pextrb eax, xmm0, 0; mov al, [rsi + rax]");
            check(&text).map(drop).map_err(|obstacle| obstacle.cause)
        };
        assert_eq!(["rcx", "rdx"].map(index_by), [Ok(()), Err(Cause::SecretAddress)], "{step}");
    }
}
