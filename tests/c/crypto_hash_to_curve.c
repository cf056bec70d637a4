/* Hashes a message that Valgrind's memcheck takes for uninitialised, in every suite, on the path that the argument
 * names. Prints the path that ran and the results for each suite, or "absent". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#include "crypto_adx.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))

static const struct {
    int suite;
    const char *name, *primitive;
    size_t compressed_len;
} cases[] = {
    {LIMBSMITH_SUITE_P256_RO, "P256_XMD:SHA-256_SSWU_RO_", "p256", 33},
    {LIMBSMITH_SUITE_P256_NU, "P256_XMD:SHA-256_SSWU_NU_", "p256", 33},
    {LIMBSMITH_SUITE_P384_RO, "P384_XMD:SHA-384_SSWU_RO_", "p384", 49},
    {LIMBSMITH_SUITE_P384_NU, "P384_XMD:SHA-384_SSWU_NU_", "p384", 49},
    {LIMBSMITH_SUITE_P521_RO, "P521_XMD:SHA-512_SSWU_RO_", "p521", 67},
    {LIMBSMITH_SUITE_P521_NU, "P521_XMD:SHA-512_SSWU_NU_", "p521", 67},
    {LIMBSMITH_SUITE_SECP256K1_RO, "secp256k1_XMD:SHA-256_SSWU_RO_", "secp256k1", 33},
    {LIMBSMITH_SUITE_SECP256K1_NU, "secp256k1_XMD:SHA-256_SSWU_NU_", "secp256k1", 33},
    {LIMBSMITH_SUITE_EDWARDS25519_RO, "edwards25519_XMD:SHA-512_ELL2_RO_", "curve25519", 32},
    {LIMBSMITH_SUITE_EDWARDS25519_NU, "edwards25519_XMD:SHA-512_ELL2_NU_", "curve25519", 32},
    {LIMBSMITH_SUITE_BLS12381G1_RO, "BLS12381G1_XMD:SHA-256_SSWU_RO_", "bls12_381", 48},
    {LIMBSMITH_SUITE_BLS12381G1_NU, "BLS12381G1_XMD:SHA-256_SSWU_NU_", "bls12_381", 48},
    {LIMBSMITH_SUITE_P256_SWIFTEC, "P256_XMD:SHA-256_SWIFTEC_RO_", "p256", 33},
    {LIMBSMITH_SUITE_SECP256K1_SWIFTEC, "secp256k1_XMD:SHA-256_SWIFTEC_RO_", "secp256k1", 33},
    {LIMBSMITH_SUITE_BLS12381G1_SWIFTEC, "BLS12381G1_XMD:SHA-256_SWIFTEC_RO_", "bls12_381", 48},
};

/* A result must be secret until now, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    uint8_t secret = 1;
    (void)VALGRIND_GET_VBITS(result + len / 2, &secret, 1);
    REQUIRE(secret != 0);
    VALGRIND_MAKE_MEM_DEFINED(result, len);
    putchar(' ');
    for (size_t i = 0; i < len; i++) {
        printf("%02x", result[i]);
    }
}

int main(int count, char **arguments)
{
    uint8_t msg[3] = {'a', 'b', 'c'}, out[132];

    REQUIRE(count == 2);
    VALGRIND_MAKE_MEM_UNDEFINED(msg, sizeof msg);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char text[64];
        const uint8_t *domain = (const uint8_t *)text;
        size_t domain_len = (size_t)snprintf(text, sizeof text, "QUUX-V01-CS02-with-%s", cases[i].name);
        size_t len = limbsmith_hash_to_curve_len(cases[i].suite), short_len = cases[i].compressed_len;
        int suite;

        REQUIRE(limbsmith_hash_to_curve_by_name(&suite, cases[i].name) == 0 && suite == cases[i].suite);
        if (limbsmith_path_force(cases[i].primitive, arguments[1]) != 0) {
            puts("absent");
            return 0;
        }
        printf("%s %s", cases[i].name, limbsmith_path(cases[i].primitive));
        REQUIRE(limbsmith_hash_to_curve(out, len, msg, sizeof msg, domain, domain_len, suite) == 0);
        publish(out, len);
        REQUIRE(limbsmith_hash_to_curve_compressed(out, short_len, msg, sizeof msg, domain, domain_len, suite) == 0);
        publish(out, short_len);
        putchar('\n');

        REQUIRE(limbsmith_hash_to_curve(out, len - 1, msg, 3, domain, 1, suite) == LIMBSMITH_ERROR_LENGTH);
        REQUIRE(limbsmith_hash_to_curve_compressed(out, len, msg, 3, domain, 1, suite) == LIMBSMITH_ERROR_LENGTH);
        REQUIRE(limbsmith_hash_to_curve(out, len, msg, 3, NULL, 0, suite) == LIMBSMITH_ERROR_LENGTH);
        REQUIRE(limbsmith_hash_to_curve(NULL, len, msg, 3, domain, 1, suite) == LIMBSMITH_ERROR_ARGUMENT);
    }
    REQUIRE(limbsmith_hash_to_curve_len(0) == 0);
    REQUIRE(limbsmith_hash_to_curve(out, 64, msg, 3, msg, 1, 16) == LIMBSMITH_ERROR_UNKNOWN);
    REQUIRE(limbsmith_expand_message_xmd(out, 32, out, 3, msg, 1, LIMBSMITH_SHA256) == LIMBSMITH_ERROR_ARGUMENT);
    REQUIRE(limbsmith_expand_message_xmd(out, 32, msg, 3, (const uint8_t *)"QUUX-V01-CS02-with-expander-SHA256-128", 38,
                                         LIMBSMITH_SHA256) == 0);
    printf("expansion");
    publish(out, 32);
    putchar('\n');
    return 0;
}
