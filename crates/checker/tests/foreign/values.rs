//! Pointers, parts of registers, and parts of memory.

use limbsmith_checker::foreign::Cause;

use crate::{assemble, assert_proved, assert_refused, assert_unproved, prove};

#[test]
fn pointers_into_one_region_are_compared() {
    for jump in ["jb", "jne"] {
        let bytes = "mov dl, [r8]; mov [r10], dl; inc r8; inc r10; cmp r8, r9";
        assert_proved(&format!(
            "mov r8, rsi; lea r9, [rsi + 8]; lea r10, [rsp - 8]; 1: {bytes}; {jump} 1b; mov rax, [rsp - 8]"
        ));
    }
    assert_proved("lea rdx, [rsi + 100]; sub rdx, rsi; mov rax, [rdx + rsi - 100]");
    assert_proved("mov rdx, rsi; not rdx; lea rdx, [rdx + rsi + 1]; add rax, rdx");
    assert_proved("sub rsi, rdi; mov rax, [rdi + rsi]");
    assert_proved("lea rdx, [rsi - 8]; cmp rdx, rsi; jne 1f; ud2; 1:");
    // The first may have wrapped around, and the order of two buffers is the caller's choice.
    assert_refused(
        "lea rdx, [rsi - 8]; cmp rdx, rsi; jb 1f; nop; 1:",
        Cause::Other,
        "an address, which is public",
    );
    assert_refused("cmp rdi, rsi; je 1f; nop; 1:", Cause::Other, "an address, which is public");
}

#[test]
fn pointers_survive_spills_and_selection() {
    assert_proved("mov [rsp - 8], rsi; mov rdx, [rsp - 8]; mov rax, [rdx]");
    assert_proved(
        "movq xmm0, rdi; movq xmm1, rsi; punpcklqdq xmm0, xmm1; pextrq rdx, xmm0, 1; mov rax, [rdx]",
    );
    assert_proved("stc; cmovc r8, rsi; cmovnc r8, r9; mov rax, [r8]");
    assert_refused("test rax, rax; cmovz rsi, rdi; mov rax, [rsi]", Cause::SecretAddress, "secret");
}

#[test]
fn zero_absorbs_undefined_values() {
    assert_proved("and r8, 0; add rax, r8");
    assert_proved("xor edx, edx; imul rdx, r8; add rax, rdx");
    assert_proved("mov rdx, rax; sub rdx, rax; jz 1f; ud2; 1:");
}

#[test]
fn the_low_part_of_a_register_is_followed() {
    // Each takes the low bit out of `rax`, keeps it in a byte, and puts it back.
    for held in ["nop", "mov rdx, rsi", "mov rdx, rbx", "mov rdx, rax", "mov rdx, -1"] {
        for back in [
            "add dl, 0xff; adc rax, 0",
            "neg dl; adc rax, 0",
            "and edx, 1; add rax, rdx",
            "and edx, 5; add rax, rdx",
            "mov ecx, edx; movzx ecx, cl; add rax, rcx",
            "add edx, 2; sub edx, 2; movzx edx, dl; add rax, rdx",
            "mov [rsp - 8], rdx; movzx edx, byte ptr [rsp - 8]; add rax, rdx",
            "mov dh, dl; mov dl, 0; movzx edx, dh; add rax, rdx",
        ] {
            assert_proved(&format!("{held}; btr rax, 0; setc dl; {back}"));
        }
    }
    assert_proved("mov rcx, rax; mov cl, 2; 1: dec cl; jnz 1b");
    assert_unproved("btr rax, 0; setnc dl; and edx, 1; add rax, rdx");
    assert_refused("btr rax, 0; setc dl; and edx, 0x101; add rax, rdx", Cause::Undefined, "undefined");
    assert_refused("btr rax, 0; setc dl; movzx edx, dx; add rax, rdx", Cause::Undefined, "undefined");
}

#[test]
fn memory_is_read_at_any_width() {
    assert_proved(
        "mov eax, [rsi]; mov edx, [rsi + 4]; mov [rsp - 8], eax; mov [rsp - 4], edx; mov rax, [rsp - 8]",
    );
    assert_proved("mov [rsp - 13], rax; mov rax, [rsp - 13]");
    assert_proved("mov [rsp - 8], rax; movzx edx, word ptr [rsp - 6]; mov [rsp - 6], dx; mov rax, [rsp - 8]");
    assert_unproved("mov [rsp - 8], rax; mov byte ptr [rsp - 6], 0; mov rax, [rsp - 8]");
    assert_refused("mov [rsp - 8], eax; mov rax, [rsp - 8]", Cause::Undefined, "undefined");
    assert_refused(
        "mov [rsp - 8], rax; mov [rsp - 2], r8b; mov rax, [rsp - 8]",
        Cause::Undefined,
        "undefined",
    );
}

#[test]
fn an_output_overwrites_only_the_same_bytes_of_an_input() {
    assert_proved("mov dword ptr [rdi], 0; mov edx, [rsi + 4]; shl rdx, 32; mov eax, eax; add rax, rdx");
    assert_refused("mov byte ptr [rdi + 7], 0; mov rax, [rsi]", Cause::Undefined, "may have overwritten");
    let halves = "mov [rdi], eax; shr rax, 32; mov [rdi + 4], eax; ret";
    prove(&assemble(&format!("mov rax, (1 << 61) - 1; sub rax, [rsi]; {halves}")));
}

#[test]
fn only_constants_are_divided() {
    let divide = |divisor| format!("mov r8, rax; mov eax, 17; xor edx, edx; mov rcx, {divisor}; div rcx");
    assert_proved(&format!("{}; lea rax, [r8 + rdx - 2]", divide("5")));
    assert_refused(&divide("0"), Cause::Fault, "zero");
    assert_refused(&divide("r8"), Cause::SecretOperand, "secret");
    assert_refused("mov eax, 1; mov edx, 5; div rdx", Cause::Fault, "faults");
}

#[test]
fn a_primitive_is_an_unknown() {
    let times_one = "mov ecx, 1; movq xmm1, rcx; movq xmm0, rax; pclmulqdq xmm0, xmm1, 0";
    assert_proved(times_one);
    assert_unproved(&format!("{times_one}; movq rax, xmm0"));
}
