"""The library's keys, through its C interface, and the `openssl` command."""

import ctypes
import functools
import re
import subprocess
from collections.abc import Iterator
from typing import Any, Self

from crypto_support import library
from label_table import HEADER

CONSTANTS = {name: int(value) for name, value in re.findall(r"LIMBSMITH_(\w+) = (-?\d+)", HEADER.read_text())}
ERRORS = {
    value: name.removeprefix("ERROR_") for name, value in CONSTANTS.items() if name.startswith("ERROR_")
}
TYPES = {"int": ctypes.c_int, "size_t": ctypes.c_size_t}


class Refused(Exception):
    """Its message is the name of an error, such as KEY."""


@functools.cache
def function(name: str) -> Any:
    """With the types that the header declares."""
    found = re.search(rf"(\w+ \**){name}\(([^)]*)\);", HEADER.read_text())
    assert found, name
    result = ctypes.CDLL(str(library("so")))[name]
    result.restype = TYPES.get(found[1].strip(), ctypes.c_char_p)
    result.argtypes = [
        ctypes.c_void_p if "*" in one else TYPES[one.split()[0]] for one in found[2].split(",")
    ]
    return result


def call(name: str, *arguments: Any) -> None:
    if result := function(name)(*arguments):
        raise Refused(ERRORS[result])


def sized(*buffers: Any) -> list[Any]:
    """Each buffer, followed by its length."""
    return [part for buffer in buffers for part in [buffer, len(buffer)]]


def room(size: int) -> ctypes.Array[ctypes.c_char]:
    return ctypes.create_string_buffer(size)


def context(name: str) -> Any:
    (words,) = re.findall(rf"opaque\[(\d+)\]; }} {name};", HEADER.read_text())
    return (ctypes.c_uint64 * int(words))()


def algorithm(name: str) -> int:
    number = ctypes.c_int()
    call("limbsmith_key_by_name", ctypes.byref(number), name.encode())
    return number.value


def on_each_path(primitive: str) -> Iterator[str]:
    """Those that this processor has."""
    name = primitive.encode()
    usual = function("limbsmith_path")(name)
    try:
        for index in range(8):
            path = function("limbsmith_path_at")(name, index)
            if path and function("limbsmith_path_force")(name, path) == 0:
                yield path.decode()
    finally:
        call("limbsmith_path_force", name, usual)


class Key:
    TYPE = ""

    def __init__(self, maker: str, *arguments: Any) -> None:
        self._as_parameter_ = context(self.TYPE)
        call(maker, self, *arguments)

    def result(self, name: str, *arguments: Any) -> bytes:
        """Of a function that gives its output's length."""
        out = room(CONSTANTS["MAX_KEY_FILE_LEN"])
        length = ctypes.c_size_t(len(out))
        call(name, self, out, ctypes.byref(length), *arguments)
        return out.raw[: length.value]


def file_format(name: str) -> int:
    """Such as `PKCS8 PEM`."""
    return sum(CONSTANTS[f"FORMAT_{word}"] for word in name.split())


class Public(Key):
    TYPE = "limbsmith_public_key"

    @classmethod
    def new(cls, name: str, bare: bytes) -> Self:
        return cls("limbsmith_public_key_init", *sized(bare), algorithm(name))

    @classmethod
    def decode(cls, file: bytes) -> Self:
        return cls("limbsmith_public_key_decode", *sized(file))

    def encode(self, form: str) -> bytes:
        return self.result("limbsmith_public_key_encode", file_format(form))

    def verify(self, signature: bytes, message: bytes) -> None:
        call("limbsmith_key_verify", self, *sized(signature, message))


class Private(Key):
    TYPE = "limbsmith_private_key"

    @classmethod
    def new(cls, name: str, bare: bytes) -> Self:
        return cls("limbsmith_private_key_init", *sized(bare), algorithm(name))

    @classmethod
    def generate(cls, name: str) -> Self:
        return cls("limbsmith_private_key_generate", algorithm(name))

    @classmethod
    def decode(cls, file: bytes) -> Self:
        return cls("limbsmith_private_key_decode", *sized(file))

    def encode(self, form: str) -> bytes:
        return self.result("limbsmith_private_key_encode", file_format(form))

    def public(self) -> Public:
        return Public("limbsmith_public_key_derive", self)

    def sign(self, message: bytes) -> bytes:
        return self.result("limbsmith_key_sign", *sized(message))

    def agree(self, peer: Public) -> bytes:
        return self.result("limbsmith_key_agree", peer)


def openssl(command: str, given: bytes = b"", **options: Any) -> bytes:
    done = subprocess.run(
        ["openssl", *command.split()], input=given, capture_output=True, check=False, **options
    )
    assert done.returncode == 0, f"openssl {command}\n{done.stderr.decode()}"
    return bytes(done.stdout)


@functools.cache
def group_prime(name: str) -> int:
    """OpenSSL's prime for a group, such as ffdhe2048."""
    parameters = openssl(f"genpkey -genparam -algorithm DH -pkeyopt group:{name}")
    return int(re.findall(rb"INTEGER +:(\w+)", openssl("asn1parse", parameters))[0], 16)


def big_endian(number: int, length: int = 0) -> bytes:
    return number.to_bytes(length or (number.bit_length() + 7) // 8, "big")
