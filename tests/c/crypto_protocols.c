/* Loads, makes, uses and writes private keys that Valgrind's memcheck takes for uninitialised, as it does random bytes.
 *
 *   crypto_protocols PATH some|all (FILE MASK)...
 *
 * A byte of MASK is not 0 where that of FILE is secret. It forces PATH on every primitive that has it, and prints for
 * each file the algorithm and what it did, and at the end "PRIMITIVE PATH" for each primitive. A file of the same
 * algorithm as the one before it is only loaded. `some` leaves out the calls that mostly repeat the steps of others.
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

static uint8_t file[LIMBSMITH_MAX_KEY_FILE_LEN], mask[sizeof file], out[sizeof file], secret[66] = {1, 2, 3};
static limbsmith_private_key key, other;
static limbsmith_public_key public_key, other_public;
static int algorithm, does_all;

/* A result must be secret until now, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    uint8_t bits[sizeof file], any = 0;

    REQUIRE(VALGRIND_GET_VBITS(result, bits, len) == 1);
    for (size_t i = 0; i < len; i++) {
        any |= bits[i];
    }
    REQUIRE(any != 0);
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

/* Whether a call was made, which some algorithms lack. Its result becomes public. */
static int gave(int result, const size_t *len)
{
    if (result == LIMBSMITH_ERROR_UNSUPPORTED) {
        return 0;
    }
    OK(result);
    publish(out, *len);
    return 1;
}

static void sign_and_agree(void)
{
    size_t len = sizeof out;

    if (gave(limbsmith_key_sign(&key, out, &len, file, 1), &len)) {
        OK(limbsmith_key_verify(&public_key, out, len, file, 1));
        printf(" sign");
    }
    len = sizeof out;
    if (gave(limbsmith_key_agree(&key, out, &len, &public_key), &len)) {
        printf(" agree");
    }
}

/* Prints how many formats took the key. */
static void write_key(void)
{
    static const int formats[] = {LIMBSMITH_FORMAT_PKCS8, LIMBSMITH_FORMAT_SEC1, LIMBSMITH_FORMAT_PKCS1};
    int count = 0;

    for (int i = 0; i < 6; i++) {
        size_t len = sizeof out;
        count += gave(limbsmith_private_key_encode(&key, out, &len, formats[i / 2] + i % 2 * LIMBSMITH_FORMAT_PEM), &len);
    }
    printf(" write%d", count);
}

static void generate(void)
{
    size_t len = sizeof out;

    OK(limbsmith_private_key_generate(&other, algorithm));
    OK(limbsmith_private_key_encode(&other, out, &len, LIMBSMITH_FORMAT_BARE));
    OK(limbsmith_private_key_init(&other, out, len, algorithm));
    publish(out, len);
    printf(" generate");
}

static void rsa_from_numbers(void)
{
    limbsmith_rsa_components numbers;
    size_t len = limbsmith_rsa_signature_len(&public_key);

    OK(limbsmith_rsa_private_key_components(&key, &numbers));
    OK(limbsmith_rsa_private_key_init(&other, &numbers));
    OK(limbsmith_rsa_pss_sign(&other, out, len, secret, 66, LIMBSMITH_SHA512, LIMBSMITH_SALT_LONGEST));
    publish(out, len);
    OK(limbsmith_rsa_pss_sign_digest(&other, out, len, secret, 48, LIMBSMITH_SHA384, 0));
    publish(out, len);
    printf(" numbers");
}

/* The mode is RFC 9180's: 1 adds a pre-shared key, and 2 a key of the sender. */
static void hpke(int mode, int turn)
{
    const size_t psk = mode & 1, enc_len = limbsmith_hpke_enc_len(algorithm);
    const limbsmith_hpke_setup setup = {
        LIMBSMITH_SHA256 + mode % 3, LIMBSMITH_CHACHA20POLY1305 + turn % 3, NULL, 0, secret, 32 * psk, file, psk};
    const limbsmith_private_key *sender = mode & 2 ? &other : NULL;
    const limbsmith_public_key *sender_public = mode & 2 ? &other_public : NULL;
    uint8_t enc[LIMBSMITH_HPKE_MAX_ENC_LEN], exported[40];
    limbsmith_hpke_ctx ctx;

    OK(limbsmith_hpke_sender_init(&ctx, enc, enc_len, &setup, &public_key, sender, psk ? secret : NULL, 66 * psk));
    OK(limbsmith_hpke_seal(&ctx, out, secret, 66, NULL, 0));
    publish(enc, enc_len);
    publish(out, 66 + 16);
    OK(limbsmith_hpke_receiver_init(&ctx, enc, enc_len, &setup, &key, sender_public));
    OK(limbsmith_hpke_open(&ctx, out, out, 66 + 16, NULL, 0));
    OK(limbsmith_verify(out, secret, 66));
    OK(limbsmith_hpke_export(&ctx, out, 100, NULL, 0));
    publish(out, 100);
    printf(" hpke%d", mode);
    if (!does_all) {
        return;
    }
    OK(limbsmith_hpke_seal_once(out, secret, 66, NULL, 0, enc, enc_len, &setup, &public_key, sender));
    publish(enc, enc_len);
    publish(out, 66 + 16);
    OK(limbsmith_hpke_open_once(out, out, 66 + 16, NULL, 0, enc, enc_len, &setup, &key, sender_public));
    OK(limbsmith_verify(out, secret, 66));
    OK(limbsmith_hpke_send_export(exported, 40, NULL, 0, enc, enc_len, &setup, &public_key, sender));
    publish(enc, enc_len);
    OK(limbsmith_hpke_receive_export(out, 40, NULL, 0, enc, enc_len, &setup, &key, sender_public));
    OK(limbsmith_verify(out, exported, 40));
    publish(out, 40);
}

static void use_key(int turn)
{
    derive_public(&public_key, &key);
    sign_and_agree();
    write_key();
    if (algorithm != LIMBSMITH_KEY_RSA) {
        generate();
    } else if (does_all) {
        rsa_from_numbers();
    }
    if (limbsmith_hpke_enc_len(algorithm) != 0) {
        OK(limbsmith_hpke_derive_key(&other, secret, 65, algorithm));
        derive_public(&other_public, &other);
        /* The last mode takes every step of the others. */
        for (int mode = does_all ? 0 : 3; mode < 4; mode++) {
            hpke(mode, turn + mode);
        }
    }
}

int main(int argc, char **argv)
{
    const char *primitive;

    REQUIRE(argc > 2);
    does_all = strcmp(argv[2], "all") == 0;
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    for (size_t i = 0; (primitive = limbsmith_primitive_at(i)) != NULL; i++) {
        (void)limbsmith_path_force(primitive, argv[1]);
    }
    for (int i = 3, turn = 0; i + 1 < argc; i += 2) {
        size_t len = read_file(argv[i], file);
        int before = algorithm;

        REQUIRE(read_file(argv[i + 1], mask) == len);
        (void)VALGRIND_SET_VBITS(file, mask, len);
        OK(limbsmith_private_key_decode(&key, file, len));
        printf("%d", algorithm = limbsmith_private_key_algorithm(&key));
        if (algorithm != before) {
            use_key(turn++);
        } else {
            len = sizeof out;
            REQUIRE(gave(limbsmith_private_key_encode(&key, out, &len, LIMBSMITH_FORMAT_PKCS8), &len));
        }
        printf("\n");
    }

    OK(limbsmith_x25519_generate(out));
    publish(out, 32);
    OK(limbsmith_x448_generate(out));
    publish(out, 56);
    OK(limbsmith_ed25519_generate(out));
    publish(out, 32);
    for (size_t i = 0; (primitive = limbsmith_primitive_at(i)) != NULL; i++) {
        printf("%s %s\n", primitive, limbsmith_path(primitive));
    }
    return 0;
}
