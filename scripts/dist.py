"""Packs an executable that needs only the system's C library, with the licences of all that is in it.

The arguments are further names for the executable, which become links.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SYSTEM_LIBRARIES = re.compile(r"(libc|libm|libdl|librt|libpthread|libgcc_s|ld-linux.*)\.so")
LICENCE_FILES = re.compile(r"(licen[cs]e|copying|notice|unlicense)", re.IGNORECASE)
# What the executable prints, and where a system keeps it under `share`.
SHARED_FILES = {
    "manual": "man/man1/limbsmith.1",
    "completions bash": "bash-completion/completions/limbsmith",
    "completions zsh": "zsh/site-functions/_limbsmith",
    "completions fish": "fish/vendor_completions.d/limbsmith.fish",
}

NOTICE = """\
Besides Limbsmith, the executable contains the software below. None of it reaches generated code.

- Lean's runtime and core library, under the Apache License 2.0 (lean/LICENSE). lean/LICENSES has the
  licences of what the runtime bundles.
- The C++ library of Lean's toolchain: GNU libstdc++, under the GNU GPL 3 with the GCC Runtime Library
  Exception, or LLVM's libc++, under the Apache License 2.0 with LLVM Exceptions.
- GMP, copyright the Free Software Foundation, under the GNU LGPL 3. Its source is in the crate gmp-mpfr-sys,
  whose version and licence texts are below. To link another GMP, patch that crate in Limbsmith's source
  and run `make dist`. Whoever passes this executable on must make both sources available with it.
- Rust's standard library, under the MIT licence or the Apache License 2.0, and these crates (crates/):
{crates}
"""


def output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(
        command, cwd=ROOT, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def build() -> Path:
    """Builds the executable, and refuses it if it would look for libraries that a plain machine lacks."""
    output("cargo", "build", "--release", "--locked", "--package", "limbsmith")
    metadata = json.loads(output("cargo", "metadata", "--format-version=1", "--no-deps"))
    executable = Path(metadata["target_directory"], "release", "limbsmith")
    dynamic = output("readelf", "--dynamic", executable)
    for kind, name in re.findall(r"\((NEEDED|RPATH|RUNPATH)\).*\[(.*)\]", dynamic):
        if kind != "NEEDED" or not SYSTEM_LIBRARIES.match(name):
            sys.exit(f"error: {executable} would not run on a plain machine: {kind} {name}")
    return executable


def mit_licence(package: dict[str, Any]) -> str:
    """The licence of a crate that names it and leaves its text out."""
    source = Path(package["manifest_path"]).with_name("src").joinpath("lib.rs").read_text()
    holders = re.findall(r"Copyright .*", source) or [f"Copyright {name}" for name in package["authors"]]
    if "MIT" not in package["license"].split(" OR ") or not holders:
        sys.exit(f"error: cannot find the licence of the crate {package['name']}")
    terms = (ROOT / "LICENSE-MIT").read_text()
    return "\n".join([*holders, "", terms[terms.index("Permission") :]])


def copy_crate_licences(folder: Path) -> list[str]:
    """Copies the licence files of each crate that is linked in, and returns a line about each."""
    tree = output("cargo", "tree", "-p", "limbsmith", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    lines = []
    for package in json.loads(output("cargo", "metadata", "--format-version=1", "--locked"))["packages"]:
        name, version = package["name"], package["version"]
        if package["source"] and (name, f"v{version}") in linked:
            lines.append(f"    {name} {version}: {package['license']}")
            target = folder / f"{name}-{version}"
            target.mkdir(parents=True)
            for file in Path(package["manifest_path"]).parent.iterdir():
                if file.is_file() and LICENCE_FILES.match(file.name):
                    shutil.copy(file, target)
            if not any(target.iterdir()):
                (target / "LICENSE-MIT").write_text(mit_licence(package))
    return sorted(lines)


def copy_licences(folder: Path) -> None:
    lean = Path(output(ROOT / "scripts/find-lean.sh").strip())
    (folder / "lean").mkdir(parents=True)
    for name in ["LICENSE", "LICENSES"]:
        shutil.copy(lean / name, folder / "lean")
    (folder / "NOTICE").write_text(NOTICE.format(crates="\n".join(copy_crate_licences(folder / "crates"))))


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def main() -> None:
    executable = build()
    version = output(executable, "--version").split()[-1]
    name = f"limbsmith-{version}-{platform.machine()}-{platform.system().lower()}"
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "dist") as scratch:
        folder, archive = Path(scratch, name), Path(scratch, f"{name}.tar.gz")
        copy_licences(folder / "third-party")
        for file in [executable, *ROOT.glob("README.md"), *ROOT.glob("LICENSE-*")]:
            shutil.copy(file, folder)
        for link in sys.argv[1:]:
            (folder / link).symlink_to(executable.name)
        for subfolder in ["docs", "examples"]:
            shutil.copytree(ROOT / subfolder, folder / subfolder)
        for command, path in SHARED_FILES.items():
            file = folder / "share" / path
            file.parent.mkdir(parents=True)
            file.write_text(output(executable, *command.split()))
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(folder, name, filter=without_owner)
        print(archive.replace(ROOT / "dist" / archive.name))


if __name__ == "__main__":
    main()
