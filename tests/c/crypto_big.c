/* Runs each function on big numbers with operands that Valgrind's memcheck takes for uninitialised, on the path that the
 * argument names. Prints the path that ran, and the operands and results for each length; or "absent". */
#include <stdio.h>
#include <stdlib.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#include "crypto_adx.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define LONGEST 512

static void print(const uint8_t *number, size_t len)
{
    putchar(' ');
    for (size_t i = 0; i < len; i++) {
        printf("%02x", number[i]);
    }
}

/* A result must be secret until now, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    uint8_t secret = 1;
    (void)VALGRIND_GET_VBITS(result + len - 1, &secret, 1);
    REQUIRE(secret != 0);
    VALGRIND_MAKE_MEM_DEFINED(result, len);
    print(result, len);
}

/* Its low byte, for a number from -128 to 127. */
static void publish_int(int number)
{
    uint8_t byte = (uint8_t)number;
    publish(&byte, 1);
}

static void fill(uint8_t *number, size_t len)
{
    static uint32_t state = 1;
    for (size_t i = 0; i < len; i++) {
        state = state * 1664525 + 1013904223;
        number[i] = (uint8_t)(state >> 24) | (i + 1 == len);
    }
    print(number, len);
    VALGRIND_MAKE_MEM_UNDEFINED(number, len);
}

int main(int count, char **arguments)
{
    /* One block, the lengths with kernels of their own, five blocks, and the first length for Karatsuba's method. */
    static const size_t lengths[] = {3, 128, 192, 256, 257, LONGEST};
    uint8_t a[LONGEST], b[LONGEST], n[LONGEST], out[2 * LONGEST], carry;
    int (*const operations[])(const limbsmith_modulus *, limbsmith_residue *, const limbsmith_residue *,
                              const limbsmith_residue *) = {
        limbsmith_modulus_add, limbsmith_modulus_sub, limbsmith_modulus_mul};
    limbsmith_modulus modulus;
    limbsmith_residue x, y, z;
    int verdict;

    REQUIRE(count == 2);
    if (limbsmith_path_force("big", arguments[1]) != 0) {
        puts("absent");
        return 0;
    }
    for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++) {
        size_t len = lengths[i];

        printf("%s", limbsmith_path("big"));
        fill(a, len), fill(b, len), fill(n, len);
        REQUIRE(limbsmith_big_add(out, &carry, a, b, len) == 0);
        publish(out, len), publish(&carry, 1);
        REQUIRE(limbsmith_big_sub(out, &carry, a, b, len) == 0);
        publish(out, len), publish(&carry, 1);
        REQUIRE(limbsmith_big_compare(&verdict, a, b, len) == 0);
        publish_int(verdict);
        REQUIRE(limbsmith_big_mul(out, a, len, b, len) == 0);
        REQUIRE(limbsmith_modulus_init(&modulus, n, len) == 0);
        REQUIRE(limbsmith_modulus_bits(&modulus) > 8 * (len - 1));
        REQUIRE(limbsmith_modulus_reduce(&modulus, out, len, out, 2 * len) == 0);
        publish(out, len);
        REQUIRE(limbsmith_modulus_enter(&modulus, &x, a, len) == 0);
        REQUIRE(limbsmith_modulus_enter(&modulus, &y, b, len) == 0);
        for (size_t j = 0; j < 3; j++) {
            REQUIRE(operations[j](&modulus, &z, &x, &y) == 0);
            REQUIRE(limbsmith_modulus_leave(&modulus, out, len, &z) == 0);
            publish(out, len);
        }
        z = x;
        REQUIRE(limbsmith_modulus_square(&modulus, &z, &z) == 0);
        REQUIRE(limbsmith_modulus_leave(&modulus, out, len, &z) == 0);
        publish(out, len);
        publish_int(limbsmith_modulus_invert(&modulus, out, len, a, len));
        publish(out, len);
        publish_int(limbsmith_modulus_invert(&modulus, out, len, n, len));
        REQUIRE(limbsmith_modulus_pow_vartime(&modulus, out, len, a, len, (const uint8_t *)"\1\0\1", 3) == 0);
        publish(out, len);
        REQUIRE(limbsmith_modulus_pow(&modulus, out, len, a, len, b, 3) == 0);
        publish(out, len);
        if (len < LONGEST) {
            REQUIRE(limbsmith_modexp(out, a, b, n, len) == 0);
            publish(out, len);
        }
        putchar('\n');
    }
    return 0;
}
