"""The library's manuals work as they are written, outside the checkout, and its labels are complete."""

import pytest

from crypto_support import TARGET, library
from label_table import Unlabelled, c_functions, rust_functions
from manual import examples, follows
from support import run

BLOCKS = [example for example in examples() if example.page.startswith(("library", "README"))]
# These make the files that the other examples read.
KEYS = [block for block in BLOCKS if block.language == "sh" and block.text.startswith("openssl ")]
C_HEAD = "#include <stdio.h>\n#include <string.h>\n#include <limbsmith_crypto.h>\n"


def bodies_of_main(language):
    """Each asserts its own results, or in C returns 1 if a call fails."""
    bodies = [block for block in BLOCKS if block.language == language and " main(" not in block.text]
    return pytest.mark.parametrize(("keys", "bodies"), [pytest.param(KEYS, bodies, id="all")])


def joined(bodies):
    return "".join(f"{{ /* {body.page} */\n{body.text}}}\n" for body in bodies)


@bodies_of_main("rust")
@follows(
    "library.md", start="cargo new", first="fn main", go="cargo run", shown="ba7816", traits="--features"
)
def test_a_new_rust_project_follows_the_manual(reader, start, first, go, shown, traits, keys, bodies):
    reader.environment |= {"CARGO_TARGET_DIR": str(TARGET / "outside"), "CARGO_TERM_QUIET": "true"}
    reader.run(start)
    reader.folder /= "demo"
    reader.write("src/main.rs", first)
    assert reader.run(go) == shown.text

    for script in [traits, *keys]:
        reader.run(script)
    head = "#![deny(warnings)]\nfn main() -> Result<(), limbsmith_crypto::Error>"
    reader.write("src/main.rs", f"{head} {{\n{joined(bodies)}Ok(())\n}}\n")
    reader.run(go)


@bodies_of_main("c")
@follows("library-c.md", install="install-library.sh", first="int main", build="export PKG", shown="ba7816")
@follows("library-c.md", static="cc -static", longer="examples/library.c")
def test_a_c_program_follows_the_manual(reader, install, first, build, shown, static, longer, keys, bodies):
    library("so")
    reader.new_home()
    reader.run(install, CARGO_TARGET_DIR=str(TARGET))
    reader.write("demo.c", first)
    # One shell, as the first sets variables for the others.
    printed = reader.run(build.text + static.text + longer.text)
    assert printed.count(shown.text) == 2
    assert "Meet at noon.\nopen a forgery  the tag or signature does not match\n" in printed
    assert "limbsmith" not in run("readelf", "--dynamic", reader.folder / "demo")

    reader.write("demo.c", f"{C_HEAD}int main(void) {{\n{joined(bodies)}}}\n")
    for script in [*keys, build]:
        reader.run(script)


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
