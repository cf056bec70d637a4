"""Hashing to curves through the C interface: under Valgrind, and beside noble-curves, a JavaScript peer."""

import ctypes
import json
import random
import shutil

import pytest

from crypto_support import compile_c, library
from support import FULL, ROOT, needs_x86_64, run

PATHS = ["adx", "portable"]
# For each curve: its primitive, and the module and object of noble-curves.
CURVES = {
    "P256_XMD:SHA-256_SSWU": ("p256", "nist", "p256_hasher"),
    "P384_XMD:SHA-384_SSWU": ("p384", "nist", "p384_hasher"),
    "P521_XMD:SHA-512_SSWU": ("p521", "nist", "p521_hasher"),
    "secp256k1_XMD:SHA-256_SSWU": ("secp256k1", "secp256k1", "secp256k1_hasher"),
    "edwards25519_XMD:SHA-512_ELL2": ("curve25519", "ed25519", "ed25519_hasher"),
    "BLS12381G1_XMD:SHA-256_SSWU": ("bls12_381", "bls12-381", "bls12_381.G1"),
}
PEER = """
import { readFileSync } from "node:fs";
const [module, object, method, file] = process.argv.slice(2);
const hasher = object.split(".").reduce((it, name) => it[name], await import(`@noble/curves/${module}.js`));
for (const [message, domain] of JSON.parse(readFileSync(file))) {
  console.log(hasher[method](Uint8Array.from(message), { DST: Uint8Array.from(domain) }).toHex());
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    flags = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_hash_to_curve.c", tmp_path_factory.mktemp("maps"), library("a"), *flags)


@needs_x86_64
@pytest.mark.parametrize("path", PATHS)
def test_no_leak_under_valgrind(program, path):
    native = run(program, path)
    if native == "absent\n":
        pytest.skip(f"this processor cannot run the path {path}")
    assert run("valgrind", "--error-exitcode=99", program, path) == native

    *suites, expansion = map(str.split, native.splitlines())
    assert [ran for _, ran, _, _ in suites] == [path] * 15
    assert expansion == ["expansion", "d8ccab23b5985ccea865c6c97b6e5b8350e794e603b4b97902f53a8a0d605615"]
    vectors = (ROOT / "crates/crypto/tests/library/rfc9380.txt").read_text().splitlines()
    for name, _, point, _ in suites[:12]:
        start = vectors.index(name)
        assert point == "".join(vectors[start + 3 : start + 5]), name


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    if not (FULL and shutil.which("npm")):
        pytest.skip("it needs LIMBSMITH_FULL=1 and npm")
    folder = tmp_path_factory.mktemp("noble")
    run("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "@noble/curves@2.5.2")
    (folder / "peer.mjs").write_text(PEER)
    return folder / "peer.mjs"


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize(("kind", "method"), [("RO", "hashToCurve"), ("NU", "encodeToCurve")])
def test_random_cases_agree_with_noble(peer, tmp_path, curve, kind, method):
    primitive, module, hasher = CURVES[curve]
    rng = random.Random(curve + kind)
    cases = [(rng.randbytes(index % 400), rng.randbytes(1 + index % 300)) for index in range(1000)]
    (tmp_path / "cases").write_text(json.dumps([[list(part) for part in case] for case in cases]))
    points = [*map(bytes.fromhex, run("node", peer, module, hasher, method, tmp_path / "cases").split())]

    ours, suite = ctypes.CDLL(str(library("so"))), ctypes.c_int()
    assert ours.limbsmith_hash_to_curve_by_name(ctypes.byref(suite), f"{curve}_{kind}_".encode()) == 0
    paths = [path for path in PATHS if ours.limbsmith_path_force(primitive.encode(), path.encode()) == 0]
    assert "portable" in paths
    for path in paths:
        assert ours.limbsmith_path_force(primitive.encode(), path.encode()) == 0
        for (message, domain), point in zip(cases, points, strict=True):
            out = ctypes.create_string_buffer(len(point))
            buffers = [part for it in (out, message, domain) for part in (it, ctypes.c_size_t(len(it)))]
            assert ours.limbsmith_hash_to_curve_compressed(*buffers, suite) == 0
            assert out.raw == point, path
