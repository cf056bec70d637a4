/* Calls the C functions of ECDH and ECDSA on every path, with keys, messages and random bytes that Valgrind's memcheck
 * takes for uninitialised.
 *
 *   crypto_ec        for each curve and path prints "CURVE PATH", and then "absent", or a public key, a shared secret
 *                    and a signature in DER
 *   crypto_ec leak   verifies a message that is still secret, as a control
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#include "crypto_adx.h"
#include "crypto_random.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define OK(call) REQUIRE((call) == 0)
#define FAILS(call, why) REQUIRE((call) == LIMBSMITH_ERROR_##why)

/* With RFC 6979's key for P-256, the first candidate for this message's nonce is rejected. */
static const uint8_t message[6] = {'w', 'v', '[', 'v', 'n', 'X'};
static const uint8_t key_end[32] = {
    0xc9, 0xaf, 0xa9, 0xd8, 0x45, 0xba, 0x75, 0x16, 0x6b, 0x5c, 0x21, 0x57, 0x67, 0xb1, 0xd6, 0x93,
    0x4e, 0x50, 0xc3, 0xdb, 0x36, 0xe8, 0x9b, 0x12, 0x7b, 0x8a, 0x62, 0x2b, 0x12, 0x0f, 0x67, 0x21,
};

/* A result must be secret until now, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    uint8_t secret = 1;
    (void)VALGRIND_GET_VBITS(result + len - 1, &secret, 1);
    REQUIRE(secret != 0);
    VALGRIND_MAKE_MEM_DEFINED(result, len);
}

static void print(const uint8_t *bytes, size_t len)
{
    putchar(' ');
    for (size_t i = 0; i < len; i++) {
        printf("%02x", bytes[i]);
    }
}

static void exercise(int curve, int leak)
{
    const int hash = LIMBSMITH_SHA256;
    size_t n = limbsmith_curve_scalar_len(curve), der_len = 7;
    uint8_t key[66] = {0}, other[66] = {0}, point[133], compressed[67], out[133], sig[132], der[139];
    uint8_t secret[sizeof message], digest[32];

    memcpy(key + n - 32, key_end, 32);
    memcpy(secret, message, sizeof secret);
    VALGRIND_MAKE_MEM_UNDEFINED(key, n);
    VALGRIND_MAKE_MEM_UNDEFINED(other, n);
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);

    FAILS(limbsmith_ec_public_key(point, 1 + 2 * n, other, n, curve), KEY);
    FAILS(limbsmith_ec_public_key(point, 2 * n, key, n, curve), LENGTH);
    FAILS(limbsmith_ec_public_key(point, 1 + 2 * n, NULL, n, curve), ARGUMENT);
    FAILS(limbsmith_ec_public_key(point, 1 + 2 * n, key, n, 0), UNKNOWN);
    OK(limbsmith_ec_public_key(point, 1 + 2 * n, key, n, curve));
    publish(point, 1 + 2 * n);
    OK(limbsmith_ec_public_key(compressed, 1 + n, key, n, curve));
    publish(compressed, 1 + n);
    OK(limbsmith_ec_convert(out, 1 + 2 * n, compressed, 1 + n, curve));
    REQUIRE(memcmp(out, point, 1 + 2 * n) == 0);
    print(point, 1 + 2 * n);

    out[2 * n] ^= 1;
    FAILS(limbsmith_ecdh(out, n, key, n, out, 1 + 2 * n, curve), KEY);
    OK(limbsmith_ecdh(out, n, key, n, compressed, 1 + n, curve));
    publish(out, n);
    print(out, n);

    limbsmith_sha256(digest, secret, sizeof secret);
    OK(limbsmith_ecdsa_sign_deterministic(sig, 2 * n, secret, sizeof secret, key, n, hash, curve));
    publish(sig, 2 * n);
    OK(limbsmith_ecdsa_sign_digest_deterministic(out, 2 * n, digest, 32, key, n, hash, curve));
    publish(out, 2 * n);
    REQUIRE(memcmp(out, sig, 2 * n) == 0);
    FAILS(limbsmith_ecdsa_to_der(der, &der_len, sig, 2 * n, curve), LENGTH);
    REQUIRE(der_len > 2 * n && der_len <= sizeof der);
    OK(limbsmith_ecdsa_to_der(der, &der_len, sig, 2 * n, curve));
    FAILS(limbsmith_ecdsa_from_der(out, 2 * n, der, der_len - 1, curve), ENCODING);
    memset(out, 0, sizeof out);
    OK(limbsmith_ecdsa_from_der(out, 2 * n, der, der_len, curve));
    REQUIRE(memcmp(out, sig, 2 * n) == 0);
    print(der, der_len);
    memset(out + n, 0, n - 1);
    OK(limbsmith_ecdsa_check_low_s(out, 2 * n, curve));
    memset(out + n, 0xf0, n);
    out[n] = n == 66 ? 1 : 0xf0;
    FAILS(limbsmith_ecdsa_check_low_s(out, 2 * n, curve), UNAUTHENTIC);

    OK(limbsmith_ecdsa_sign(out, 2 * n, secret, sizeof secret, key, n, hash, curve));
    publish(out, 2 * n);
    REQUIRE(memcmp(out, sig, 2 * n) != 0);
    OK(limbsmith_ecdsa_verify(out, 2 * n, leak ? secret : message, sizeof message, point, 1 + 2 * n, hash, curve));
    OK(limbsmith_ecdsa_sign_digest(out, 2 * n, digest, 32, key, n, hash, curve));
    publish(out, 2 * n);
    publish(digest, 32);
    OK(limbsmith_ecdsa_verify_digest(out, 2 * n, digest, 32, compressed, 1 + n, curve));

    OK(limbsmith_ec_generate(other, n, curve));
    OK(limbsmith_ec_public_key(point, 1 + 2 * n, other, n, curve));
    publish(point, 1 + 2 * n);
    FAILS(limbsmith_ecdsa_verify_digest(out, 2 * n, digest, 32, point, 1 + 2 * n, curve), UNAUTHENTIC);
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"p256", "p384", "p521", "secp256k1"};
    static const int curves[] = {LIMBSMITH_P256, LIMBSMITH_P384, LIMBSMITH_P521, LIMBSMITH_SECP256K1};
    const char *path;
    int leak = argc == 2 && strcmp(argv[1], "leak") == 0;

    for (size_t i = 0; i < (leak ? 1 : 4); i++) {
        int curve;
        OK(limbsmith_curve_by_name(&curve, names[i]));
        REQUIRE(curve == curves[i]);
        for (size_t j = 0; (path = limbsmith_path_at(names[i], j)) != NULL; j++) {
            if (limbsmith_path_force(names[i], path) == 0) {
                printf("%s %s", names[i], limbsmith_path(names[i]));
                exercise(curve, leak);
                putchar('\n');
            } else {
                printf("%s %s absent\n", names[i], path);
            }
        }
    }
    return 0;
}
