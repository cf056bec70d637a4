"""The library's manuals work as they are written, outside the checkout, and its labels are complete."""

import os
import re

import pytest

from crypto_support import TARGET, library
from label_table import TABLE, Unlabelled, c_functions, document, rust_functions
from support import ROOT, run

# Pages whose examples are all bodies of `main`. Their shell commands make the files that those read.
TOPICS = sorted({page.name for page in (ROOT / "docs").glob("library-*.md")} - {"library-c.md"})
C_HEAD = "#include <stdio.h>\n#include <string.h>\n#include <limbsmith_crypto.h>\n"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL
    )


def shell(script, folder, **variables):
    script = script.replace("/path/to/limbsmith", str(ROOT))
    return run("sh", "-euc", script, cwd=folder, env=os.environ | variables)


def topic_examples(language, folder):
    examples = []
    for page in TOPICS:
        if found := blocks(page, language):
            # Those that build or time the checkout belong to other tests.
            scripts = [script for script in blocks(page, "sh") if script.startswith("openssl ")]
            shell("".join(scripts), folder)
            examples += [f"/* {page} */\n{body}" for body in found]
    return examples


def test_a_new_rust_project_follows_the_manual(tmp_path):
    start, traits = blocks("library.md", "sh")
    first, *others = blocks("library.md", "rust")
    target = str(TARGET / "outside")
    shell(start, tmp_path, CARGO_TARGET_DIR=target)
    project = tmp_path / "demo"
    (project / "src/main.rs").write_text(first)
    assert shell("cargo run --quiet", project, CARGO_TARGET_DIR=target) == blocks("library.md", "text")[0]

    # The other examples are bodies of that `main`, and assert their own results.
    shell(traits, project, CARGO_TARGET_DIR=target)
    bodies = "".join(f"{{\n{body}}}\n" for body in others + topic_examples("rust", project))
    head = "#![deny(warnings)]\nfn main() -> Result<(), limbsmith_crypto::Error>"
    (project / "src/main.rs").write_text(f"{head} {{\n{bodies}Ok(())\n}}\n")
    shell("cargo run --quiet", project, CARGO_TARGET_DIR=target)


def test_a_c_program_follows_the_manual(tmp_path):
    install, build, static, example = blocks("library-c.md", "sh")
    first, *others = blocks("library-c.md", "c")
    library("so")
    prefix = str(tmp_path / "prefix")
    install, build, static, example = [
        script.replace("$HOME/.local", prefix) for script in [install, build, static, example]
    ]
    shell(install, tmp_path)
    (tmp_path / "demo.c").write_text(first)
    assert shell(build, tmp_path) == blocks("library-c.md", "text")[0]
    found = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    assert (
        shell(static, tmp_path, PKG_CONFIG_PATH=found["PKG_CONFIG_PATH"]) == blocks("library-c.md", "text")[0]
    )
    assert "limbsmith" not in run("readelf", "--dynamic", tmp_path / "demo")
    assert "Meet at noon.\nopen a forgery  the tag or signature does not match\n" in shell(
        example, tmp_path, **found
    )

    # The other examples are bodies of `main`, and return 1 if a call fails.
    bodies = "".join(f"{{\n{body}}}\n" for body in others + topic_examples("c", tmp_path))
    (tmp_path / "demo.c").write_text(f"{C_HEAD}int main(void) {{\n{bodies}}}\n")
    shell(build, tmp_path)


def test_the_table_of_labels_is_current():
    assert TABLE.read_text() == document(), "run `python3 scripts/label_table.py`"


@pytest.mark.parametrize(
    "comment", ["Hashes.", "Label: machine.", "Label: source.", "Label: tested. Label: proved."]
)
def test_a_missing_or_boastful_label_is_noticed(comment):
    rust = "/// Label: tested.\npub fn first() {{}}\n"
    rust += "impl Key {{\n    /// {}\n    pub const fn second() {{}}\n}}\n"
    c = "/* Label: tested. */\nint limbsmith_first(void);\n\n/* {} */\nint limbsmith_second(void);\n"
    assert len(list(rust_functions("", rust.format("Label: tested.")))) == 2
    assert len(list(c_functions(c.format("Label: tested.")))) == 2
    with pytest.raises(Unlabelled, match="Key::second"):
        list(rust_functions("", rust.format(comment)))
    with pytest.raises(Unlabelled, match="limbsmith_second"):
        list(c_functions(c.format(comment)))
