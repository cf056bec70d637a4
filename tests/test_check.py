"""`limbsmith check` on small functions: claims, aliasing, counterexamples, constant time, and use in CI."""

import json
import re
import shlex

import pytest

from support import COMPILERS, LIMBSMITH, ROOT, attempt, needs_x86_64, run

pytestmark = needs_x86_64

EXAMPLE = ROOT / "examples/add25519.s"
ANY_25519 = ["--prime", "2^255 - 19", "--op", "add", "--inputs", "any", "--output", "any"]
M61 = 2**61 - 1
WORD = 2**64

FUNCTIONS = f"""
        .intel_syntax noprefix
        .text
        .macro reduce modulus
        mov r8, rax
        sub r8, \\modulus
        cmovae rax, r8
        .endm
add_unreduced:
        mov rax, [rsi]
        add rax, [rdx]
        mov [rdi], rax
        ret
add_backwards:  # b, 7, a, out
        mov rax, [rdi]
        add rax, [rdx]
        lea r9, [rsi - 7]
        add rax, r9
        reduce [rip + prime]
        mov [rcx], rax
        ret
add_in_place:
        mov rax, [rdi]
        add rax, [rsi]
        reduce [rip + prime]
        mov [rdi], rax
        ret
add_through_out:  # spoils b if that is out
        mov rax, [rsi]
        mov [rdi], rax
        mov rax, [rdx]
        add rax, [rdi]
        reduce [rip + prime]
        mov [rdi], rax
        ret
subtract:
        xor r8d, r8d
        mov rax, [rsi]
        sub rax, [rdx]
        cmovb r8, [rip + prime]
        add rax, r8
        mov [rdi], rax
        ret
montgomery:  # out, a, b, modulus, n0
        mov rax, [rsi]
        mul qword ptr [rdx]
        mov r9, rax
        mov r10, rdx
        imul rax, r8
        mul qword ptr [rcx]
        add rax, r9
        adc rdx, r10
        mov rax, rdx
        reduce [rcx]
        mov [rdi], rax
        ret
add_two_limbs:
        mov rax, [rsi]
        add rax, [rdx]
        mov [rdi], rax
        mov rax, [rsi + 8]
        add rax, [rdx + 8]
        mov [rdi + 8], rax
        ret
add_with_branch:
        mov rax, [rsi]
        add rax, [rdx]
        cmp rax, [rip + prime]
        jb 1f
        sub rax, [rip + prime]
1:      mov [rdi], rax
        ret
add_spoiling_rbx:
        mov rbx, [rsi]
        add rbx, [rdx]
        mov [rdi], rbx
        ret
add_and_overrun:
        mov rax, [rsi]
        add rax, [rdx]
        mov [rdi], rax
        mov [rdi + 8], rax
        ret
add_with_cpuid:
        nop
        cpuid
        ret
add_and_prefetch:
        prefetcht0 [rsi + 64]
        jmp add_unreduced
add_elsewhere:
        jmp other_library_add
spin:
        dec rdi
        jnz spin
        ret
        .section .rodata
        .balign 8
prime:  .quad {M61}
"""

TIMING = """
#include <stddef.h>
#include <stdint.h>
int compare_early(const uint8_t *a, const uint8_t *b, size_t n) {
    for (size_t i = 0; i < n; i++) if (a[i] != b[i]) return 1;
    return 0;
}
int compare_all(const uint8_t *a, const uint8_t *b, size_t n) {
    unsigned differences = 0;
    for (size_t i = 0; i < n; i++) differences |= a[i] ^ b[i];
    return (differences + 255) >> 8;
}
static const uint32_t table[16] = {9, 4, 10, 11, 13, 1, 8, 5, 6, 2, 0, 3, 12, 14, 15, 7};
uint32_t look_up(size_t index) { return table[index & 15]; }
uint64_t divide(uint64_t a, uint64_t b) { return a / b; }
__attribute__((noinline)) static uint64_t mix(uint64_t x, unsigned round) {
    return x * 0x9e3779b97f4a7c15 + table[round & 15];
}
void rounds(uint64_t *out, uint64_t x, unsigned count) {
    while (count--) x = mix(x, count);
    *out = x;
}
"""


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    (folder / "m61.s").write_text(FUNCTIONS)
    run("cc", "-c", folder / "m61.s", "-o", folder / "m61.o")
    return folder / "m61.o"


@pytest.fixture(scope="module", params=COMPILERS)
def timing(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("timing")
    (folder / "timing.c").write_text(TIMING)
    run(request.param, "-O2", "-fPIC", "-c", folder / "timing.c", "-o", folder / "timing.o")
    return folder / "timing.o"


def check(file, symbol, *options):
    """The JSON of a check, whose verdict must agree with its exit status."""
    done = attempt(LIMBSMITH, "check", file, "--symbol", symbol, *options, "--json")
    assert done.returncode in (0, 1, 3), done.stderr
    report = json.loads(done.stdout)
    assert report["verdict"] == {0: "proved", 1: "refuted", 3: "unknown"}[done.returncode]
    assert done.stderr == (f"error: {symbol}: {report['reason']}\n" if done.returncode else "")
    return report


def check_m61(file, symbol, options):
    return check(file, symbol, "--prime", "2^61 - 1", *shlex.split(options))


def number(limbs):
    return sum(int(limb, 16) * WORD**i for i, limb in enumerate(limbs))


@pytest.mark.parametrize(
    ("symbol", "options", "claim"),
    [
        ("add_unreduced", "--op add --output any", "out = a + b (mod p), congruent, and may be p or more"),
        ("add_backwards", "--op add --args b,7,a,out", "out = a + b (mod p), fully reduced"),
        ("add_in_place", "--op add --args out=a,b", "out = a + b (mod p), fully reduced"),
        ("subtract", "--op sub", "out = a - b (mod p), fully reduced"),
        (
            "montgomery",
            "--op mul --repr montgomery --args out,a,b,modulus,n0",
            "out = a * b / 2^64 (mod p), fully reduced",
        ),
        (
            "add_two_limbs",
            "--op add --repr unsaturated --limbs 2 --inputs 2^40 --output 2^41,2^41",
            "out = a + b (mod p), congruent, and may be p or more",
        ),
    ],
)
def test_a_true_claim_is_proved_and_stated(functions, symbol, options, claim):
    report = check_m61(functions, symbol, options)
    assert (report["verdict"], report["statement"]["claim"]) == ("proved", claim)


@pytest.mark.parametrize(
    ("symbol", "options", "fault"),
    [
        ("add_backwards", "--op add --args b,8,a,out", "value"),
        (
            "add_two_limbs",
            "--op add --repr unsaturated --limbs 2 --inputs 2^40 --output 2^41,2^41-1",
            "bound",
        ),
        ("add_unreduced", "--op add --inputs any --output any", "value"),
        ("add_spoiling_rbx", "--op add --output any", "convention"),
        ("add_and_overrun", "--op add --output any", "fault"),
    ],
)
def test_a_false_claim_has_a_counterexample(functions, symbol, options, fault):
    assert check_m61(functions, symbol, options)["counterexample"]["fault"] == fault


@pytest.mark.parametrize(
    ("symbol", "options", "instead"),
    [
        ("add_unreduced", "--op add", "--output any"),
        ("montgomery", "--op mul --args out,a,b,modulus,n0", "--repr montgomery"),
        ("subtract", "--op sub --args out,b,a", "--args out,a,b"),
        ("subtract", "--op sub --inputs any", "--inputs reduced"),
        ("subtract", "--op add", None),
    ],
)
def test_a_neighbouring_claim_is_named(functions, symbol, options, instead):
    report = check_m61(functions, symbol, options)
    assert (report["verdict"], report.get("neighbour", {}).get("options")) == ("refuted", instead)


def test_code_that_is_not_safe_in_place_is_proved_for_separate_buffers(functions):
    report = check_m61(functions, "add_through_out", "--op add")
    assert report["in_place"] == {"a": "proved", "b": "refuted"}
    assert report["statement"]["aliasing"] == "out may be a; out must not overlap b; no partial overlap"
    assert check_m61(functions, "subtract", "--op sub")["in_place"] == {"a": "proved", "b": "proved"}


def test_a_rare_fault_is_shown_with_its_limbs_and_its_instruction():
    assert check(EXAMPLE, "fe_add", *ANY_25519)["verdict"] == "proved"
    found = check(EXAMPLE, "fe_add_short", *ANY_25519)["counterexample"]
    total = number(found["inputs"]["a"]) + number(found["inputs"]["b"])
    assert total + 38 >= 2**257
    assert number(found["expected"]) == total % (2**255 - 19)
    assert number(found["actual"]) == (total + 38) % 2**256
    assert re.fullmatch(r"adc r11, ?(0x)?0", found["lost_carry"]["text"])


def test_right_results_do_not_excuse_a_leak(functions):
    report = check_m61(functions, "add_with_branch", "--op add")
    assert (report["verdict"], report["leak"], report["instruction"]["text"][:2]) == (
        "refuted",
        "branch",
        "jb",
    )


def test_a_fault_that_only_the_model_has_refutes_nothing(functions):
    assert check_m61(functions, "add_and_prefetch", "--op add --output any")["verdict"] == "unknown"


def test_what_is_outside_the_model_or_the_file_is_named(functions):
    report = check_m61(functions, "add_with_cpuid", "--op add")
    assert (report["verdict"], report["instruction"]["text"], report["instruction"]["offset"]) == (
        "unknown",
        "cpuid",
        1,
    )
    assert report["instruction"]["address"] in report["reason"]
    report = check_m61(functions, "add_elsewhere", "--op add")
    assert report["verdict"] == "unknown"
    assert "other_library_add" in report["reason"]


@pytest.mark.parametrize(
    ("symbol", "arguments", "leak", "instruction"),
    [
        ("compare_all", "in:100,in:100,100", None, None),
        ("rounds", "out:8,secret,1000", None, None),
        ("look_up", "5", None, None),
        ("divide", "100,7", None, None),
        ("compare_early", "in:32,in:32,32", "branch", "j"),
        ("rounds", "out:8,secret,secret", "branch", "j"),
        ("look_up", "secret", "address", "mov"),
        ("divide", "secret,7", "operand|branch", "div|j"),  # Clang first asks whether 32 bits will do.
    ],
)
def test_constant_time(timing, symbol, arguments, leak, instruction):
    report = check(timing, symbol, "--constant-time", "--args", arguments)
    assert report["verdict"] == ("refuted" if leak else "proved")
    if leak:
        assert re.fullmatch(leak, report["leak"])
        assert re.match(instruction, report["instruction"]["text"])


def test_a_buffer_that_is_too_short_is_no_leak_and_no_proof(timing):
    assert (
        check(timing, "compare_all", "--constant-time", "--args", "in:99,in:100,100")["verdict"] == "unknown"
    )


def test_the_time_can_run_out(functions):
    report = check(functions, "spin", "--constant-time", "--args", "2^60", "--timeout", "200ms")
    assert (report["verdict"], report["timed_out"]) == ("unknown", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--op add", "no prime is given"),
        ("--prime 7", "no operation is given"),
        ("--prime 9 --op add", "composite"),
        ("--prime 7 --op add --args out,a", "the arguments lack `b`"),
        ("--prime 7 --op neg --args out,a,b", "`neg` has no operand `b`"),
        ("--prime 7 --op add --args out,a,a,b", "`a` more than once"),
        ("--prime 7 --op add --args out,a,b,modulos", "did you mean `modulus`?"),
        ("--prime 7 --op add --args out,a,b,2^64", "does not fit in 64 bits"),
        ("--prime 7 --op add --args out,a,b,1,2,3,4", "the limit is 6"),
        ("--prime p256 --op add --limbs 3", "cannot hold 256 bits"),
        ("--prime p256 --op add --limbs 0", "out of range"),
        ("--prime p256 --op add --repr unsaturated", "number of unsaturated limbs is not given"),
        ("--prime p256 --op add --repr saturated --radix 52", "saturated limbs fill their words"),
        ("--prime p256 --op add --radix 2^52", "not a number of bits"),
        ("--prime p256 --op add --limbs 4 --inputs 1,2", "2 bounds for 4 limbs"),
        ("--prime p256 --op add --output 2^64", "does not fit in a limb's word"),
        ("--prime p256 --op add --output reduce", "unknown bound `reduce`"),
        ("--prime p256 --op add --timeout 0", "positive time"),
        ("--constant-time", "the arguments are not given"),
        ("--constant-time --args out", "did you mean `out:BYTES`?"),
        ("--constant-time --args in:-1", "not the size of a buffer"),
        ("--constant-time --args in:1 --op add", "`op` does not go with `constant-time`"),
    ],
)
def test_a_bad_claim_is_refused(functions, options, message):
    done = attempt(LIMBSMITH, "check", functions, "--symbol", "subtract", *shlex.split(options))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


# Every release must read this file. Add to it; never edit it.
PROJECT = """\
version = 1

[[check]]
file = "build/m61.o"
symbol = "montgomery"
prime = "2^61 - 1"
op = "mul"
repr = "montgomery"
args = "out,a,b,modulus,n0"

[[check]]
file = "build/m61.o"
symbol = "add_two_limbs"
prime = 0x1fffffffffffffff
op = "add"
repr = "unsaturated"
limbs = 2
radix = 30.5
word = 64
inputs = "2^40"
output = ["2^41", 0x20000000000]

[[check]]
file = "build/m61.o"
symbol = "spin"
constant-time = true
args = [10]
"""


def check_project(folder, functions, text, *options):
    (folder / "build").mkdir(exist_ok=True)
    (folder / "build/m61.o").write_bytes(functions.read_bytes())
    (folder / "limbsmith.toml").write_text(text)
    return attempt(LIMBSMITH, "check", *options, cwd=folder / "build")


@pytest.mark.parametrize(
    ("more", "status", "verdict"),
    [([], 0, "proved"), (["add_with_cpuid"], 3, "unknown"), (["subtract", "add_with_cpuid"], 1, "refuted")],
)
def test_the_worst_check_of_a_project_sets_the_status(tmp_path, functions, more, status, verdict):
    table = '[[check]]\nfile = "build/m61.o"\nsymbol = "{}"\nprime = "2^61 - 1"\nop = "add"\n'
    done = check_project(tmp_path, functions, PROJECT + "".join(map(table.format, more)), "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"]) == (status, verdict)
    assert [each["symbol"] for each in report["checks"]] == ["montgomery", "add_two_limbs", "spin", *more]
    assert [each["verdict"] for each in report["checks"][:3]] == ["proved"] * 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('op = "mul"', 'op = "mull"', "limbsmith.toml:7:6"),
        ('op = "mul"\n', "", "no operation is given"),
        ("modulus,n0", "modulus,n1", "limbsmith.toml:9:8"),
        ("constant-time", "constant_time", "did you mean `constant-time`?"),
        ('symbol = "spin"\n', "", "this check has no `symbol`"),
        ('"spin"', '"spim"', "spin"),
        (PROJECT, 'version = 1\n[[field]]\nprime = "p256"\n', "the file lists no check"),
    ],
)
def test_a_mistake_in_a_project_is_shown(tmp_path, functions, old, new, message):
    done = check_project(tmp_path, functions, PROJECT.replace(old, new))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
