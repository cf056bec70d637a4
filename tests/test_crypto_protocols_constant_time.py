"""No branch or address depends on a secret in RSA, FFDHE, HPKE, or in making, reading and writing keys.

Only the verdicts that pass through `declassify` are excused, and the one branch of `base64ct` on its own.
"""

import base64
import functools
import json
import re

import pytest
from cryptography.hazmat.primitives.serialization import load_der_private_key

from crypto_keys import Private, algorithm, big_endian, openssl
from crypto_support import TARGET, compile_c, library
from support import FULL, ROOT, STRICT, TESTS, attempt, needs_x86_64, run

pytestmark = needs_x86_64

MEMCHECK = ["valgrind", f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"]
PATHS = ["adx", "portable"]
HPKE = "hpke0 hpke1 hpke2 hpke3" if FULL else "hpke3"
RSA = "sign write4 numbers" if FULL else "sign write4"
# Two keys of RSA may not be neighbours, or the second is only loaded.
WORK = {
    "rsa2048": RSA,
    "ed25519": "sign write2 generate",
    "rsa3072": RSA,
    "x25519": f"agree write2 generate {HPKE}",
    "rsa4096": RSA,
    "x448": f"agree write2 generate {HPKE}",
    "rsa8192": RSA,
    **{name: f"sign agree write4 generate {HPKE}" for name in ["P-256", "P-384", "P-521"]},
    "secp256k1": "sign agree write4 generate",
    **{f"ffdhe{bits}": "agree write2 generate" for bits in [2048, 3072, 4096, 6144, 8192]},
}
LABELS = {"PKCS8": b"PRIVATE KEY", "SEC1": b"EC PRIVATE KEY", "PKCS1": b"RSA PRIVATE KEY"}
PRIMITIVES = ["big", "curve25519", "curve448", "p256", "p384", "p521", "secp256k1"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    linking = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_protocols.c", tmp_path_factory.mktemp("protocols"), library("a"), *linking)


@functools.cache
def key_and_secrets(name):
    """An INTEGER's first byte, and the zero that may go before it, are public."""
    if not name.startswith("rsa"):
        key = Private.generate(name)
        return key, [key.encode("BARE")[name.startswith("ffdhe") :]]
    key = Private.decode(openssl(f"genrsa {name[3:]}"))
    theirs = load_der_private_key(key.encode("PKCS8"), None, unsafe_skip_rsa_key_validation=True)
    parts = ["d", "p", "q", "dmp1", "dmq1", "iqmp"]
    return key, [big_endian(getattr(theirs.private_numbers(), part))[1:] for part in parts]


def der_and_mask(name, form="PKCS8"):
    key, secrets = key_and_secrets(name)
    der = key.encode(form)
    mask = bytearray(len(der))
    for secret in secrets:
        start = der.index(secret)
        mask[start : start + len(secret)] = b"\xff" * len(secret)
    return der, bytes(mask)


def pem_and_mask(name, form="PKCS8"):
    """Pasted, with an indent and Windows line ends. A digit is secret if all six of its bits are."""
    der, mask = der_and_mask(name, form)
    digits = base64.b64encode(der)
    marks = bytes(255 * (digit == ord("/")) for digit in base64.b64encode(mask))
    first, last = (b"-----%s %s-----" % (word, LABELS[form]) for word in [b"BEGIN", b"END"])
    starts = range(0, len(digits), 61)
    lines = [first, *(digits[start : start + 61] for start in starts), last]
    masks = [bytes(len(first)), *(marks[start : start + 61] for start in starts), bytes(len(last))]
    return b"\r\n  ".join(lines), bytes(4).join(masks)


def files_of(name):
    """The first is used, and the others only loaded."""
    if not FULL:
        return [pem_and_mask(name), *([der_and_mask(name)] if name != "rsa2048" else [])]
    own_form = ["PKCS1"] if name.startswith("rsa") else ["SEC1"] if "write4" in WORK[name] else []
    return [make(name, form) for form in ["PKCS8", *own_form] for make in [pem_and_mask, der_and_mask]]


def memcheck(program, folder, path, files):
    names = [folder / str(index) for index in range(2 * len(files))]
    for name, contents in zip(names, [part for pair in files for part in pair], strict=True):
        name.write_bytes(contents)
    return attempt(*MEMCHECK, program, path, "all" if FULL else "some", *names)


def leaks(done):
    """A suppression would excuse every branch in `base64ct`. So its one is taken out here, by address."""
    assert done.returncode == 0, done.stderr[-6000:]
    places = set(re.findall(r"== (\S.*)\n==\d+== +at (0x\w+): (.*)", done.stderr))
    assert bool(places) != ("ERROR SUMMARY: 0 errors" in done.stderr)
    verdicts = [one for one in places if "Conditional" in one[0] and "Encoding>::decode_in_place" in one[2]]
    return places - set(verdicts[:1])


def assert_no_leak_on(path, done):
    assert not leaks(done), done.stderr[:6000]
    assert {f"{primitive} {path}" for primitive in PRIMITIVES} <= set(done.stdout.splitlines())


@pytest.mark.parametrize("path", PATHS)
def test_no_leak_under_valgrind(program, tmp_path, path):
    files, expected = [], []
    for name in WORK if FULL else ["rsa2048", "ffdhe2048", "x25519", "P-256"]:
        first, *others = files_of(name)
        number = algorithm("rsa" if name.startswith("rsa") else name)
        files += [first, *others]
        expected += [f"{number} {WORK[name]}"] + [str(number)] * len(others)
    done = memcheck(program, tmp_path, path, files)
    assert_no_leak_on(path, done)
    assert done.stdout.splitlines()[: len(expected)] == expected


@pytest.mark.parametrize(("make", "place"), [(der_and_mask, 2), (pem_and_mask, 34)])
def test_a_leak_is_noticed(program, tmp_path, make, place):
    """As a control, the tag of a structure is secret, or a digit that holds part of it."""
    file, mask = make("x25519")
    done = memcheck(program, tmp_path, "adx", [(file, mask[:place] + b"\xff" + mask[place + 1 :])])
    assert any("der::" in function for _, _, function in leaks(done)), done.stderr[:6000]


@pytest.fixture(scope="module")
def rust_program(tmp_path_factory):
    """On the very build that the C library holds."""
    if not FULL:
        pytest.skip("it needs LIMBSMITH_FULL=1")
    folder = tmp_path_factory.mktemp("rust")
    build = ["build", "--release", "--locked", "--package", "limbsmith-crypto-c", "--message-format=json"]
    files = [json.loads(line).get("filenames", []) for line in run("cargo", *build, cwd=ROOT).splitlines()]
    (crate,) = [name for some in files for name in some if "liblimbsmith_crypto-" in name and ".rlib" in name]
    run("gcc", "-c", "-O1", *STRICT, TESTS / "c/crypto_marks.c", "-o", folder / "marks.o")
    options = ["--edition=2024", "-Copt-level=3", "-Cstrip=debuginfo", f"-Clink-arg={folder / 'marks.o'}"]
    crates = [f"--extern=limbsmith_crypto={crate}", f"-Ldependency={TARGET / 'release/deps'}"]
    run("rustc", *options, *crates, TESTS / "rust/crypto_secrets.rs", "-o", folder / "secrets", cwd=ROOT)
    return folder / "secrets"


@pytest.mark.parametrize("path", PATHS)
def test_what_only_rust_offers_does_not_leak(rust_program, path):
    assert_no_leak_on(path, attempt(*MEMCHECK, rust_program, path))
