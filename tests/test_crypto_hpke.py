"""HPKE through the C interface, in both directions with PyHPKE."""

import ctypes
import itertools
import random

import pytest
from pyhpke import AEADId, CipherSuite, KDFId, KEMId

from crypto_keys import CONSTANTS, Private, Public, Refused, algorithm, call, context, function, room, sized
from support import FULL

KEMS = {"P-256": 0x10, "P-384": 0x11, "P-521": 0x12, "x25519": 0x20, "x448": 0x21}
KDFS = {"SHA256": 1, "SHA384": 2, "SHA512": 3}
AEADS = {"AES128GCM": 1, "AES256GCM": 2, "CHACHA20POLY1305": 3, "HPKE_EXPORT_ONLY": 0xFFFF}


class Setup(ctypes.Structure):
    _fields_ = [("hash", ctypes.c_int), ("aead", ctypes.c_int)] + [
        field
        for name in ["info", "psk", "id"]
        for field in [(name, ctypes.c_char_p), (f"{name}_len", ctypes.c_size_t)]
    ]


def setup_of(kdf="SHA256", aead="AES128GCM", info=b"", psk=b"", psk_id=b""):
    return ctypes.pointer(Setup(CONSTANTS[kdf], CONSTANTS[aead], *sized(info, psk, psk_id)))


def room_for_enc(kem):
    return room(function("limbsmith_hpke_enc_len")(algorithm(kem)))


def sealed(ctx, message, ad=b""):
    out = room(len(message) + 16)
    call("limbsmith_hpke_seal", ctx, out, *sized(message, ad))
    return out.raw


def opened(ctx, message, ad=b""):
    out = room(len(message) - 16)
    call("limbsmith_hpke_open", ctx, out, *sized(message, ad))
    return out.raw


def exported(ctx, purpose, length):
    out = room(length)
    call("limbsmith_hpke_export", ctx, *sized(out, purpose))
    return out.raw


def check_case(rng, kem, kdf, aead, has_psk, authenticates):
    suite = CipherSuite.new(KEMId(KEMS[kem]), KDFId(KDFS[kdf]), AEADId(AEADS[aead]))
    info, ad, purpose, *messages = [rng.randbytes(rng.choice([0, rng.randrange(300)])) for _ in range(6)]
    psk = (
        [rng.randbytes(rng.randrange(32, 200)), rng.randbytes(rng.randrange(1, 50))]
        if has_psk
        else [b"", b""]
    )
    setup, length = setup_of(kdf, aead, info, *psk), rng.randrange(1, 200)
    seeds = [rng.randbytes(rng.randrange(32, 100)) for _ in range(3)]
    recipient, author, _ = [
        Private("limbsmith_hpke_derive_key", *sized(seed), algorithm(kem)) for seed in seeds
    ]
    their_recipient, their_author, ephemeral = map(suite.kem.derive_key_pair, seeds)
    sending = [recipient.public(), author if authenticates else None]
    receiving = [recipient, author.public() if authenticates else None]
    messages = [] if aead == "HPKE_EXPORT_ONLY" else messages

    def their_receiver(enc):
        author = their_author.public_key if authenticates else None
        return suite.create_recipient_context(enc, their_recipient.private_key, info, author, *psk)

    ctx, enc = context("limbsmith_hpke_ctx"), room_for_enc(kem)
    call("limbsmith_hpke_sender_init", ctx, *sized(enc), setup, *sending, None, 0)
    theirs = their_receiver(enc.raw)
    assert [theirs.open(sealed(ctx, message, ad), ad) for message in messages] == messages
    assert exported(ctx, purpose, length) == theirs.export(purpose, length)

    their_key = their_author.private_key if authenticates else None
    their_enc, theirs = suite.create_sender_context(
        their_recipient.public_key, info, their_key, *psk, ephemeral
    )
    ciphertexts, secret = [theirs.seal(message, ad) for message in messages], theirs.export(purpose, length)
    call("limbsmith_hpke_receiver_init", ctx, *sized(their_enc), setup, *receiving)
    assert [opened(ctx, ciphertext, ad) for ciphertext in ciphertexts] == messages
    assert exported(ctx, purpose, length) == secret
    call("limbsmith_hpke_sender_init", ctx, *sized(enc), setup, *sending, *sized(seeds[2]))
    assert (enc.raw, [sealed(ctx, message, ad) for message in messages]) == (their_enc, ciphertexts)

    # The forms for one call.
    out = room(length)
    call("limbsmith_hpke_receive_export", *sized(out, purpose, their_enc), setup, *receiving)
    assert out.raw == secret
    call("limbsmith_hpke_send_export", *sized(out, purpose, enc), setup, *sending)
    assert out.raw == their_receiver(enc.raw).export(purpose, length)
    if messages:
        out = room(len(ciphertexts[0]))
        call("limbsmith_hpke_seal_once", out, *sized(messages[0], ad, enc), setup, *sending)
        assert their_receiver(enc.raw).open(out.raw, ad) == messages[0]
        call("limbsmith_hpke_open_once", out, *sized(ciphertexts[0], ad, their_enc), setup, *receiving)
        assert out.raw[:-16] == messages[0]


@pytest.mark.parametrize("kem", KEMS)
def test_both_directions(kem):
    """The full run has 1,200 cases: every suite and mode five times."""
    rng, cases = random.Random(kem), [*itertools.product(KDFS, AEADS, [False, True], [False, True])]
    for case in cases * 5 if FULL else cases[::5]:
        check_case(rng, kem, *case)


def test_buffers_and_refusals():
    key, setup, enc = Private.generate("x25519"), setup_of(), room_for_enc("x25519")
    sender, receiver, spare = [context("limbsmith_hpke_ctx") for _ in range(3)]
    call("limbsmith_hpke_sender_init", sender, *sized(enc), setup, key.public(), None, None, 0)
    call("limbsmith_hpke_receiver_init", receiver, *sized(enc), setup, key, None)
    buffer, out = ctypes.create_string_buffer(b"hello", 21), ctypes.create_string_buffer(b"dirty", 5)
    call("limbsmith_hpke_seal", sender, buffer, buffer, 5, None, 0)

    start, public, big = ["limbsmith_hpke_sender_init", spare], key.public(), room(48)
    for error, name, *arguments in [
        ("UNAUTHENTIC", "limbsmith_hpke_open", receiver, out, buffer, 21, b"ad", 2),
        ("UNAUTHENTIC", "limbsmith_hpke_open", receiver, buffer, buffer, 21, b"ad", 2),
        ("UNAUTHENTIC", "limbsmith_hpke_open", receiver, out, buffer, 15, None, 0),
        ("ARGUMENT", "limbsmith_hpke_open", sender, out, buffer, 21, None, 0),
        ("ARGUMENT", "limbsmith_hpke_seal", receiver, buffer, b"", 0, None, 0),
        ("ARGUMENT", "limbsmith_hpke_seal", sender, buffer, b"", 0, buffer, 1),
        ("ARGUMENT", "limbsmith_hpke_seal", spare, buffer, b"", 0, None, 0),
        ("ARGUMENT", "limbsmith_hpke_seal_once", big, b"", 0, None, 0, big, 32, setup, public, None),
        ("ARGUMENT", *start, enc, 32, None, public, None, None, 0),
        ("ARGUMENT", *start, enc, 32, setup, public, None, None, 32),
        ("LENGTH", *start, enc, 31, setup, public, None, None, 0),
        ("LENGTH", *start, enc, 32, setup, public, None, b"", 0),
        ("LENGTH", *start, enc, 32, setup_of(psk=bytes(32)), public, None, None, 0),
        ("LENGTH", *start, enc, 32, setup_of(psk_id=b"id"), public, None, None, 0),
        ("UNKNOWN", *start, enc, 32, setup_of(aead="SHA256"), public, None, None, 0),
        ("UNSUPPORTED", *start, enc, 32, setup_of(kdf="SHA224"), public, None, None, 0),
        ("UNSUPPORTED", *start, enc, 32, setup, Private.generate("secp256k1").public(), None, None, 0),
        ("KEY", *start, enc, 32, setup, Public.new("x25519", bytes(32)), None, None, 0),
    ]:
        with pytest.raises(Refused, match=f"^{error}$"):
            call(name, *arguments)
    assert out.raw == bytes(5)
    call("limbsmith_hpke_open", receiver, buffer, buffer, 21, None, 0)
    assert buffer.raw[:5] == b"hello"
    assert len(room_for_enc("rsa")) == 0
