"""No branch or address depends on a secret in RSA, FFDHE, HPKE, or in loading and writing private keys.

Only the verdicts that pass through `declassify` are excused. Keys are read from DER and written as PEM.
"""

import pytest
from cryptography.hazmat.primitives.serialization import load_der_private_key

from crypto_keys import Private, algorithm, big_endian, openssl
from crypto_support import compile_c, library
from support import FULL, TESTS, attempt, needs_x86_64

pytestmark = needs_x86_64

LEAK = 99
WORK = {
    "rsa": "sign",
    "ffdhe2048": "agree",
    "ed25519": "sign",
    "x25519": "agree hpke",
    "x448": "agree hpke",
    "P-256": "agree hpke",
    "P-384": "agree hpke",
    "P-521": "agree hpke",
    "secp256k1": "agree",
}
PRIMITIVES = ["big", "curve25519", "curve448", "p256", "p384", "p521", "secp256k1"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    linking = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_protocols.c", tmp_path_factory.mktemp("protocols"), library("a"), *linking)


def der_and_mask(name):
    """An INTEGER's first byte, and the zero that may go before it, are public."""
    key = Private.decode(openssl("genrsa 2048")) if name == "rsa" else Private.generate(name)
    der = key.encode("PKCS8")
    if name == "rsa":
        numbers = load_der_private_key(der, None, unsafe_skip_rsa_key_validation=True).private_numbers()
        secrets = [big_endian(getattr(numbers, part))[1:] for part in ["d", "p", "q", "dmp1", "dmq1", "iqmp"]]
    else:
        secrets = [key.encode("BARE")[name.startswith("ffdhe") :]]
    mask = bytearray(len(der))
    for secret in secrets:
        start = der.index(secret)
        mask[start : start + len(secret)] = b"\xff" * len(secret)
    return der, bytes(mask)


def memcheck(program, folder, path, files):
    names = [folder / str(index) for index in range(2 * len(files))]
    for name, contents in zip(names, [part for pair in files for part in pair], strict=True):
        name.write_bytes(contents)
    excuse = f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"
    return attempt("valgrind", f"--error-exitcode={LEAK}", excuse, program, path, *names)


@pytest.mark.parametrize("path", ["adx", "portable"])
def test_no_leak_under_valgrind(program, tmp_path, path):
    names = [*WORK] if FULL else ["rsa", "ffdhe2048", "x25519", "P-256"]
    files = [der_and_mask(name) for name in names]
    done = memcheck(program, tmp_path, path, files)
    assert done.returncode == 0, done.stderr[:6000]
    assert done.stdout.startswith("".join(f"{algorithm(name)} {WORK[name]}\n" for name in names))
    assert {f"{primitive} {path}" for primitive in PRIMITIVES} <= set(done.stdout.splitlines())


def test_a_leak_is_noticed(program, tmp_path):
    """As a control, the tag of a structure is secret."""
    der, mask = der_and_mask("x25519")
    done = memcheck(program, tmp_path, "adx", [(der, mask[:2] + b"\xff" + mask[3:])])
    assert done.returncode == LEAK
    assert "limbsmith_private_key_decode" in done.stderr
