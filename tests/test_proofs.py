"""`gen --proofs`: the files that it writes, and their replay by Lean's kernel.

Most replays use the modules that are built in `lean/`. `make test-full` builds a project from cold.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from manual import Example, follows
from manual.pages import PROOFS_README
from support import FULL, LIMBSMITH, ROOT, Generate, attempt, needs_x86_64, run, sample

Done = subprocess.CompletedProcess[str]
Replay = Callable[..., Done]

SMALL = ["3329", "--functions", "basic"]
REFUSAL = "Lean's kernel refuses"
needs_full = pytest.mark.skipif(not FULL, reason="it builds all of the proofs; set LIMBSMITH_FULL=1")


def gen(folder: Path, *arguments: str) -> Done:
    return attempt(LIMBSMITH, "gen", *arguments, "--name", "fp", "-o", folder, "--json")


def statuses(done: Done) -> dict[str, str]:
    """The names of the files that are not unchanged, with what became of each."""
    files = json.loads(done.stdout)["files"]
    return {Path(file["path"]).name: file["status"] for file in files if file["status"] != "unchanged"}


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def with_a_byte_changed(module: Path, instruction: str) -> str:
    """The text of a module, with another register in the first instruction that starts so."""
    text = module.read_text()
    found = re.search(rf"0x(..),\s+--\s+\w+: {instruction}", text)
    assert found
    return f"{text[: found.start(1)]}{int(found[1], 16) ^ 1:02x}{text[found.end(1) :]}"


@pytest.fixture(scope="session")
def lean_environment() -> dict[str, str]:
    root = run(ROOT / "scripts/find-lean.sh").strip()
    return {**os.environ, "PATH": f"{root}/bin:{os.environ['PATH']}"}


@pytest.fixture
def small(generate: Generate, tmp_path: Path) -> Path:
    """A copy of a small field, for a test to change."""
    shutil.copytree(generate(*SMALL, "--proofs").folder, tmp_path / "field")
    return tmp_path / "field"


@pytest.fixture
def replay(lean_environment: dict[str, str]) -> Replay:
    """Runs Lean on some modules of a project in turn, and returns how the last went."""
    built = ROOT / "lean/.lake/build/lib/lean"
    if not (built / "Replayer.olean").exists():
        pytest.skip("the proofs are not built; run `make proofs`")

    def replay_modules(project: Path, *modules: str) -> Done:
        environment = {**lean_environment, "LEAN_PATH": f"{built}:{project}"}
        for module in ["Layout", *modules]:
            command = ["lean", "--tstack=262144", "-DwarningAsError=true", f"Field/{module}.lean"]
            done = attempt(*command, "-o", f"Field/{module}.olean", cwd=project, env=environment, timeout=900)
            if done.returncode != 0:
                break
        return done

    return replay_modules


def test_everything_that_is_proved_has_a_theorem(generate: Generate) -> None:
    field = generate("3329", "--proofs")
    project = field.folder / "fp_proofs"
    modules = {path.relative_to(project).with_suffix("") for path in project.glob("Field/**/*.lean")}
    imported = re.findall(r"^import (\S+)", (project / "Field.lean").read_text(), re.MULTILINE)
    assert {Path(name.replace(".", "/")) for name in imported} == modules

    def about(*families: str) -> set[str]:
        texts = [path.read_text() for family in families for path in (project / "Field" / family).iterdir()]
        assert all("#print axioms meets" in text for text in texts)
        return {re.findall(r"/-! `(\w+)`", text)[0] for text in texts}

    assert about("Machine") == set(re.findall(r"^(\w+)\.proved:", field.assembly.read_text(), re.MULTILINE))
    assert about("Portable", "Routine") >= {
        f"fp_{function['operation']}" for function in field.report["functions"]
    }
    for source in project.rglob("*.lean"):
        for name in re.findall(r"^import (\S+)", source.read_text(), re.MULTILINE):
            assert (
                name.split(".")[0] in ["Lean", "Std", "Init"]
                or (project / f"{name.replace('.', '/')}.lean").exists()
            )


def test_each_baseline_image_has_a_theorem_about_its_bytes(generate: Generate) -> None:
    field = generate("2^127 - 1", "--repr", "montgomery", "--proofs")
    texts = [path.read_text() for path in (field.folder / "fp_proofs/Field/Baseline").iterdir()]
    about = {re.findall(r"/-! `(\w+)`", text)[0]: "".join(re.findall(r"0x(..), ", text)) for text in texts}
    assert all("X86.Meets image" in text for text in texts)
    assert about.keys() == set(
        re.findall(r"^(\w+)\.baseline\.proved:", field.assembly.read_text(), re.MULTILINE)
    )
    assert "fp_mul" in about
    for function in field.report["functions"]:
        assert about.get(f"fp_{function['operation']}") == function["baseline_code"]


def test_proofs_are_the_same_each_time_and_from_a_project_file(small: Path, tmp_path: Path) -> None:
    project = tmp_path / "limbsmith.toml"
    field = 'version = 1\n[[field]]\nprime = 3329\nname = "fp"\nfunctions = "basic"\noutput = "other"\n'
    project.write_text(field + "proofs = true\n")
    run(LIMBSMITH, "gen", "--project", project)
    assert contents(tmp_path / "other") == contents(small)

    project.write_text(field + 'proofs = "yes"\n')
    done = attempt(LIMBSMITH, "gen", "--project", project)
    assert done.returncode == 2
    assert "expected `true` or `false`, and found a string" in done.stderr


def test_check_finds_changed_missing_and_stale_proofs(small: Path) -> None:
    project = small / "fp_proofs"
    (project / ".lake").mkdir()
    shutil.copy(project / "Field.lean", project / ".lake/Built.lean")
    (project / "notes.txt").write_text("An auditor's notes")
    assert gen(small, *SMALL, "--proofs", "--check").returncode == 0

    edit(project / "certificates/x86_64/mul.cert", "name", "evaluate")
    (project / "Field/Portable/Add.lean").rename(project / "Field/Portable/Old.lean")
    before = contents(small)
    done = gen(small, *SMALL, "--proofs", "--check")
    assert (done.returncode, contents(small)) == (1, before)
    assert statuses(done) == {"mul.cert": "differs", "Add.lean": "missing", "Old.lean": "stale"}
    assert statuses(gen(small, *SMALL, "--proofs")) == {
        "mul.cert": "written",
        "Add.lean": "written",
        "Old.lean": "removed",
    }

    assert gen(small, *SMALL).returncode == 0
    assert sorted(path.name for path in project.rglob("*")) == [".lake", "Built.lean", "notes.txt"]


@pytest.mark.parametrize("name", ["lean-toolchain", "lakefile.toml", "README.md"])
def test_a_users_own_lean_project_is_left_alone(tmp_path: Path, name: str) -> None:
    (tmp_path / "fp_proofs").mkdir()
    (tmp_path / "fp_proofs" / name).write_text("leanprover/lean4:v4.0.0\n")
    before = contents(tmp_path)
    done = gen(tmp_path, *SMALL, "--proofs")
    assert (done.returncode, contents(tmp_path)) == (2, before)
    assert "will not overwrite" in done.stderr
    assert gen(tmp_path, *SMALL).returncode == 0
    assert contents(tmp_path).items() > before.items()


@needs_x86_64
@follows(PROOFS_README, template="objcopy")
def test_the_readme_ties_the_theorem_to_the_assembly(small: Path, template: Example) -> None:
    project, script = small / "fp_proofs", template.text.replace("@NAME@", "fp")
    assert script in (project / "README.md").read_text()
    assert run("sh", "-ec", script, cwd=project) == ""
    module = project / "Field/Machine/Mul.lean"
    module.write_text(with_a_byte_changed(module, "mov"))
    assert attempt("sh", "-ec", script, cwd=project).returncode == 1


def test_the_kernel_replays_each_kind_of_theorem(generate: Generate, replay: Replay, tmp_path: Path) -> None:
    project = shutil.copytree(generate("3329", "--proofs").folder / "fp_proofs", tmp_path / "proofs")
    done = replay(project, "Machine/Neg", "Portable/CountDown", "Prime", "Routine/Legendre")
    assert (done.returncode, done.stdout) == (0, "")


def test_the_kernel_replays_a_formula_and_no_other(replay: Replay, tmp_path: Path) -> None:
    (tmp_path / "f.txt").write_text("formula limbsmith(a) -> y\n y = a^2 * a\n")
    assert gen(tmp_path, *SMALL, "--formulas", str(tmp_path / "f.txt"), "--proofs").returncode == 0
    project, formula = tmp_path / "fp_proofs", "Formulas/Limbsmith"
    for path in sample(["Machine"], ["Portable"]):
        done = replay(project, formula, f"{formula}/{path}")
        assert (done.returncode, done.stdout) == (0, "")
    edit(project / f"Field/{formula}.lean", ".mul 0 0", ".add 0 0")
    done = replay(project, formula, f"{formula}/Portable")
    assert done.returncode == 1
    assert f"{REFUSAL} that the cuts fit the formula" in done.stdout


def test_each_path_of_a_formula_has_a_theorem_about_its_bytes(generate: Generate) -> None:
    field = generate("2^127 - 1", "--functions", "basic", "--fp2", "-1", "--proofs")
    assert any(formula["baseline_code"] for formula in field.report["formulas"])
    for formula in field.report["formulas"]:
        folder = field.folder / "fp_proofs/Field/Formulas" / formula["name"].title().replace("_", "")
        found = {path.stem: "".join(re.findall(r"0x(..), ", path.read_text())) for path in folder.iterdir()}
        wanted = {"Portable": "", "Machine": formula["machine_code"], "Baseline": formula["baseline_code"]}
        assert found == {path: code for path, code in wanted.items() if code is not None}


def test_the_kernel_refuses_a_changed_byte(small: Path, replay: Replay) -> None:
    module = small / "fp_proofs/Field/Machine/Neg.lean"
    module.write_text(with_a_byte_changed(module, "add"))
    done = replay(small / "fp_proofs", "Machine/Neg")
    assert done.returncode == 1
    assert REFUSAL in done.stdout


def test_the_kernel_does_not_believe_the_compiled_checker(small: Path, replay: Replay) -> None:
    """Compiled code sees the right bytes, and accepts them. The theorem is about the wrong ones."""
    module = small / "fp_proofs/Field/Machine/Neg.lean"
    right = re.findall(r"def image .*?\n  \]\n", module.read_text(), re.DOTALL)[0]
    module.write_text(with_a_byte_changed(module, "add"))
    edit(module, "def image", right.replace("def image", "def right") + "def image")
    pairs = [("operation", "operation"), ("layout", "layout"), ("right", "image")]
    arguments = " ".join(f"⟨{value}, .const ``{term} []⟩" for value, term in pairs)
    command = f"run_meta (Replayer.fromFile · (Replayer.operation {arguments}))"
    edit(module, "replay_operation operation layout image from", command)
    done = replay(small / "fp_proofs", "Machine/Neg")
    assert done.returncode == 1
    assert re.search(rf"{REFUSAL} instructions 1 to \d+ of the run\n", done.stdout)


@needs_full
def test_projects_build_from_cold(lean_environment: dict[str, str], tmp_path: Path) -> None:
    def lake(*arguments: str) -> Done:
        return attempt("lake", *arguments, cwd=tmp_path / "fp_proofs", env=lean_environment, timeout=7200)

    assert gen(tmp_path, "3329", "--proofs").returncode == 0
    done = lake("build")
    assert done.returncode == 0, done.stdout[-4000:]

    assert gen(tmp_path, "p256", "--proofs").returncode == 0
    done = lake("build", "Field.Machine.Mul", "Field.Baseline.Mul", "Field.Prime")
    assert done.returncode == 0, done.stdout[-4000:]
    assert lake("env", "leanchecker", "Replayer", "Field.Machine.Mul").returncode == 0

    certificate = tmp_path / "fp_proofs/certificates/prime.cert"
    edit(certificate, "certificate 1", "certificate 3")
    assert "the file is in format version 3" in lake("build", "Field.Prime").stdout

    module = tmp_path / "fp_proofs/Field/Machine/Mul.lean"
    module.write_text(with_a_byte_changed(module, "adcx"))
    done = lake("build", "Field.Machine.Mul")
    assert done.returncode == 1
    assert REFUSAL in done.stdout
