"""The output of `limbsmith fiat` compiles under fiat-crypto's names and agrees with Python's integers."""

from pathlib import Path

import pytest

from fiat.check import check
from fiat.command import Command
from fiat.drivers import running
from fiat.invocations import DOWNSTREAM, PRIMES, SHIPPED, U, W
from support import FULL, sample

CURVE, SECP = PRIMES["25519"], PRIMES["secp256k1"]
CRYPTOPT = "--lang JSON --no-primitives --emit-all-casts"

OTHERS = {
    "CryptOpt unsaturated": Command(f"{U} {CRYPTOPT} 25519 64 '(auto)' {CURVE} carry_mul", 5),
    "CryptOpt Montgomery": Command(f"{W} {CRYPTOPT} p256 64 {PRIMES['p256']} square"),
    "wider tight bounds": Command(f"{U} --lang JSON --tight-bounds-mul-by 1.1 a 64 5 {CURVE}"),
    "CryptOpt's bounds": Command(
        f"{U} --no-wide-int --shiftr-avoid-uint1 --tight-bounds-mul-by 1.000001 a 64 5 {CURVE}"
    ),
    "second automatic count": Command(f"{U} --lang JSON a 64 '(auto1)' {CURVE}", 6),
    "wide integers": Command(f"{W} --widen-carry --widen-bytes --no-select a 64 '2^127 - 1'"),
    "composite modulus": Command(f"{W} a 32 '3^41 * 5'"),
    "one small limb": Command(f"{W} --lang JSON a 32 3329"),
    "saturated": Command(f"saturated_solinas a 64 {SECP}"),
    "Dettman magnitude": Command(
        f"dettman_multiplication --lang JSON --inbounds-multiplier 8 a 64 5 48 2 {SECP}"
    ),
    "conversion to bytes": Command(f"base_conversion --lang JSON a 64 5 {CURVE} 51 8"),
    "conversion of full limbs": Command(
        f"base_conversion --lang JSON --use-bitwidth-in --use-bitwidth-out a 64 4 {CURVE} 64 51/2"
    ),
    "conversion of loose limbs": Command(
        "base_conversion --lang JSON --inbounds '[2^44; 2^44; 2^42]' --inbounds-multiplier 11/10 "
        "--outbounds '[2^60; 2^60; 2^10]' --outbounds-multiplier 2 a 64 3 '2^130 - 5' 44 60"
    ),
}


def generate_and_check(command: Command, folder: Path) -> None:
    rounds = 20 if command.language == "JSON" else 150
    with running(command, command.generate(folder), folder) as code:
        check(code, command, 4 * rounds if FULL else rounds)


@pytest.mark.parametrize(
    "name",
    sample(
        ["nistec p256", "CIRCL ScMont", "RustCrypto p192 64", "BoringSSL 25519 64", "Zig std secp256k1"],
        list(DOWNSTREAM),
    ),
)
def test_what_projects_run(name: str, tmp_path: Path) -> None:
    generate_and_check(DOWNSTREAM[name], tmp_path)


@pytest.mark.parametrize(
    "name",
    sample(
        ["Java p224 32", "Go poly1305 32", "JSON poly1305 64", "JSON solinas 64", "Rust dettman 32"],
        list(SHIPPED),
    ),
)
def test_the_flags_of_the_shipped_files(name: str, tmp_path: Path) -> None:
    generate_and_check(SHIPPED[name], tmp_path)


@pytest.mark.parametrize("name", OTHERS)
def test_other_flags_and_strategies(name: str, tmp_path: Path) -> None:
    generate_and_check(OTHERS[name], tmp_path)


def test_code_for_another_modulus_is_noticed(tmp_path: Path) -> None:
    command, other = (Command(f"{W} a 64 '2^127 - {c}' add") for c in [1, 25])
    with running(command, other.generate(tmp_path), tmp_path) as code, pytest.raises(AssertionError):
        check(code, command, 20)
