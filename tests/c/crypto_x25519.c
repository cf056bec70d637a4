/* Runs X25519 and X448 on scalars that Valgrind's memcheck takes for uninitialised.
 *
 *   crypto_x25519 PRIMITIVE PATH   prints the path that ran and a sum of all results, or "absent"
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#include "crypto_adx.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define MANY 11

static uint8_t scalars[MANY * 32], points[MANY * 32], out[MANY * 32];
static uint64_t sum;

/* Adds a result to the sum. It must be secret until then, or memcheck has lost track on the way. */
static void publish(size_t len)
{
    uint8_t secret = 1;
    (void)VALGRIND_GET_VBITS(out, &secret, 1);
    REQUIRE(secret != 0);
    VALGRIND_MAKE_MEM_DEFINED(out, len);
    for (size_t i = 0; i < len; i++) {
        sum = (sum ^ out[i]) * 0x100000001b3u;
    }
}

int main(int argc, char **argv)
{
    static const uint8_t zero[56];

    REQUIRE(argc == 3);
    if (limbsmith_path_force(argv[1], argv[2]) == LIMBSMITH_ERROR_UNSUPPORTED) {
        return puts("absent") < 0;
    }
    for (size_t i = 0; i < sizeof scalars; i++) {
        scalars[i] = (uint8_t)(i * i >> 3);
        points[i] = (uint8_t)(7 * i + 1);
    }
    VALGRIND_MAKE_MEM_UNDEFINED(scalars, sizeof scalars);

    if (strcmp(argv[1], "curve25519") == 0) {
        REQUIRE(limbsmith_x25519(out, scalars, points) == 0);
        publish(32);
        limbsmith_x25519_public_key(out, scalars);
        publish(32);
        REQUIRE(limbsmith_x25519(out, scalars, zero) == LIMBSMITH_ERROR_KEY);
    } else if (strcmp(argv[1], "curve448") == 0) {
        REQUIRE(limbsmith_x448(out, scalars, points) == 0);
        publish(56);
        limbsmith_x448_public_key(out, scalars);
        publish(56);
        REQUIRE(limbsmith_x448(out, scalars, zero) == LIMBSMITH_ERROR_KEY);
    } else {
        REQUIRE(limbsmith_x25519_many(out, scalars, points, MANY) == 0);
        publish(sizeof out);
        memset(points + 64, 0, 32);
        REQUIRE(limbsmith_x25519_many(out, scalars, points, MANY) == LIMBSMITH_ERROR_KEY);
        publish(sizeof out);
    }
    return printf("%s %016" PRIx64 "\n", limbsmith_path(argv[1]), sum) < 0;
}
