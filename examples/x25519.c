/* X25519 on a generated field: the key agreement of RFC 7748, section 6.1. `make demo` runs it.
 *
 *     limbsmith gen '2^255 - 19' --name fe
 *     cc -O2 -I. examples/x25519.c fe.c fe_x86_64.S
 *
 * The field is proved. The ladder and the inversion here are ordinary C.
 */
#include <stdio.h>
#include <string.h>

#include "fe.h"

/* out = z^(p - 2). Of the 255 bits of p - 2, only bits 2 and 4 are clear. */
static void invert(fe_elem *out, const fe_elem *z)
{
    fe_elem power;
    fe_one(&power);
    for (int bit = 254; bit >= 0; bit--) {
        fe_square(&power, &power);
        if (bit != 2 && bit != 4)
            fe_mul(&power, &power, z);
    }
    *out = power;
}

static void x25519(uint8_t out[FE_BYTES], const uint8_t secret[FE_BYTES], const uint8_t point[FE_BYTES])
{
    static const uint8_t a24_bytes[FE_BYTES] = {0x41, 0xdb, 0x01}; /* 121665 */
    uint8_t scalar[FE_BYTES], u[FE_BYTES];
    fe_elem a24, x1, x2, z2, x3, z3, a, b, c, d, e;

    memcpy(scalar, secret, FE_BYTES);
    scalar[0] &= 0xf8;
    scalar[31] |= 0x40;
    /* from_bytes reads all 256 bits, and the RFC wants the top one ignored. */
    memcpy(u, point, FE_BYTES);
    u[31] &= 0x7f;

    fe_from_bytes(&a24, a24_bytes);
    fe_from_bytes(&x1, u);
    fe_one(&x2);
    fe_zero(&z2);
    x3 = x1;
    fe_one(&z3);
    for (int index = 254; index >= 0; index--) {
        const int bit = (scalar[index / 8] >> (index % 8)) & 1;
        fe_swap(bit, &x2, &x3);
        fe_swap(bit, &z2, &z3);

        /* (x3 : z3) becomes the sum of the two points. */
        fe_add(&a, &x2, &z2);
        fe_sub(&b, &x2, &z2);
        fe_add(&c, &x3, &z3);
        fe_sub(&d, &x3, &z3);
        fe_mul(&d, &d, &a);
        fe_mul(&c, &c, &b);
        fe_add(&x3, &d, &c);
        fe_square(&x3, &x3);
        fe_sub(&z3, &d, &c);
        fe_square(&z3, &z3);
        fe_mul(&z3, &z3, &x1);

        /* (x2 : z2) is doubled. */
        fe_square(&a, &a);
        fe_square(&b, &b);
        fe_sub(&e, &a, &b);
        fe_mul(&x2, &a, &b);
        fe_mul(&z2, &a24, &e);
        fe_add(&z2, &z2, &a);
        fe_mul(&z2, &z2, &e);

        fe_swap(bit, &x2, &x3);
        fe_swap(bit, &z2, &z3);
    }
    invert(&z2, &z2);
    fe_mul(&x2, &x2, &z2);
    fe_to_bytes(out, &x2);
}

static void parse(uint8_t out[FE_BYTES], const char *hex)
{
    for (int index = 0; index < FE_BYTES; index++)
        sscanf(hex + 2 * index, "%2hhx", &out[index]);
}

static void show(const char *label, const uint8_t bytes[FE_BYTES])
{
    printf("%-20s", label);
    for (int index = 0; index < FE_BYTES; index++)
        printf("%02x", bytes[index]);
    printf("\n");
}

int main(void)
{
    static const uint8_t base_point[FE_BYTES] = {9};
    uint8_t alice[FE_BYTES], bob[FE_BYTES], expected[FE_BYTES];
    uint8_t alice_public[FE_BYTES], bob_public[FE_BYTES], alice_shared[FE_BYTES], bob_shared[FE_BYTES];

    parse(alice, "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
    parse(bob, "5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
    parse(expected, "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
    x25519(alice_public, alice, base_point);
    x25519(bob_public, bob, base_point);
    x25519(alice_shared, alice, bob_public);
    x25519(bob_shared, bob, alice_public);
    show("Alice's public key", alice_public);
    show("Bob's public key", bob_public);
    show("Alice computes", alice_shared);
    show("Bob computes", bob_shared);

    if (memcmp(alice_shared, expected, FE_BYTES) != 0 || memcmp(bob_shared, expected, FE_BYTES) != 0) {
        puts("That is not the shared secret of RFC 7748.");
        return 1;
    }
    puts("That is the shared secret of RFC 7748.");
    return 0;
}
