"""ECDH and ECDSA through the C interface: their results, and their constant time as compiled."""

import pytest

from crypto_support import compile_c, library
from support import TESTS, attempt, needs_x86_64, run

pytestmark = needs_x86_64

LEAK = 99
MEMCHECK = ["valgrind", f"--error-exitcode={LEAK}", f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"]
# Each curve's object identifier, in DER.
CURVES = {
    "p256": "06082a8648ce3d030107",
    "p384": "06052b81040022",
    "p521": "06052b81040023",
    "secp256k1": "06052b8104000a",
}
KEY, MESSAGE = bytes.fromhex("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721"), b"wv[vnX"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    flags = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_ec.c", tmp_path_factory.mktemp("ec"), library("a"), *flags)


def tagged(tag, contents):
    return bytes([tag, len(contents)]) + contents


@pytest.mark.parametrize("curve", CURVES)
def test_every_path_agrees_with_the_openssl_command(program, tmp_path, curve):
    rows = [line.split()[2:] for line in run(program).splitlines() if line.startswith(curve)]
    (results,) = {tuple(row) for row in rows if row != ["absent"]}
    point, shared, signature = map(bytes.fromhex, results)
    key = b"\2\1\1" + tagged(4, KEY.rjust(len(shared), b"\0")) + tagged(0xA0, bytes.fromhex(CURVES[curve]))
    for name, contents in {"key": tagged(0x30, key), "message": MESSAGE, "signature": signature}.items():
        (tmp_path / name).write_bytes(contents)
    for command in [
        "ec -inform DER -in key -pubout -outform DER -out public",
        "pkeyutl -derive -keyform DER -inkey key -peerform DER -peerkey public -out shared",
        "dgst -sha256 -keyform DER -verify public -signature signature message",
    ]:
        run("openssl", *command.split(), cwd=tmp_path)
    assert (tmp_path / "public").read_bytes().endswith(point)
    assert (tmp_path / "shared").read_bytes() == shared


def test_no_leak_under_valgrind(program):
    """Only the verdicts on a key and on a nonce are excused. It runs the same paths as a native run."""
    done = attempt(*MEMCHECK, program)
    assert done.returncode == 0, done.stderr[:6000]
    assert done.stdout == run(program)
    ran = [line.split()[:2] for line in done.stdout.splitlines()]
    assert ran == [[curve, path] for curve in CURVES for path in ["adx", "portable"]]
    if "absent" in done.stdout:
        pytest.skip("this processor cannot run the path adx")


def test_the_variable_time_of_verification_is_noticed(program):
    done = attempt(*MEMCHECK, "--exit-on-first-error=yes", program, "leak")
    assert done.returncode == LEAK
    assert "vartime" in done.stderr
