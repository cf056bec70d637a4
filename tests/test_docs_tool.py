"""The examples of the executable and of the code that it writes, each in an empty folder."""

import functools
import json
import re
import shutil
from xml.etree import ElementTree

import pytest

from corpus.assembly import s2n_object
from corpus.cache import crate
from fiat.nasm import function, in_nasm_syntax
from manual import assert_excerpt, each, examples, find, follows, slow
from manual.pages import PROOFS_README, SUBCOMMANDS
from manual.workspace import rlib, suites
from support import LIMBSMITH, ROOT, TESTS, attempt, needs_adx, run

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
# The examples that presume an encoded element get 32 bytes of 7.
SEVENS = int("07" * 32, 16)
STRICT_C = "cc -Wall -Wextra -Werror"
XDOUBLE = find("formulas.md", "formula xdouble")

# Without a prime or a file, or with a placeholder for it, these name a form of a command.
FORM = re.compile(rf"(?:limbsmith )?({SUBCOMMANDS})(?: [-\[A-Z].*)?", re.DOTALL)
OURS = re.compile(rf"(?:limbsmith|{SUBCOMMANDS}) ")
INLINE = [it for it in examples() if it.language in ["command", ""] and OURS.match(it.text)]


def is_in_a_console(command):
    return any(f"$ {command.text}\n" in it.text for it in examples())


@functools.cache
def help_on(subcommand):
    return set(re.findall(r"[\w-]+", run(LIMBSMITH, subcommand, "--help")))


@each(it for it in INLINE if FORM.fullmatch(it.text))
def test_a_synopsis_has_only_words_that_the_command_knows(example):
    for form in re.split(r"\n(?=limbsmith)", example.text):
        subcommand, *words = re.findall(r"(?<![\w.-])(?:--?)?[a-z][\w-]*", form.removeprefix("limbsmith"))
        assert set(words) <= help_on(subcommand), form


@each(
    [it for it in INLINE if not FORM.fullmatch(it.text) and not is_in_a_console(it)]
    + [
        find("commands.md", "limbsmith primes"),
        find("curves.md", "--use jacobian_add"),
        find("fiat.md", "--lang Rust"),
        find("formulas.md", "--use 'ladder_step"),
    ],
    lambda it: it.page == "curves.md" or "p521" in it.text,
)
def test_a_command_that_needs_no_file(reader, example):
    assert reader.run(example if example.text.startswith("limbsmith ") else f"limbsmith {example.text}")


@each(
    [
        find("check.md", "proved     fe_add"),
        find("check.md", "refuted"),
        find("commands.md", "$ limbsmith gen p256"),
        find("commands.md", "$ limbsmith explain"),
        find("commands.md", "is ambiguous"),
        find("formulas.md", "has no value"),
        find("project-file.md", "unknown value"),
    ]
)
def test_a_console_shows_what_is_printed(reader, example):
    reader.link("examples", ROOT / "examples")
    reader.replay(example)


@follows("README.md", gen="$ target/release", program="int main", build="$ cc")
@follows("c-output.md", named="limbsmith gen curve25519 --name fp", compile_="cc -O2 main.c")
def test_a_first_c_program(reader, gen, program, build, named, compile_):
    reader.link("target/release/limbsmith", LIMBSMITH)
    reader.replay(gen)
    reader.write("main.c", program)
    reader.replay(build)

    reader.run(named)
    reader.run(compile_)
    assert build.text.endswith(f"\n{reader.run('./a.out')}")


@each(it for it in examples() if (it.page, it.language) == ("c-output.md", "c"))
def test_the_declarations_are_those_of_the_header(generate, example):
    field = generate("curve25519", *["--repr", "unsaturated"] * ("fp_loose" in example.text))
    header = (field.folder / "fp.h").read_text()
    for line in re.sub(r"/\*.*?\*/", "", example.text).splitlines():
        assert_excerpt(line, header)


def test_each_language_has_the_function_of_the_table(reader):
    rows = re.findall(
        r"^\| (\w+) \| `(.*xdouble.*?)` \|", (ROOT / "docs/formulas.md").read_text(), re.M | re.I
    )
    assert len(rows) == 5
    reader.write("curve.txt", XDOUBLE)
    for language, signature in rows:
        options = f"--functions basic --formulas curve.txt --lang {language.lower()} -o {language}"
        reader.run(f"limbsmith gen 8380417 --name fp {options}")
        code = "".join(file.read_text() for file in (reader.folder / language).rglob("*.*"))
        assert_excerpt(re.sub(r"^formulas(::|\.)", "fn ", signature), code)


def test_each_way_to_write_a_prime_is_read(reader):
    table = (ROOT / "docs/commands.md").read_text().partition("| Form | Examples |")[2].partition("\n\n")[0]
    primes = re.findall(r"`(.*?)`", "".join(row.split(" | ")[-1] for row in table.splitlines()))
    assert len(primes) > 20
    reader.write("f.s", ".text\nf: ud2\n")
    reader.run("cc -c f.s")
    for prime in primes:
        # This is the quickest command that reads a prime, and prints it.
        claim = ["--symbol", "f", "--op", "neg", "--prime", prime]
        assert "\nprime      p = " in attempt(LIMBSMITH, "check", reader.folder / "f.o", *claim).stdout, prime


@follows("commands.md", script="man -l")
def test_completions_and_the_manual_page(reader, script):
    if not shutil.which("man"):
        pytest.skip("`man` is not installed")
    home = reader.new_home()
    assert "LIMBSMITH(1)" in reader.run(script)
    assert ["explain" in file.read_text() for file in home.rglob("*limbsmith*")] == [True] * 3


@follows("formulas.md", formula="formula xdouble", gen="--name fp --formulas")
def test_a_formula_of_ones_own(reader, formula, gen):
    reader.write("curve.txt", formula)
    reader.run(gen)
    assert "void fp_xdouble(" in (reader.folder / "fp.h").read_text()


@slow
@follows("README.md", gen="--lanes 8")
def test_formulas_in_lanes(reader, gen):
    reader.write("curve.txt", XDOUBLE)
    reader.run(gen)
    header = (reader.folder / "field/p256.h").read_text()
    assert "p256_x8_xdouble(" in header
    assert "p256_x8_jacobian_add(" in header


def run_c(reader, body):
    reader.write("main.c", f'#include <assert.h>\n#include "fp.h"\nint main(void) {{\n{body}}}\n')
    reader.run(f"{STRICT_C} main.c fp.c fp_x86_64.S && ./a.out")


@follows("fp2.md", gen="limbsmith gen", body="fp_fp2_sqrt")
def test_a_root_in_fp2(reader, gen, body):
    reader.run(gen)
    minus_i = "fp_is_zero(&root.c0) && fp_equal(&root.c1, &a.c0)"
    run_c(reader, f"{body.text}assert(found == 1 && {minus_i});\n")


@follows("lanes.md", gen="limbsmith gen curve25519", body="fp_x8_load")
def test_lanes_from_c(reader, gen, body):
    reader.run(gen)
    checks = "fp_mul_small(&b[0], &b[0], 4);\n"
    checks += "assert(fp_is_zero(&a[3]) && fp_equal(&a[4], &b[4]) && fp_equal(&sum, &b[0]));\n"
    run_c(reader, body.text + checks)


@slow
@follows("lanes.md", script="bench/slices.c")
def test_timing_slices(reader, script):
    reader.link("bench", ROOT / "bench")
    assert re.search(r"inner_product.*\d", reader.run(script))


@follows("go-output.md", script="go test", body="SetBytesBE")
def test_go(reader, script, body):
    reader.write("go.mod", "module example\n\ngo 1.17\n")
    assert re.search(r"^ok\s+example/internal/fp", reader.run(script), re.M)
    head = 'package main\nimport ("bytes"; "fmt"; "example/internal/fp")\n'
    main = "func main() { if err := example(bytes.Repeat([]byte{7}, 32)); err != nil { panic(err) } }\n"
    tail = 'fmt.Printf("%x", encoded)\nreturn nil\n}\n'
    reader.write("main.go", f"{head}{main}func example(encoded []byte) error {{\n{body.text}{tail}")
    assert int(reader.run("go run main.go"), 16) == (SEVENS**2 + SEVENS) % P256


@follows("java-output.md", script="javac -d", body="Fp.fromBytes")
def test_java(reader, script, body):
    reader.run(script)
    head = "import fp.Fp;\nclass Main { public static void main(String[] arguments) {\n"
    given = "byte[] input = new byte[32];\njava.util.Arrays.fill(input, (byte) 7);\n"
    tail = 'System.out.print(isCanonical + " " + java.util.HexFormat.of().formatHex(encoded));\n} }\n'
    reader.write("Main.java", head + given + body.text + tail)
    square = (SEVENS**2 % P256).to_bytes(32, "little")
    assert reader.run("java -cp classes Main.java") == f"1 {square.hex()}"


@slow
@follows("zig-output.md", script="zig test", body="Fe.fromBytes")
def test_zig(reader, script, body):
    assert "tests passed" in reader.run(script)
    head = 'const std = @import("std");\ntest "example" {\nconst input: [32]u8 = @splat(7);\n'
    tail = (
        f"try std.testing.expectEqual({(SEVENS**2 + 1) % P256}, std.mem.readInt(u256, &encoded, .big));\n}}\n"
    )
    reader.write("src/example.zig", head + body.text + tail)
    reader.run("zig test src/example.zig")


@follows("rust-output.md", script="cargo test", body="use fp::Element")
def test_rust(reader, script, body):
    y = (SEVENS**2 + 2) * SEVENS
    is_square = pow(y, (P256 - 1) // 2, P256) == 1
    tail = f"assert!(is_canonical && is_square == {str(is_square).lower()});\n"
    tail += "let found = Element::from_be_bytes(&encoded).0.square() * y;\n"
    tail += "assert!(found == Element::select(is_square, &Element::ONE, &Element::ZERO));\n"
    reader.write("fp/tests/example.rs", f"#[test]\nfn example() {{\n{body.text}{tail}}}\n")
    assert "test example ... ok" in reader.run(script)


@slow
@follows("check-builds.md", console="$ cc -O2 -c fp.c")
def test_checking_a_build_of_c(reader, console):
    reader.replay(console)


@slow
@follows("check-builds.md", dependencies="[dependencies]", script="cargo build --release")
def test_checking_a_build_of_rust(reader, dependencies, script):
    reader.run("limbsmith gen p256 --lang rust --name fp -o fp")
    reader.write("Cargo.toml", f'[package]\nname = "my-program"\nedition = "2024"\n{dependencies.text}')
    body = find("rust-output.md", "use fp::Element").text
    reader.write(
        "src/main.rs", f'fn main() {{\n{body}println!("{{is_canonical}} {{is_square}} {{encoded:?}}");\n}}\n'
    )
    assert re.search(r"^proved +fp_mul_portable", reader.run(script), re.M)


def archive_of_aws_lc(reader, name):
    """The members of its libcrypto.a that the pages check."""
    members = [s2n_object("p256", "bignum_montmul_p256"), s2n_object("curve25519", "curve25519_x25519")]
    run("ar", "rc", reader.folder / name, *members)


@each([find("README.md", "check libcrypto.a"), find("check.md", "check libcrypto.a")])
def test_checking_an_archive(reader, example):
    archive_of_aws_lc(reader, "libcrypto.a")
    assert len(re.findall("^proved", reader.run(example), re.M)) == example.text.count("limbsmith check")


@follows("project-file.md", fields="8380417", checks="constant-time", build="generated =")
@follows("project-file.md", gen="limbsmith gen", verify="limbsmith gen --check", check="limbsmith check")
def test_a_project(reader, fields, checks, build, gen, verify, check):
    reader.write("limbsmith.toml", f"{fields.text}\n{checks.text}\n{build.text}")
    reader.run(gen)
    reader.run(verify)
    assert (reader.folder / "src/lattice/fq.c").exists()

    (reader.folder / "build").mkdir()
    archive_of_aws_lc(reader, "build/libcrypto.a")
    reader.run("cc -O1 -c src/field/fe.c src/field/fe_x86_64.S && ar rc build/libfe.a fe.o fe_x86_64.o")
    report = json.loads(reader.run(f"{check.text} --json"))
    assert [it["verdict"] for it in report["checks"]] == ["proved"] * 3


@slow
@follows("primality.md", script="--factors", project="[[field]]")
def test_supplying_factors(reader, script, project):
    assert "proved prime" in reader.run(script)
    reader.write("limbsmith.toml", f"version = 1\n{project.text}")
    reader.run("limbsmith gen --check")


@follows("fiat.md", links="ln -s", hints="--hints-file")
def test_standing_in_for_fiat_crypto(reader, links, hints):
    """The assembly is GCC's, of the function that the same command generates."""
    reader.run(links)
    reader.run("unsaturated_solinas curve25519 64 5 '2^255 - 19' carry_mul -o mul.c && gcc -O2 -c mul.c")
    symbol = "fiat_curve25519_carry_mul"
    reader.write("mul.asm", function(symbol, *in_nasm_syntax(reader.folder / "mul.o", symbol)))
    reader.run(hints)
    reader.write("mul.asm", function(symbol))
    assert reader.attempt(hints).returncode == 1


@follows("tuning.md", console="$ limbsmith tune")
def test_what_tuning_prints(reader, console):
    measured = [
        r"^layout     saturated form in 3 limbs.*(\nchanged .*)?",
        r"(?<=^processor  ).*",
        r"[\d.]+(?= candidates| s,| a second)|(?<=seed )\d+",
        r" +[\d.]+ -> [\d.]+ +[\d.]+ -> .*",
    ]
    reader.replay(console, measured)


@each([find("README.md", "--tuning fp.toml"), find("tuning.md", "--tuning p256.toml")], lambda _: True)
def test_tuning_and_generating(reader, example):
    assert re.search(r"^tuning +\w+\.toml", reader.run(example), re.M)


@slow
@needs_adx
@follows("tuning.md", script="--guard")
def test_tuning_for_the_executable(reader, script):
    if not shutil.which("llvm-mca"):
        pytest.skip("`llvm-mca` is not installed")
    shutil.copytree(ROOT / "crates/limbsmith/tunings", reader.folder / "crates/limbsmith/tunings")
    assert "crates/limbsmith/tunings/bn254.toml" in reader.run(script)


@follows("tuning.md", excerpt="checksum =")
def test_the_tuning_is_one_that_is_replayed(excerpt):
    assert_excerpt(excerpt.text, (TESTS / "frozen/version-1-saturated.toml").read_text())


@follows("tuning-c.md", console="$ cat field.c")
def test_tuning_libsecp256k1(reader, console):
    """The crate's copy has a prefix on each name, which the library itself lacks."""
    folder = crate("secp256k1-sys") / "depend/secp256k1"
    for file in [*folder.glob("src/*.h"), *folder.glob("include/*.h")]:
        text = re.sub(r"rustsecp256k1_v\d+_\d+_", "secp256k1_", file.read_text())
        reader.write(f"secp256k1/{file.relative_to(folder)}", text)
    reader.replay(console)
    assert "secp256k1_fe_mul_inner:" in (reader.folder / "fe_mul.S").read_text()


@needs_adx
@each([find("performance.md", "--report out"), find("report.md", "--budget 30s")], lambda _: True)
def test_writing_a_report(reader, example):
    reader.run(example)
    (page,) = reader.folder.glob("*/index.html")
    assert "Port limit" in page.read_text()


@slow
@needs_adx
@follows("report.md", script="sed -n")
def test_cutting_out_a_chart(reader, script):
    (reader.folder / "docs").mkdir()
    reader.run(script)
    (chart,) = (reader.folder / "docs").iterdir()
    assert "Port limit" in [text.strip() for text in ElementTree.parse(chart).getroot().itertext()]


@follows("proofs.md", module="def image", certificate="limbsmith-certificate")
def test_the_excerpts_of_a_proof_are_real(generate, module, certificate):
    project = generate("p256", "--functions", "basic", "--proofs", name="p256").folder / "p256_proofs"
    assert_excerpt(module.text, (project / "Field/Machine/Mul.lean").read_text())
    assert_excerpt(certificate.text, (project / "certificates/x86_64/half.cert").read_text())


@slow
@follows("proofs.md", script="cd p256_proofs", replayer="lake build Replayer", recheck="leanchecker")
@follows(PROOFS_README, build="lake build Field")
def test_replaying_the_proofs(reader, script, replayer, recheck, build):
    lean = run(ROOT / "scripts/find-lean.sh").strip()
    reader.environment["PATH"] = f"{lean}/bin:{reader.environment['PATH']}"
    reader.run(script)
    reader.folder /= "p256_proofs"
    for example in [replayer, build, recheck]:
        reader.run(example)
    assert (reader.folder / ".lake/build/lib/lean/Field.olean").exists()


@follows("routines.md", source="def step")
def test_division_steps_end_as_the_page_says(source):
    scope = {}
    exec(source.text, scope)
    for a in [1, 2, SEVENS, P256 - 1]:
        state = (0.5, P256, a)
        for _ in range(590):
            state = scope["step"](*state)
        assert state[1:] in [(1, 0), (-1, 0)]


@follows("blocks.md", source="fn mix")
def test_the_bitwise_kernel_compiles_for_each_target(reader, source):
    targets = "[Target::Portable, Target::Sse, Target::Avx2, Target::Avx512, Target::Neon]"
    reader.write("mix.rs", f"{source.text}fn main() {{ let _ = {targets}.map(mix); }}\n")
    crates = {name.replace("-", "_"): rlib(name) for name in ["limbsmith-blocks", "limbsmith-ir"]}
    flags = [f"--extern={name}={file}" for name, file in crates.items()]
    flags.append(f"-L{suites('limbsmith-blocks')[0].parent}")
    run("rustc", "--edition=2024", "-Dwarnings", *flags, "mix.rs", cwd=reader.folder)
    reader.run("./mix")


@follows("bitwise-proofs.md", message="is not as specified")
def test_the_refusal_is_real(message):
    (faults,) = suites("limbsmith-crypto-gen", "faults")
    assert_excerpt(message.text, run(faults, "a_refusal_names_the_output", "--nocapture"))
