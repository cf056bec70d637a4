"""Ed25519 from C: its rules of acceptance against affine arithmetic, and its secrets under Valgrind."""

import ctypes
import hashlib
import itertools
import random

import pytest

from crypto_support import compile_c, library
from support import attempt, needs_x86_64, run

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
UNAUTHENTIC, BAD_KEY = -1, -8
PATHS = ["adx", "portable"]


def add(first, second):
    (x1, y1), (x2, y2) = first, second
    cross = D * x1 * x2 * y1 * y2 % P
    inverse = pow(1 - cross * cross, -1, P)
    return (x1 * y2 + y1 * x2) * (1 - cross) * inverse % P, (y1 * y2 + x1 * x2) * (1 + cross) * inverse % P


def times(k, point):
    total = (0, 1)
    for bit in f"{k:b}":
        total = add(add(total, total), point) if bit == "1" else add(total, total)
    return total


def lift(y):
    """The point whose x is even."""
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    roots = (pow(square, (P + 3) // 8, P) * pow(2, (P - 1) // 4 * i, P) % P for i in range(4))
    return next(x for x in roots if x * x % P == square and x % 2 == 0), y


def encode(point):
    return (point[1] | point[0] % 2 << 255).to_bytes(32, "little")


def digest(*pieces):
    return int.from_bytes(hashlib.sha512(b"".join(pieces)).digest(), "little")


BASE = lift(4 * pow(5, -1, P) % P)


@pytest.fixture(params=PATHS)
def c(request):
    """The shared library, on one path."""
    loaded = ctypes.CDLL(library("so"))
    loaded.limbsmith_path.restype = ctypes.c_char_p
    usual = loaded.limbsmith_path(b"curve25519")
    if loaded.limbsmith_path_force(b"curve25519", request.param.encode()) != 0:
        pytest.skip(f"this processor cannot run {request.param}")
    yield loaded
    loaded.limbsmith_path_force(b"curve25519", usual)


def test_points_of_mixed_and_low_order(c):
    """Every signature here meets the equation once it is multiplied by 8."""
    generator, rng, seen = times(L, lift(3)), random.Random(1), set()
    torsion = [times(i, generator) for i in range(8)]
    assert len(set(torsion)) == 8
    for a, r in itertools.product([0, rng.randrange(L)], [0, rng.randrange(L)]):
        keys, nonces = (
            [encode(add(point, t)) for t in torsion] for point in [times(a, BASE), times(r, BASE)]
        )
        for i, j, message in itertools.product(range(8), range(8), map(rng.randbytes, range(4))):
            k = digest(nonces[j], keys[i], message) % L
            signature = nonces[j] + ((r + k * a) % L).to_bytes(32, "little")
            balances = (j + k * i) % 8 == 0
            expected = BAD_KEY if a == 0 else 0 if r != 0 and balances else UNAUTHENTIC
            assert (
                c.limbsmith_ed25519_verify(signature, message, ctypes.c_size_t(len(message)), keys[i])
                == expected
            )
            assert c.limbsmith_ed25519_check_key(keys[i]) == (BAD_KEY if a == 0 else 0)
            seen.add((a != 0, r != 0, balances))
    assert len(seen) == 8


def test_new_seeds_differ(c):
    seeds = [ctypes.create_string_buffer(32) for _ in range(2)]
    assert [c.limbsmith_ed25519_generate(seed) for seed in seeds] == [0, 0]
    assert seeds[0].raw != seeds[1].raw


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    options = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_ed25519.c", tmp_path_factory.mktemp("ed25519"), library("a"), *options)


@needs_x86_64
@pytest.mark.parametrize("path", PATHS)
def test_no_leak_under_valgrind(program, path):
    """No branch is excused."""
    if run(program, path) == "absent\n":
        pytest.skip(f"this processor cannot run {path}")
    done = attempt("valgrind", "--error-exitcode=99", program, path)
    assert done.returncode == 0, done.stderr[:6000]

    expanded, message = hashlib.sha512(bytes([7] * 32)).digest(), bytes([9] * 200)
    a = int.from_bytes(expanded[:32], "little") % 2**254 // 8 * 8 + 2**254
    r = digest(expanded[32:], message) % L
    key, nonce = encode(times(a, BASE)), encode(times(r, BASE))
    signature = nonce + ((r + digest(nonce, key, message) * a) % L).to_bytes(32, "little")
    assert done.stdout.split() == [path, key.hex(), signature.hex(), signature.hex()]
