/* Prints, for each call on the private key in a file, how deep it went into the stack and how many bytes it left there
 * that are not 0. The first call wipes nothing, as a control. An argument names a path to force. With no file, the
 * calls are those that take their secrets as bytes. */
#include <stdio.h>
#include <string.h>

#include <limbsmith_crypto.h>

#include "crypto_components.h"

#define DEPTH (1 << 20)
#define PAINT 0xa5

static uint8_t file[LIMBSMITH_MAX_KEY_FILE_LEN], out[sizeof file], enc[LIMBSMITH_HPKE_MAX_ENC_LEN];
static limbsmith_private_key key;
static limbsmith_public_key public_key;
static limbsmith_hpke_ctx ctx;
static size_t depth, left, len;
static int result;

/* Measures the dead part of the stack, and paints it again. */
__attribute__((noinline)) static void survey(void)
{
    volatile uint8_t stack[DEPTH];
    __asm__ volatile("" : : "r"(stack) : "memory");
    depth = left = 0;
    for (size_t i = 0; i < DEPTH; i++) {
        /* The array moves a little with the arguments that its caller has pushed. */
        depth += depth > 0 || (i >= 256 && stack[i] != PAINT);
        left += stack[i] != PAINT && stack[i] != 0;
        stack[i] = PAINT;
    }
}

__attribute__((noinline)) static int careless(void)
{
    volatile uint8_t copy[2000];
    for (size_t i = 0; i < sizeof copy; i++) {
        copy[i] = 1;
    }
    return copy[0] - 1;
}

#define TRY(call) \
    (len = sizeof out, survey(), result = (call), survey(), \
     result == 0 && printf("%.*s %zu %zu\n", (int)strcspn(&#call[1], "(") + 1, #call, depth, left))

static void try_bytes(void)
{
    static uint8_t secret[2048], point[133], modulus[sizeof secret];
    for (int curve = LIMBSMITH_P256; curve <= LIMBSMITH_SECP256K1; curve++) {
        size_t n = limbsmith_curve_scalar_len(curve);
        (void)TRY(limbsmith_ec_generate(secret, n, curve));
        (void)TRY(limbsmith_ec_public_key(point, 2 * n + 1, secret, n, curve));
        (void)TRY(limbsmith_ecdh(out, n, secret, n, point, 2 * n + 1, curve));
        (void)TRY(limbsmith_ecdsa_sign(out, 2 * n, NULL, 0, secret, n, LIMBSMITH_SHA512, curve));
    }
    memset(secret, 0x6b, sizeof secret);
    memset(modulus, 0xd7, sizeof modulus);
    (void)TRY((limbsmith_x25519_public_key(point, secret), 0));
    (void)TRY(limbsmith_x25519(out, secret, point));
    (void)TRY(limbsmith_x25519_many(out, secret, modulus, 9));
    (void)TRY((limbsmith_x448_public_key(point, secret), 0));
    (void)TRY(limbsmith_x448(out, secret, point));
    (void)TRY((limbsmith_ed25519_public_key(point, secret), 0));
    for (size_t n = 256; n <= sizeof secret; n *= 8) {
        (void)TRY(limbsmith_modexp(out, secret, secret, modulus, n < 512 ? n : 512));
        (void)TRY(limbsmith_modexp_vartime(out, secret, secret, modulus, n < 512 ? n : 512));
        (void)TRY(limbsmith_modmul(out, secret, secret, modulus, n));
        (void)TRY(limbsmith_modinv(out, secret, modulus, n));
        (void)TRY(limbsmith_big_mod(out, secret, n, modulus, n / 2));
        (void)TRY(limbsmith_big_mul(out, secret, n / 2, secret, n / 2));
    }
}

int main(int argc, char **argv)
{
    const limbsmith_hpke_setup setup = {LIMBSMITH_SHA512, LIMBSMITH_AES256GCM, NULL, 0, NULL, 0, NULL, 0};
    size_t file_len = fread(file, 1, sizeof file, stdin);

    for (size_t i = 0; argc > 1 && limbsmith_primitive_at(i) != NULL; i++) {
        (void)limbsmith_path_force(limbsmith_primitive_at(i), argv[1]);
    }
    (void)TRY(careless());
    if (file_len == 0) {
        try_bytes();
        return 0;
    }
    if (!TRY(limbsmith_private_key_decode(&key, file, file_len))) {
        printf("refused %zu %zu\n", depth, left);
        return 0;
    }
    (void)TRY(limbsmith_private_key_encode(&key, out, &len, LIMBSMITH_FORMAT_PKCS8 + LIMBSMITH_FORMAT_PEM));
    (void)TRY(limbsmith_public_key_derive(&public_key, &key));
    (void)TRY(limbsmith_key_sign(&key, out, &len, NULL, 0));
    (void)TRY(limbsmith_key_agree(&key, out, &len, &public_key));

    int algorithm = limbsmith_private_key_algorithm(&key);
    if (algorithm == LIMBSMITH_KEY_RSA) {
        const limbsmith_rsa_components numbers = components_of(&key, file);
        size_t signature_len = limbsmith_rsa_signature_len(&public_key);
        (void)TRY(limbsmith_rsa_private_key_init(&key, &numbers));
        (void)TRY(limbsmith_rsa_pss_sign(&key, out, signature_len, NULL, 0, LIMBSMITH_SHA256, LIMBSMITH_SALT_ANY));
        (void)TRY(limbsmith_key_verify(&public_key, out, signature_len, NULL, 0));
    }
    size_t enc_len = limbsmith_hpke_enc_len(algorithm);
    (void)TRY(limbsmith_hpke_sender_init(&ctx, enc, enc_len, &setup, &public_key, &key, NULL, 0));
    (void)TRY(limbsmith_hpke_receiver_init(&ctx, enc, enc_len, &setup, &key, &public_key));
    (void)TRY(limbsmith_hpke_export(&ctx, out, 100, NULL, 0));
    (void)TRY(limbsmith_hpke_seal_once(out, NULL, 0, NULL, 0, enc, enc_len, &setup, &public_key, &key));
    (void)TRY(limbsmith_hpke_derive_key(&key, file, 66, algorithm));
    len = sizeof out;
    if (limbsmith_private_key_encode(&key, file, &len, LIMBSMITH_FORMAT_BARE) == 0) {
        file_len = len;
        (void)TRY(limbsmith_private_key_init(&key, file, file_len, algorithm));
    }
    (void)TRY(limbsmith_private_key_generate(&key, algorithm));
    return 0;
}
