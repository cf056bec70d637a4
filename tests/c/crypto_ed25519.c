/* Makes keys and signatures of Ed25519 from a seed and a message that Valgrind's memcheck takes for uninitialised.
 *
 *   crypto_ed25519 PATH    prints the path that ran, the public key and the signature; or "absent"
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#include "crypto_adx.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))

/* Each byte must be secret until now, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    putchar(' ');
    for (size_t i = 0; i < len; i++) {
        uint8_t secret = 1;
        (void)VALGRIND_GET_VBITS(result + i, &secret, 1);
        REQUIRE(secret != 0);
        VALGRIND_MAKE_MEM_DEFINED(result + i, 1);
        printf("%02x", result[i]);
    }
}

int main(int argc, char **argv)
{
    uint8_t seed[32], msg[200], public_key[32], sig[64], again[64];
    limbsmith_ed25519_ctx ctx;

    REQUIRE(argc == 2);
    if (limbsmith_path_force("curve25519", argv[1]) == LIMBSMITH_ERROR_UNSUPPORTED) {
        puts("absent");
        return 0;
    }
    memset(seed, 7, sizeof seed);
    memset(msg, 9, sizeof msg);
    VALGRIND_MAKE_MEM_UNDEFINED(seed, sizeof seed);
    VALGRIND_MAKE_MEM_UNDEFINED(msg, sizeof msg);

    limbsmith_ed25519_public_key(public_key, seed);
    REQUIRE(limbsmith_ed25519_sign(sig, msg, sizeof msg, seed) == 0);
    REQUIRE(limbsmith_ed25519_init(&ctx, seed) == 0);
    REQUIRE(limbsmith_ed25519_sign_with(&ctx, again, msg, sizeof msg) == 0);
    fputs(limbsmith_path("curve25519"), stdout);
    publish(public_key, sizeof public_key);
    publish(sig, sizeof sig);
    publish(again, sizeof again);
    putchar('\n');

    VALGRIND_MAKE_MEM_DEFINED(msg, sizeof msg);
    REQUIRE(limbsmith_ed25519_verify(sig, msg, sizeof msg, public_key) == 0);
    limbsmith_wipe(&ctx, sizeof ctx);
    REQUIRE(limbsmith_ed25519_sign_with(&ctx, again, msg, sizeof msg) == LIMBSMITH_ERROR_ARGUMENT);
    REQUIRE(limbsmith_ed25519_verify(sig, NULL, 1, public_key) == LIMBSMITH_ERROR_ARGUMENT);
    REQUIRE(limbsmith_ed25519_verify(sig, msg, sizeof msg, NULL) == LIMBSMITH_ERROR_ARGUMENT);
    REQUIRE(limbsmith_ed25519_generate(NULL) == LIMBSMITH_ERROR_ARGUMENT);
    return 0;
}
