"""The functions that are published as assembly."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpus.cache import build, crate
from corpus.entry import PRIMES, Entry

S2N = "aws-lc/third_party/s2n-bignum/s2n-bignum-imported"
MONTGOMERY = {"repr": "montgomery"}

# The parameter of BLS12-381, and its two primes by the width of blst's functions for them.
Z = -0xD201000000010000
BLS12_381 = {256: Z**4 - Z**2 + 1, 384: (Z - 1) ** 2 * (Z**4 - Z**2 + 1) // 3 + Z}


def s2n_object(curve: str, symbol: str) -> Path:
    root = crate("aws-lc-sys")
    headers = [root / S2N / "include", root / "aws-lc/include", root / "generated-include"]
    source = root / S2N / "x86_att" / curve / f"{symbol}.S"
    return build(symbol, "gcc", *(f"-I{folder}" for folder in headers), source)


def s2n_bignum() -> Iterator[Entry]:
    library = crate("aws-lc-sys") / S2N
    for curve, prime in PRIMES.items():
        for file in sorted((library / "x86_att" / curve).glob("*.S")):
            name = re.fullmatch(r"bignum_(mont)?(mul|sqr|add|sub|neg)_[a-z0-9]+(_alt)?", file.stem)
            if not name:
                continue
            options = MONTGOMERY if name[1] else {}
            if not name[1] and name[2] in ("mul", "sqr") and "reduced" not in summary(file.read_text()):
                options = {"inputs": "any"}
            built = s2n_object(curve, file.stem)
            op = name[2].replace("sqr", "square")
            yield Entry(f"s2n-bignum/{file.stem}", built, file.stem, prime, op, options)


def summary(text: str) -> str:
    """The line in which a file of s2n-bignum says what it computes and assumes."""
    return next(line for line in text.splitlines() if "z :=" in line)


def cryptopt() -> Iterator[Entry]:
    root = crate("boring-sys") / "deps/boringssl"
    claims = {"curve25519": {"inputs": "any", "output": "any"}, "p256": MONTGOMERY}
    for file in sorted((root / "third_party/fiat/asm").glob("*.S")):
        _, curve, _, op = file.stem.replace("sqr", "square").split("_")
        built = build(file.stem, "gcc", f"-I{root / 'include'}", file)
        yield Entry(f"cryptopt/{file.stem}", built, file.stem, PRIMES[curve], op, claims[curve])


def blst() -> Iterator[Entry]:
    for bits, prime in BLS12_381.items():
        functions = [
            ("add_mod", f"add_mod_{bits}", "add", {"args": "out,a,b,modulus"}),
            ("add_mod", f"sub_mod_{bits}", "sub", {"args": "out,a,b,modulus"}),
            ("add_mod", f"cneg_mod_{bits}", "neg", {"args": "out,a,1,modulus"}),
        ]
        suffix = "mont_sparse_256" if bits == 256 else "mont_384"
        for stem, x in [("mulq_mont", ""), ("mulx_mont", "x")]:
            functions += [
                (stem, f"mul{x}_{suffix}", "mul", {**MONTGOMERY, "args": "out,a,b,modulus,n0"}),
                (stem, f"sqr{x}_{suffix}", "square", {**MONTGOMERY, "args": "out,a,modulus,n0"}),
            ]
        for stem, symbol, op, options in functions:
            file = crate("blst") / f"blst/build/elf/{stem}_{bits}-x86_64.s"
            built = build(file.stem, "gcc", "-x", "assembler-with-cpp", file)
            yield Entry(f"blst/{symbol}", built, symbol, prime, op, options)
