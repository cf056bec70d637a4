"""RSA-PSS and FFDHE on every path, against the OpenSSL in `cryptography` and the standards' formulas."""

import ctypes
import functools
import hashlib
import math
import random

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import dh, padding, rsa

from crypto_keys import (
    CONSTANTS,
    Private,
    Public,
    Refused,
    big_endian,
    call,
    function,
    group_prime,
    on_each_path,
    openssl,
    room,
    sized,
)
from support import FULL

HASHES = ["SHA224", "SHA256", "SHA384", "SHA512"]
SALTS = {"DIGEST": padding.PSS.DIGEST_LENGTH, "LONGEST": padding.PSS.MAX_LENGTH}
# RFC 7919's X, and the fewest bits that it asks of an exponent.
GROUPS = {
    2048: (560316, 225),
    3072: (2625351, 275),
    4096: (5736041, 325),
    6144: (15705020, 375),
    8192: (10965728, 400),
}


@functools.cache
def prime(bits, name):
    """Long primes are slow to find, so those are a group's."""
    if bits >= 2048:
        return group_prime(f"{name}{bits}")
    return int(openssl(f"prime -generate -bits {bits}"))


def components(p_bits, q_bits, e=65537):
    p, q = prime(p_bits, "ffdhe"), prime(q_bits, "modp_")
    while math.gcd(e, (p - 1) * (q - 1)) > 1:
        e += 2
    d = pow(e, -1, math.lcm(p - 1, q - 1))
    return {
        "n": p * q,
        "e": e,
        "d": d,
        "p": p,
        "q": q,
        "dp": d % (p - 1),
        "dq": d % (q - 1),
        "i": pow(q, -1, p),
    }


def our_key(numbers, zeros=0):
    parts = [bytes(zeros) + big_endian(number) for number in numbers.values()]
    words = [ctypes.cast(one, ctypes.c_void_p) if isinstance(one, bytes) else one for one in sized(*parts)]
    return Private("limbsmith_rsa_private_key_init", (ctypes.c_void_p * 16)(*words))


def our_public(n, e):
    return Public("limbsmith_rsa_public_key_init", *sized(big_endian(n), big_endian(e)))


def their_key(numbers):
    n, e, d, p, q, *rest = numbers.values()
    private = rsa.RSAPrivateNumbers(p, q, d, *rest, rsa.RSAPublicNumbers(e, n))
    return private.private_key(unsafe_skip_rsa_key_validation=True)


def choices(hash_name, salt):
    return CONSTANTS[hash_name], CONSTANTS.get(f"SALT_{salt}", salt)


def sign(key, message, hash_name="SHA256", salt="DIGEST", name="limbsmith_rsa_pss_sign"):
    out = room(function("limbsmith_rsa_signature_len")(key.public()))
    call(name, key, *sized(out, message), *choices(hash_name, salt))
    return out.raw


def verify(key, signature, message, hash_name="SHA256", salt="DIGEST", name="limbsmith_rsa_pss_verify"):
    call(name, key, *sized(signature, message), *choices(hash_name, salt))


# The bits of p and q, e, and the cases of the full run. The moduli end at several places in a byte.
SHAPES = [
    (1024, 1024, 65537, 1000),
    (1024, 1025, 3, 50),
    (1025, 1030, 2**64 - 999, 50),
    (512, 1601, 17, 50),
    (1536, 1536, 65537, 50),
    (2048, 2048, 65537, 20),
    (6144, 2048, 65537, 2),
    (4096, 4096, 65537, 5),
]


@pytest.mark.parametrize(("p_bits", "q_bits", "e", "cases"), SHAPES)
def test_signatures_in_both_directions(p_bits, q_bits, e, cases):
    numbers, rng = components(p_bits, q_bits, e), random.Random(p_bits)
    theirs, public = their_key(numbers), our_public(numbers["n"], numbers["e"])
    for _ in on_each_path("big"):
        key = our_key(numbers, zeros=rng.randrange(3))
        for _ in range(cases if FULL else 1 + cases // 50):
            message, name = rng.randbytes(rng.randrange(300)), rng.choice(HASHES)
            salt, algorithm = rng.choice([*SALTS, 0, rng.randrange(190)]), getattr(hashes, name)()
            pss = padding.PSS(padding.MGF1(algorithm), SALTS.get(salt, salt))
            ours, signature = sign(key, message, name, salt), theirs.sign(message, pss, algorithm)
            theirs.public_key().verify(ours, message, pss, algorithm)
            verify(public, signature, message, name, salt)
            verify(public, signature, message, name, "ANY")
            assert salt != 0 or ours == signature
    file = theirs.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    assert key.encode("PKCS8 PEM") == file


def numbers_of(name, key):
    out = (ctypes.c_size_t * 16)(*range(16))
    call(name, key, out)
    return [
        ctypes.string_at(start, length) if start else length
        for start, length in zip(out[::2], out[1::2], strict=True)
    ]


def test_a_keys_numbers_can_be_read():
    numbers = components(1024, 2048)
    key = Private.decode(our_key(numbers, zeros=2).encode("PKCS8"))
    lengths = [384, 0, 384, 128, 256, 128, 256, 128]
    expected = list(map(big_endian, numbers.values(), lengths))
    private, public = "limbsmith_rsa_private_key_components", "limbsmith_rsa_public_key_components"
    assert numbers_of(private, key) == expected
    assert numbers_of(public, key.public()) == expected[:2] + [0] * 6

    other = Private.generate("x25519")
    for name, right, wrong in [(private, key, other), (public, key.public(), other.public())]:
        for error, arguments in [
            ("KEY", [wrong, room(128)]),
            ("ARGUMENT", [None, room(128)]),
            ("ARGUMENT", [right, None]),
        ]:
            with pytest.raises(Refused, match=error):
                call(name, *arguments)


def test_digests_and_salts():
    key, digest = our_key(components(1024, 1024)), hashlib.sha256(b"abc").digest()
    assert sign(key, b"abc") != sign(key, b"abc")
    verify(key.public(), sign(key, digest, salt="ANY", name="limbsmith_rsa_pss_sign_digest"), b"abc")
    verify(
        key.public(),
        sign(key, b"abc", salt=222),
        digest,
        "SHA256",
        "LONGEST",
        "limbsmith_rsa_pss_verify_digest",
    )
    signature = sign(key, b"abc")
    for error, attempt in [
        ("LENGTH", lambda: sign(key, b"abc", salt=223)),
        ("LENGTH", lambda: sign(key, b"abc", salt=-4)),
        ("LENGTH", lambda: sign(key, b"abc", name="limbsmith_rsa_pss_sign_digest")),
        (
            "LENGTH",
            lambda: call("limbsmith_rsa_pss_sign", key, *sized(room(257), b""), *choices("SHA256", 0)),
        ),
        ("LENGTH", lambda: verify(key.public(), b"\0" + signature, b"abc")),
        ("LENGTH", lambda: verify(key.public(), b"", b"abc")),
        ("UNSUPPORTED", lambda: sign(key, b"abc", "BLAKE2B")),
        ("UNAUTHENTIC", lambda: verify(key.public(), signature, b"abd")),
        ("UNAUTHENTIC", lambda: verify(key.public(), signature, b"abc", "SHA384")),
        ("UNAUTHENTIC", lambda: verify(key.public(), signature, b"abc", salt=31)),
        ("UNAUTHENTIC", lambda: verify(key.public(), signature, b"abc", salt=33)),
        ("KEY", lambda: sign(Private.generate("ed25519"), b"")),
        ("KEY", lambda: verify(Private.generate("ed25519").public(), signature, b"")),
    ]:
        with pytest.raises(Refused, match=f"^{error}$"):
            attempt()


@pytest.mark.parametrize("q_bits", [1024, 1025, 1027])
def test_every_bit_of_the_padding_is_checked(q_bits):
    """The test signs changed paddings itself, by the textbook."""
    numbers = components(1024, q_bits)
    n, key, private = numbers["n"], our_key(numbers), their_key(numbers).private_numbers()
    public, bits = key.public(), n.bit_length()

    def root(m):
        s_p, s_q = pow(m, private.dmp1, private.p), pow(m, private.dmq1, private.q)
        return s_q + (s_p - s_q) * private.iqmp % private.p * private.q

    # Small enough to stay below n when the top bit is set.
    signatures = (int.from_bytes(sign(key, b"abc"), "big") for _ in range(1000))
    signature = next(s for s in signatures if pow(s, numbers["e"], n) + 2 ** (bits - 1) < n)
    encoded, length = pow(signature, numbers["e"], n), (bits + 7) // 8
    verify(public, big_endian(root(encoded), length), b"abc")
    places = (
        range(bits) if FULL else [0, 7, 8, 263, 264, 519, 520, 521, 528, 1000, bits - 9, bits - 2, bits - 1]
    )
    others = [0, 1, n - 1, n, 256**length - 1, n + signature]
    for bad in [root(encoded ^ 1 << place) for place in places] + [s for s in others if s < 256**length]:
        with pytest.raises(Refused, match="UNAUTHENTIC"):
            verify(public, big_endian(bad, length), b"abc", salt="ANY")


def test_bad_keys_are_refused():
    good = components(1024, 1024)
    n, p, q = good["n"], good["p"], good["q"]
    changes = [{name: value + step} for name, value in good.items() for step in [1, 2]]
    changes += [{name: 0} for name in ["e", "d", "p", "q", "dp", "dq", "i"]]
    changes += [{"p": q, "q": p}, {"p": 1, "q": n}, {"i": good["i"] + p}, {"dp": good["dp"] + p - 1}]
    changes += [{"d": good["d"] + 2 * (p - 1) * (q - 1)}, {"p": 2**20000 + 1}, {"dq": 2**20000 + 1}]
    for change in changes:
        with pytest.raises(Refused, match="^KEY$"):
            our_key(good | change)
    our_public(2**2047 + 1, 3)
    our_public(2**8192 - 1, 2**64 - 1)
    for error, pairs in {
        "LENGTH": [(2**2047 - 1, 3), (2**8192 + 1, 3), (0, 3), (n, 2**64 + 1)],
        "KEY": [(n + 1, 3), (n, 0), (n, 1), (n, 65536)],
    }.items():
        for pair in pairs:
            with pytest.raises(Refused, match=f"^{error}$"):
                our_public(*pair)


@pytest.mark.parametrize("bits", GROUPS)
def test_a_group_has_the_prime_of_the_formula(bits):
    (x, exponent_bits), guard = GROUPS[bits], 64
    term, e, count = 2 ** (bits - 130 + guard), 0, 0
    while term:
        e, count = e + term, count + 1
        term //= count
    p = 2**bits - 2 ** (bits - 64) + ((e >> guard) + x) * 2**64 - 1
    key = Private.generate(f"ffdhe{bits}")
    assert big_endian(p) in key.encode("PKCS8")
    assert p == group_prime(f"ffdhe{bits}")
    assert 8 * len(key.encode("BARE")) > exponent_bits


@pytest.mark.filterwarnings("ignore:.*Diffie-Hellman")
@pytest.mark.parametrize("bits", GROUPS)
def test_agreement_in_both_directions(bits):
    name, rng = f"ffdhe{bits}", random.Random(bits)
    group = dh.DHParameterNumbers(group_prime(name), 2).parameters()
    for _ in on_each_path("big"):
        for _ in range({2048: 1000, 3072: 20}.get(bits, 3) if FULL else 1):
            ours, theirs = (
                Private.new(name, rng.randbytes(rng.randrange(8, 70))),
                group.generate_private_key(),
            )
            our_number = int.from_bytes(ours.public().encode("BARE"), "big")
            shared = theirs.exchange(dh.DHPublicNumbers(our_number, group.parameter_numbers()).public_key())
            peer = Public.new(name, big_endian(theirs.public_key().public_numbers().y, bits // 8))
            assert ours.agree(peer) == shared


def test_peers_and_exponents_are_checked():
    name, rng = "ffdhe2048", random.Random(0)
    p = group_prime(name)
    q = (p - 1) // 2
    # Of a square and its negative, only the first is in the group.
    roots = [rng.randrange(2, 2 ** rng.randrange(2, 2048)) for _ in range(300)] + [2**64, 3 << 640, q]
    for square in [root**2 % p for root in roots] + [2, 2**128]:
        Public.new(name, big_endian(square, 256))
        with pytest.raises(Refused, match="^KEY$"):
            Public.new(name, big_endian(p - square, 256))
    for bad in [0, 1, p - 1, p, p + 1, p + 4, 2**2048 - 1]:
        with pytest.raises(Refused, match="^KEY$"):
            Public.new(name, big_endian(bad, 256))
    for bad in [0, q, q + 1, p]:
        with pytest.raises(Refused, match="^KEY$"):
            Private.new(name, big_endian(bad, 256))
    for kind, length in [(Public, 0), (Public, 255), (Public, 257), (Private, 0), (Private, 257)]:
        with pytest.raises(Refused, match="LENGTH"):
            kind.new(name, bytes(length))
    assert Private.new(name, big_endian(q - 1)).public().encode("BARE") == big_endian(q + 1)
    assert Private.new(name, b"\1").agree(Public.new(name, big_endian(4, 256))) == big_endian(4, 256)
