/* Loads private keys that Valgrind's memcheck takes for uninitialised, and signs, agrees and decrypts with them.
 *
 *   crypto_protocols PATH (FILE MASK)...
 *
 * A byte of MASK is not 0 where that of FILE is secret. It forces PATH on every primitive that has it, and prints for
 * each file the algorithm and what it did, and at the end "PRIMITIVE PATH" for each primitive.
 */
#include <stdio.h>
#include <stdlib.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#include "crypto_adx.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define OK(call) REQUIRE((call) == 0)

static uint8_t file[LIMBSMITH_MAX_KEY_FILE_LEN], mask[sizeof file], out[sizeof file], secret[66] = {1, 2, 3};
static limbsmith_private_key key, other;
static limbsmith_public_key public_key, other_public;

/* A result must be secret until now, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    uint8_t bits = 1;
    (void)VALGRIND_GET_VBITS(result + len - 1, &bits, 1);
    REQUIRE(bits != 0);
    VALGRIND_MAKE_MEM_DEFINED(result, len);
}

static size_t read_file(const char *name, uint8_t *contents)
{
    FILE *stream = fopen(name, "rb");
    REQUIRE(stream != NULL);
    size_t len = fread(contents, 1, sizeof file, stream);
    fclose(stream);
    return len;
}

static void derive_public(limbsmith_public_key *result, const limbsmith_private_key *private_key)
{
    OK(limbsmith_public_key_derive(result, private_key));
    VALGRIND_MAKE_MEM_DEFINED(result, sizeof *result);
}

static void sign(void)
{
    size_t len = sizeof out;

    OK(limbsmith_key_sign(&key, out, &len, file, 1));
    publish(out, len);
    OK(limbsmith_key_verify(&public_key, out, len, file, 1));
    printf(" sign");
}

static void agree(void)
{
    size_t len = sizeof out;
    int result = limbsmith_key_agree(&key, out, &len, &public_key);

    if (result != LIMBSMITH_ERROR_UNSUPPORTED) {
        OK(result);
        publish(out, len);
        printf(" agree");
    }
}

/* With a key for each side and a pre-shared one, which takes every step of the other modes. */
static void hpke(int algorithm, int aead)
{
    const limbsmith_hpke_setup setup = {LIMBSMITH_SHA256, aead, NULL, 0, secret, 32, (const uint8_t *)"id", 2};
    uint8_t enc[LIMBSMITH_HPKE_MAX_ENC_LEN];
    size_t enc_len = limbsmith_hpke_enc_len(algorithm);
    limbsmith_hpke_ctx ctx;

    OK(limbsmith_hpke_derive_key(&other, secret, 65, algorithm));
    derive_public(&other_public, &other);
    OK(limbsmith_hpke_sender_init(&ctx, enc, enc_len, &setup, &public_key, &other, secret, 66));
    OK(limbsmith_hpke_seal(&ctx, out, secret, 66, NULL, 0));
    publish(enc, enc_len);
    publish(out, 66 + 16);
    OK(limbsmith_hpke_receiver_init(&ctx, enc, enc_len, &setup, &key, &other_public));
    OK(limbsmith_hpke_open(&ctx, out, out, 66 + 16, NULL, 0));
    OK(limbsmith_verify(out, secret, 66));
    OK(limbsmith_hpke_export(&ctx, out, 100, NULL, 0));
    publish(out, 100);
    printf(" hpke");
}

int main(int argc, char **argv)
{
    const char *primitive;

    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    for (size_t i = 0; (primitive = limbsmith_primitive_at(i)) != NULL; i++) {
        (void)limbsmith_path_force(primitive, argv[1]);
    }
    for (int i = 2; i + 1 < argc; i += 2) {
        size_t len = read_file(argv[i], file);
        REQUIRE(read_file(argv[i + 1], mask) == len);
        (void)VALGRIND_SET_VBITS(file, mask, len);
        OK(limbsmith_private_key_decode(&key, file, len));
        derive_public(&public_key, &key);

        int algorithm = limbsmith_private_key_algorithm(&key);
        printf("%d", algorithm);
        /* ECDSA has its own test: its signature is public, and DER branches on it. */
        if (algorithm == LIMBSMITH_KEY_RSA || algorithm == LIMBSMITH_KEY_ED25519) {
            sign();
        }
        agree();
        if (limbsmith_hpke_enc_len(algorithm) != 0) {
            hpke(algorithm, LIMBSMITH_CHACHA20POLY1305 + i / 2 % 3);
        }
        len = sizeof out;
        OK(limbsmith_private_key_encode(&key, out, &len, LIMBSMITH_FORMAT_PKCS8 + LIMBSMITH_FORMAT_PEM));
        printf("\n");
    }
    for (size_t i = 0; (primitive = limbsmith_primitive_at(i)) != NULL; i++) {
        printf("%s %s\n", primitive, limbsmith_path(primitive));
    }
    return 0;
}
