"""`limbsmith fiat --hints-file` proves assembly in NASM's syntax, or writes nothing."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from corpus.assembly import cryptopt
from fiat.nasm import function, in_nasm_syntax
from support import LIMBSMITH, Argument, attempt, needs_x86_64, run

# What CryptOpt passes, before the description.
CRYPTOPT = "--no-primitives --no-wide-int --shiftr-avoid-uint1 --output /dev/null --output-asm /dev/null"
POLY1305 = "unsaturated-solinas poly1305 64 3 '2^130 - 5'"


def limbwise(label: str, *steps: str) -> str:
    """Each of three limbs goes through `steps`, in which @ is its offset."""
    return function(label, *(step.replace("@", hex(8 * limb)) for limb in range(3) for step in steps))


def add(label: str = "fiat_poly1305_add", instruction: str = "add") -> str:
    return limbwise(label, "mov rax, [ rsi + @ ]", f"{instruction} rax, [ rdx + @ ]", "mov [ rdi + @ ], rax")


def relax(label: str = "fiat_poly1305_relax") -> str:
    return limbwise(label, "mov rax, [ rsi + @ ]", "mov [ rdi + @ ], rax")


def fiat(line: str, text: str, *more: Argument) -> subprocess.CompletedProcess[str]:
    return attempt(LIMBSMITH, "fiat", *shlex.split(line), "--hints-file", "-", *more, input=text)


def test_proved_assembly_takes_the_place_of_its_function(tmp_path: Path) -> None:
    done = fiat(f"{POLY1305} add sub", add())
    assert (done.returncode, done.stderr) == (0, "")
    code = done.stdout.removesuffix(add())
    assert code != done.stdout
    assert "void fiat_poly1305_sub(" in code
    assert "void fiat_poly1305_add(" not in code

    (tmp_path / "relax.asm").write_text(relax().replace("\n", "\r\n"))
    files = [
        "--hints-file",
        tmp_path / "relax.asm",
        "-o",
        tmp_path / "out.c",
        "--output-asm",
        tmp_path / "out.asm",
    ]
    done = fiat(f"{POLY1305} add sub relax", add(), *files)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (tmp_path / "out.asm").read_text() == add() + relax()
    run("gcc", "-c", tmp_path / "out.c", "-o", tmp_path / "out.o")

    report = json.loads(fiat(f"{POLY1305} add sub --json", add()).stdout)
    assert [(it["operation"], it["proved"]) for it in report["functions"]] == [
        ("sub", ["source"]),
        ("add", ["machine"]),
    ]
    assert report["functions"][1]["check"]["in_place"] == {"arg1": "proved", "arg2": "proved"}


@pytest.mark.parametrize("language", ["C", "Rust", "Go", "Java", "JSON", "Zig"])
def test_the_assembly_may_be_all_that_there_is(language: str) -> None:
    done = fiat(f"{POLY1305} add --lang {language} --output-asm /dev/null", add())
    assert (done.returncode, done.stderr) == (0, "")
    assert "arg1" not in done.stdout


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        (add(instruction="or"), 1, "actual"),
        (add().replace("rax", "rbx"), 1, "rbx"),
        (add().replace("ret", "mov [ rdi + 24 ], rax\nret"), 1, "rdi+0x18"),
        (add().replace("ret", "test rax, rax\njz .done\nnop\n.done: ret"), 1, "secret"),
        (add().replace("ret", "cpuid\nret"), 3, "cpuid"),
    ],
    ids=["value", "saved register", "stray store", "branch", "unmodelled"],
)
def test_nothing_is_written_unless_all_is_proved(tmp_path: Path, text: str, status: int, cause: str) -> None:
    (tmp_path / "right.asm").write_text(add())
    files = ["--hints-file", tmp_path / "right.asm", "-o", tmp_path / "out.c", "--output-asm", "/dev/null"]
    done = fiat(f"{POLY1305} add", text, *files)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert not (tmp_path / "out.c").exists()


@pytest.mark.parametrize(
    ("first", "status", "cause"),
    [(relax() + "%define add or\n", 1, "<all files together>"), (add(), 2, "do not make one file")],
    ids=["macro", "same label"],
)
def test_the_joined_text_is_proved_too(tmp_path: Path, first: str, status: int, cause: str) -> None:
    (tmp_path / "add.asm").write_text(add())
    done = fiat(f"{POLY1305} add relax", first, "--hints-file", tmp_path / "add.asm")
    assert (done.returncode, done.stdout, cause in done.stderr) == (status, "", True), done.stderr


def test_code_that_is_wrong_in_place_gets_a_warning() -> None:
    steps = ["mov rax, [ rsi + @ ]", "mov [ rdi + @ ], rax", "mov rax, [ rdx + @ ]", "add [ rdi + @ ], rax"]
    done = fiat(f"{POLY1305} add {CRYPTOPT}", limbwise("f", *steps))
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == "warning: `f` in <stdin> is proved only if no output overlaps arg2\n"


@pytest.mark.parametrize(
    ("arguments", "text", "status", "said"),
    [
        ("add", add("anything"), 0, ""),
        (
            "add --asm-error-on-unique-name-mismatch",
            add("anything"),
            2,
            "The functions are fiat_poly1305_add.",
        ),
        ("add sub", add("anything"), 2, "`anything` in <stdin> matches no operation"),
        ("add sub", add("fiat_poly1305_sub"), 1, "refuted"),
        ("add sub", add("_fiat_poly1305_add"), 0, ""),
        ("add sub", add("fiat_poly1305_add_v2"), 0, ""),
        ("add sub --asm-label-exact-match", add("_fiat_poly1305_add"), 2, "matches no operation"),
        ("add sub --no-prefix-fiat --public-function-case camelCase", add("poly1305Add"), 0, ""),
        ("", add() + relax(), 0, ""),
        ("add", add() + relax(), 2, "--no-error-on-unused-asm-functions"),
        ("add --no-error-on-unused-asm-functions", add() + relax(), 0, "and is not checked"),
        ("sub --no-error-on-unused-asm-functions", add() + relax(), 2, "nothing to check"),
        ("add", function("fiat_poly1305_add", "jmp local") + add("local").replace("GLOBAL", ";"), 0, ""),
        ("add", add().replace("GLOBAL", ";"), 2, "has no global label"),
        ("", add() + relax().replace("relax\n", "relax:data\n", 1), 2, "is data"),
        ("add", "", 2, "has no global label"),
        ("add", add(instruction="frobnicate"), 2, "<stdin>:5"),
        ("add", "\x7fELF\0", 2, "not UTF-8 text"),
        ("add --hints-file -", add(), 2, "twice"),
        ("add --hints-file /absent.asm", add(), 2, "cannot read /absent.asm"),
        ("add -o /absent/x --output-asm /absent/x", add(), 2, "are both"),
    ],
    ids=range(21),
)
def test_labels_and_bad_input(arguments: str, text: str, status: int, said: str) -> None:
    done = fiat(f"{POLY1305} {arguments}", text)
    assert done.returncode == status, done.stderr
    assert said in done.stderr if said else not done.stderr


@needs_x86_64
def test_the_functions_of_cryptopt_with_its_command_line(tmp_path: Path) -> None:
    entries = list(cryptopt())
    assert len(entries) == 4
    for entry in entries:
        is_p256 = "p256" in entry.symbol
        line = "word-by-word-montgomery" if is_p256 else "solinas-reduction"
        line += f" {CRYPTOPT} name 64 {entry.prime} {entry.op}"
        text = function(entry.symbol, *in_nasm_syntax(entry.file, entry.symbol))
        (tmp_path / "f.asm").write_text(text)
        assert run(LIMBSMITH, "fiat", *shlex.split(line), "--hints-file", tmp_path / "f.asm") == ""
        if entry.op == "mul":
            done = fiat(line, text.replace("adox ", "adcx ", 1))
            assert (done.returncode, "actual" in done.stderr) == (1, True), done.stderr
