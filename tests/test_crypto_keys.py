"""Key files, and keys of any algorithm, in both directions with the `openssl` command."""

import ctypes
import functools
import re
import shutil

import pytest

from crypto_keys import (
    CONSTANTS,
    Private,
    Public,
    Refused,
    algorithm,
    big_endian,
    call,
    context,
    file_format,
    function,
    openssl,
    room,
)
from crypto_support import compile_c, library, library_by_oldest_rust
from label_table import HEADER
from support import FULL, needs_x86_64, run

CURVES = {"P-256": "sha256", "P-384": "sha384", "P-521": "sha512", "secp256k1": "sha256"}
GROUPS = [f"ffdhe{bits}" for bits in [2048, 3072, 4096, 6144, 8192]]
OPTIONS = {
    **{name: name for name in ["x25519", "x448", "ed25519", "rsa"]},
    **{name: f"EC -pkeyopt ec_paramgen_curve:{name}" for name in CURVES},
    **{name: f"DH -pkeyopt group:{name}" for name in GROUPS},
}


@functools.cache
def their_key(name):
    return openssl(f"genpkey -algorithm {OPTIONS[name]}")


def our_key(name):
    return Private.decode(their_key(name)) if name == "rsa" else Private.generate(name)


def as_people_hold_it(pem):
    yield pem
    yield pem.replace(b"\n", b"\r\n")
    yield pem.rstrip()
    yield b"\xef\xbb\xbf" + pem + b"\r\n\r\n"
    yield (
        b"Bag Attributes\n    localKeyID: 01\n-----BEGIN X-----\nAA==\n-----END X-----\n" + pem + b"more text"
    )
    first, *body, last = pem.splitlines()
    digits = b"".join(body)
    yield b"\n".join([first, digits, last])
    yield b"\n".join([first, digits[:1], digits[1:30], b"", digits[30:-1], digits[-1:], last])
    yield b"tls:\n  key: |\n    " + pem.replace(b"\n", b"\n    ")
    for line_end in [b"\r", b" \t\n", b"\r\r\n", b" "]:
        yield pem.replace(b"\n", line_end)


@pytest.mark.parametrize("name", OPTIONS)
def test_their_files_load_and_ours_are_the_same(name):
    pem = their_key(name)
    private = {"PKCS8 PEM": pem, "PKCS8": openssl("pkcs8 -topk8 -nocrypt -outform DER", pem)}
    public = {"SPKI PEM": openssl("pkey -pubout", pem), "SPKI": openssl("pkey -pubout -outform DER", pem)}
    if name in CURVES:
        private |= {"SEC1 PEM": openssl("ec", pem), "SEC1": openssl("ec -outform DER", pem)}
    if name == "rsa":
        for form, flag in [("PKCS1 PEM", "PEM"), ("PKCS1", "DER")]:
            private[form] = openssl(f"rsa -traditional -outform {flag}", pem)
            public[form] = openssl(f"rsa -RSAPublicKey_out -outform {flag}", pem)
    for kind, files in [(Private, private), (Public, public)]:
        for form, file in files.items():
            for variant in as_people_hold_it(file) if "PEM" in form else [file]:
                key = kind.decode(variant)
                assert {form: key.encode(form) for form in files} == files
    key = Private.decode(pem)
    assert key.public().encode("SPKI") == public["SPKI"]
    assert function("limbsmith_private_key_algorithm")(key) == algorithm(name)
    assert function("limbsmith_public_key_algorithm")(key.public()) == algorithm(name)


@pytest.mark.parametrize("name", OPTIONS)
def test_openssl_works_with_our_keys(name, tmp_path):
    key, message = our_key(name), b"Meet at noon."
    assert openssl("pkey -pubout", key.encode("PKCS8 PEM")) == key.public().encode("SPKI PEM")
    files = {"key": key.encode("PKCS8 PEM"), "public": key.public().encode("SPKI PEM"), "message": message}
    for file, contents in files.items():
        (tmp_path / file).write_bytes(contents)

    if name in ["ed25519", "rsa", *CURVES]:
        scheme = "-in message -rawin" + (f" -digest {CURVES[name]}" if name in CURVES else "")
        scheme += " -digest sha256 -pkeyopt rsa_padding_mode:pss" if name == "rsa" else ""
        key.public().verify(openssl(f"pkeyutl -sign -inkey key {scheme}", cwd=tmp_path), message)
        (tmp_path / "signature").write_bytes(key.sign(message))
        openssl(f"pkeyutl -verify -pubin -inkey public -sigfile signature {scheme}", cwd=tmp_path)
        with pytest.raises(Refused, match="UNAUTHENTIC"):
            key.public().verify(key.sign(message), b"Meet at ten.")
    if name not in ["ed25519", "rsa"]:
        (tmp_path / "theirs").write_bytes(their_key(name))
        padded = "-pkeyopt pad:1" if name in GROUPS else ""
        shared = openssl(f"pkeyutl -derive -inkey theirs -peerkey public {padded}", cwd=tmp_path)
        assert key.agree(Public.decode(openssl("pkey -pubout", their_key(name)))) == shared
    if name != "rsa":
        assert Private.new(name, key.encode("BARE")).encode("PKCS8") == key.encode("PKCS8")
        assert Public.new(name, key.public().encode("BARE")).encode("SPKI") == key.public().encode("SPKI")


@pytest.mark.parametrize("curve", ["prime256v1", "secp384r1", "secp521r1", "secp256k1"])
def test_what_ecparam_and_ec_write(curve):
    pem = openssl(f"ecparam -genkey -name {curve}")
    assert pem.startswith(b"-----BEGIN EC PARAMETERS")
    variants = ["ec -no_public", "ec -conv_form compressed", "pkey -text"]
    for file in [pem, pem.replace(b"\n", b"\r\n"), *(openssl(variant, pem) for variant in variants)]:
        assert Private.decode(file).encode("SEC1 PEM") == openssl("ec", pem)
    compressed = Public.decode(openssl("ec -pubout -conv_form compressed", pem))
    assert compressed.encode("SPKI PEM") == openssl("ec -pubout", pem)
    der = openssl(f"ecparam -genkey -name {curve} -outform DER")
    assert der.endswith(Private.decode(der).encode("SEC1"))


def test_damaged_pem_is_refused():
    pem = their_key("P-384")
    first, line, *rest = pem.splitlines(keepends=True)
    lines = [line[1:], b"=" + line[1:], b"*" + line, line + b"====", b"\0" + line, b"\xc2\xa0" + line]
    files = [b"".join([first, changed, *rest]) for changed in lines]
    for file in [*files, pem.replace(b"END P", b"END EC P"), pem[:-3], pem.decode().encode("utf-16")]:
        with pytest.raises(Refused, match="^ENCODING$"):
            Private.decode(file)


def pss_key(md=None, mgf1_md=None, saltlen=None):
    options = {"md": md, "mgf1_md": mgf1_md, "saltlen": saltlen}
    words = [
        f"-pkeyopt rsa_pss_keygen_{name}:{value}" for name, value in options.items() if value is not None
    ]
    return openssl(" ".join(["genpkey -algorithm RSA-PSS", *words]))


@pytest.mark.parametrize(
    ("digest", "salt"),
    [(None, None), ("sha384", 48), *([("sha224", None), ("sha256", 0), ("sha512", 190)] if FULL else [])],
)
def test_a_key_that_is_only_for_pss_stays_so(tmp_path, digest, salt):
    pem = pss_key(digest, digest, salt)
    key, public = Private.decode(pem), Public.decode(openssl("pkey -pubout", pem))
    assert key.encode("PKCS8 PEM") == pem
    assert public.encode("SPKI PEM") == key.public().encode("SPKI PEM") == openssl("pkey -pubout", pem)
    for one in [key, public]:
        with pytest.raises(Refused, match="^UNSUPPORTED$"):
            one.encode("PKCS1")

    (tmp_path / "key").write_bytes(pem)
    (tmp_path / "signature").write_bytes(key.sign(b"abc"))
    openssl(f"dgst -{digest or 'sha256'} -prverify key -signature signature", b"abc", cwd=tmp_path)
    public.verify(openssl(f"dgst -{digest or 'sha256'} -sign key", b"abc", cwd=tmp_path), b"abc")


def test_the_parameters_of_a_key_bind_its_signatures():
    key = Private.decode(pss_key("sha256", "sha256", 40))
    der, public, out = key.encode("PKCS8"), key.public(), room(256)
    free = Private.decode(der[der.index(b"\4\x82", 60) + 4 :])
    for name, salt, is_allowed in [
        ("SHA256", 40, 1),
        ("SHA256", 41, 1),
        ("SHA256", 39, 0),
        ("SHA384", 48, 0),
    ]:
        arguments = [out, 256, None, 0, CONSTANTS[name], salt]
        expected = 0 if is_allowed else CONSTANTS["ERROR_KEY"]
        assert function("limbsmith_rsa_pss_sign")(key, *arguments) == expected
        call("limbsmith_rsa_pss_sign", free, *arguments)
        assert function("limbsmith_rsa_pss_verify")(public, *arguments) == expected
        assert (function("limbsmith_key_verify")(public, *arguments[:4]) == 0) == is_allowed

    # The hash of MGF1 becomes another, and then the tag of the salt's length.
    start, _, end = der.rpartition(bytes.fromhex("0304020105 00a203020128"))
    for middle, error in [
        ("0304020205 00a203020128", "UNSUPPORTED"),
        ("0304020105 00a203040128", "ENCODING"),
    ]:
        with pytest.raises(Refused, match=f"^{error}$"):
            Private.decode(start + bytes.fromhex(middle) + end)


@pytest.mark.parametrize(
    ("source", "command", "error"),
    [
        ("ed25519", "pkey -aes128 -passout pass:word", "ENCRYPTED"),
        ("x448", "pkcs8 -topk8 -passout pass:word -outform DER", "ENCRYPTED"),
        ("P-256", "ec -aes256 -passout pass:word", "ENCRYPTED"),
        ("rsa", "rsa -traditional -aes128 -passout pass:word", "ENCRYPTED"),
        ("P-256", "ec -param_enc explicit", "UNSUPPORTED"),
        ("P-256", "pkey -ec_param_enc explicit", "UNSUPPORTED"),
        ("P-256", "pkey -pubout", "ENCODING"),
        ("x448", "genpkey -algorithm ed448", "UNSUPPORTED"),
        ("x448", "ecparam -genkey -name secp224r1", "UNSUPPORTED"),
        ("x448", "ecparam -name prime256v1", "ENCODING"),
        ("x448", "genpkey -algorithm DH -pkeyopt group:modp_2048", "UNSUPPORTED"),
        ("x448", "genpkey -algorithm RSA-PSS -pkeyopt rsa_pss_keygen_md:sha384", "UNSUPPORTED"),
        ("P-256", "ec -conv_form hybrid", "UNSUPPORTED"),
        ("x448", "genrsa -primes 3 2048", "UNSUPPORTED"),
        ("x448", "genrsa 1024", "LENGTH"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(source, command, error):
    file = openssl(command, their_key(source))
    for variant in [file, file.replace(b"\n", b"\r\n")] if file.startswith(b"---") else [file]:
        with pytest.raises(Refused, match=f"^{error}$"):
            Private.decode(variant)


def tagged(tag, contents):
    size = big_endian(len(contents))
    return bytes([tag]) + (size if len(contents) < 128 else bytes([128 + len(size)]) + size) + contents


def inside(der):
    """The contents of the first value, and what follows it."""
    start = 2 + max(der[1] - 128, 0)
    end = start + (int.from_bytes(der[2:start], "big") or der[1])
    return der[start:end], der[end:]


@pytest.mark.parametrize("name", ["x25519", "x448", "ed25519", "P-256", "rsa", "ffdhe2048"])
def test_the_second_version_of_pkcs8_must_hold_its_own_public_key(name):
    key = our_key(name)
    der = key.encode("PKCS8")
    bits, _ = inside(inside(inside(key.public().encode("SPKI"))[0])[1])
    head = b"\2\1\1" + inside(der)[0][3:]
    assert Private.decode(tagged(0x30, head + tagged(0x81, bits))).encode("PKCS8") == der
    with pytest.raises(Refused, match="^KEY$"):
        Private.decode(tagged(0x30, head + tagged(0x81, bits[:-1] + bytes([bits[-1] ^ 2]))))


def test_refusals_of_the_c_interface():
    key, out, length = Private.generate("ed25519"), room(64), ctypes.c_size_t(63)
    with pytest.raises(Refused, match="LENGTH"):
        call("limbsmith_key_sign", key, out, ctypes.byref(length), None, 0)
    assert (length.value, out.raw) == (64, bytes(64))

    blank, public = context("limbsmith_private_key"), key.public()
    assert function("limbsmith_private_key_algorithm")(blank) == 0
    for error, name, *arguments in [
        ("ARGUMENT", "limbsmith_key_sign", key, out, None, None, 0),
        ("ARGUMENT", "limbsmith_key_sign", key, None, ctypes.byref(length), None, 0),
        ("ARGUMENT", "limbsmith_key_sign", blank, out, ctypes.byref(length), None, 0),
        ("ARGUMENT", "limbsmith_key_sign", public, out, ctypes.byref(length), None, 0),
        ("ARGUMENT", "limbsmith_key_verify", None, out, 64, None, 0),
        ("ARGUMENT", "limbsmith_private_key_decode", blank, None, 1),
        ("ARGUMENT", "limbsmith_random", None, 1),
        ("ENCODING", "limbsmith_private_key_decode", blank, None, 0),
        ("UNKNOWN", "limbsmith_private_key_generate", blank, 1),
        ("UNKNOWN", "limbsmith_private_key_encode", key, out, ctypes.byref(length), file_format("BARE PEM")),
        ("UNSUPPORTED", "limbsmith_private_key_encode", key, out, ctypes.byref(length), file_format("SEC1")),
        (
            "UNSUPPORTED",
            "limbsmith_public_key_encode",
            public,
            out,
            ctypes.byref(length),
            file_format("PKCS8"),
        ),
        ("UNSUPPORTED", "limbsmith_private_key_generate", key, algorithm("rsa")),
    ]:
        with pytest.raises(Refused, match=f"^{error}$"):
            call(name, *arguments)
    assert bytes(key._as_parameter_) == bytes(blank)

    call("limbsmith_random", out, 64)
    assert len(set(out.raw)) > 30


@needs_x86_64
@pytest.mark.parametrize("path", ["the best", "portable"])
@pytest.mark.parametrize("rust", ["current", "oldest"])
def test_the_stack_is_wiped_as_deep_as_it_was_used(tmp_path, path, rust):
    """What is left are return addresses and saved registers. Lazy binding would save more."""
    if rust == "oldest" and not (FULL and shutil.which("micromamba")):
        pytest.skip("the oldest Rust needs LIMBSMITH_FULL=1 and micromamba")
    shared = library_by_oldest_rust() if rust == "oldest" else library("so")
    program = compile_c("c/crypto_key_stack.c", tmp_path, shared, "-Wl,-z,now")
    # These are the header's figures, in its order.
    stack = re.search(r"Stack:.*?Public:", HEADER.read_text(), re.DOTALL)[0]
    small, power, load = (int(figure) << 10 for figure in re.findall(r"(\d+) KiB", stack))

    def calls_on(file):
        control, *calls = map(str.split, run(program, path, input=file.decode()).splitlines())
        assert int(control[2]) > 1900
        assert [call for call in calls if int(call[2]) > 160 and "key_verify" not in call[0]] == []
        return [(name, int(depth)) for name, depth, _ in calls]

    for name in ["x25519", "x448", "ed25519", *CURVES, "rsa", "ffdhe2048", "ffdhe8192"]:
        calls = calls_on(their_key(name))
        assert len(calls) >= 4
        for call_name, depth in calls:
            is_load = name == "rsa" and call_name.endswith(("decode", "init"))
            assert depth <= (load if is_load else power if name in ["rsa", *GROUPS] else small), (
                name,
                call_name,
            )

    # A digit of a secret number changes, which only the key's last check notices.
    for name, line, most in [("P-521", 2, small), ("rsa", 9, load)]:
        lines = their_key(name).splitlines(keepends=True)
        lines[line] = (b"B" if lines[line].startswith(b"A") else b"A") + lines[line][1:]
        ((outcome, depth),) = calls_on(b"".join(lines))
        assert (outcome, depth <= most) == ("refused", True)

    calls = calls_on(b"")
    # ECDH and ECDSA, the other curves, hashing to curves, hashes and ciphers, and big numbers.
    assert len(calls) == 16 + 12 + 17 + 87 + 2 * 16
    assert [
        name for name, depth in calls if depth > (power if re.search("modexp|pow", name) else small)
    ] == []
