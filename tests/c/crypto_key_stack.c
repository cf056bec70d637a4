/* Prints, for each call on the private key in a file, how deep it went into the stack and how many bytes it left there
 * that are not 0. The first call wipes nothing, as a control. An argument names a path to force. With no file, the
 * calls are those that take their secrets as bytes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>

#define DEPTH (1 << 20)
#define PAINT 0xa5

static uint8_t file[LIMBSMITH_MAX_KEY_FILE_LEN], out[sizeof file], enc[LIMBSMITH_HPKE_MAX_ENC_LEN];
static uint8_t secret[2048];
static limbsmith_private_key key, other;
static limbsmith_public_key public_key;
static limbsmith_hpke_ctx ctx;
static size_t depth, left, len;
static int result;

/* Measures the dead part of the stack, and paints it again. The first word of `secret` there ends the program. */
__attribute__((noinline)) static void survey(void)
{
    volatile uint8_t stack[DEPTH];
    __asm__ volatile("" : : "r"(stack) : "memory");
    depth = left = 0;
    for (size_t i = 0, run = 0; i < DEPTH; i++) {
        run = stack[i] == secret[run] ? run + 1 : stack[i] == secret[0];
        if (run == 8) {
            puts("the next call left a secret");
            exit(1);
        }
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

/* The calls on hashes and ciphers that wipe. tests/c/crypto_residue.c searches for the keys of the others. */
static void try_symmetric(void)
{
    static const uint8_t msg[2000], nonce[12], *const msgs[] = {msg, msg, msg, msg, msg, msg, msg, msg, msg};
    static const size_t lens[] = {900, 900, 800, 700, 600, 500, 400, 5, 0};
    static limbsmith_hash_ctx hasher;
    static limbsmith_hmac_ctx hmac;
    static limbsmith_aead_ctx aead;
    static limbsmith_chacha20_ctx stream;
    static limbsmith_poly1305_ctx mac;

    for (int hash = LIMBSMITH_SHA224; hash <= LIMBSMITH_BLAKE2S; hash++) {
        size_t n = limbsmith_hash_len(hash);
        for (size_t key_len = 64; key_len <= 320; key_len += 256) {
            (void)TRY(limbsmith_hmac(out, n, msg, sizeof msg, secret, key_len, hash));
            (void)TRY(limbsmith_hmac_verify(out, n, msg, sizeof msg, secret, key_len, hash));
            (void)TRY(limbsmith_hmac_init(&hmac, secret, key_len, hash));
            (void)TRY(limbsmith_hmac_finish(&hmac, out, n));
            (void)TRY(limbsmith_hkdf(out, 200, secret, key_len, msg, key_len, msg, 200, hash));
            (void)TRY(limbsmith_hkdf_expand(out, 200, secret, key_len, msg, 200, hash));
        }
        if (TRY(limbsmith_hash_init_keyed(&hasher, n, secret, n, hash))) {
            (void)TRY(limbsmith_hash_finish_many(&hasher, out, 9 * n, msgs, lens, 9));
            (void)TRY(limbsmith_hash_finish(&hasher, out, n));
        }
    }
    (void)TRY(limbsmith_aes128gcm_seal(out, msg, sizeof msg, msg, 200, nonce, secret));
    (void)TRY(limbsmith_aes128gcm_open(out, out, sizeof msg + 16, msg, 200, nonce, secret));
    (void)TRY(limbsmith_aes256gcm_seal(out, msg, sizeof msg, msg, 200, nonce, secret));
    (void)TRY(limbsmith_aes256gcm_open(out, out, sizeof msg + 16, msg, 200, nonce, secret));
    (void)TRY(limbsmith_aead_init(&aead, secret, 32, LIMBSMITH_AES256GCM));
    (void)TRY(limbsmith_chacha20(out, msg, sizeof msg, 0, nonce, secret));
    (void)TRY(limbsmith_chacha20_init(&stream, 0, nonce, secret));
    (void)TRY(limbsmith_poly1305_init(&mac, secret));
    (void)TRY(limbsmith_poly1305_finish(&mac, out));
}

static void try_numbers(const uint8_t *a, const uint8_t *n, size_t size)
{
    static limbsmith_modulus modulus;
    static limbsmith_residue x;
    static uint8_t carry;
    static int order;

    (void)TRY(limbsmith_big_add(out, &carry, a, n, size));
    (void)TRY(limbsmith_big_sub(out, &carry, a, n, size));
    (void)TRY(limbsmith_big_compare(&order, a, n, size));
    (void)TRY(limbsmith_big_mul(out, a, size, n, size));
    (void)TRY(limbsmith_modexp(out, a, a, n, size < 512 ? size : 512));
    (void)TRY(limbsmith_modulus_init(&modulus, n, size));
    (void)TRY(limbsmith_modulus_reduce(&modulus, out, size, a, 2048));
    (void)TRY(limbsmith_modulus_invert(&modulus, out, size, a, 11));
    (void)TRY(limbsmith_modulus_pow(&modulus, out, size, a, 2048, a, 9));
    (void)TRY(limbsmith_modulus_pow_vartime(&modulus, out, size, a, 2048, n, 9));
    (void)TRY(limbsmith_modulus_enter(&modulus, &x, a, 2048));
    (void)TRY(limbsmith_modulus_mul(&modulus, &x, &x, &x));
    (void)TRY(limbsmith_modulus_square(&modulus, &x, &x));
    (void)TRY(limbsmith_modulus_add(&modulus, &x, &x, &x));
    (void)TRY(limbsmith_modulus_leave(&modulus, out, size, &x));
    (void)TRY(limbsmith_modulus_sub(&modulus, &x, &x, &x));
}

static void try_bytes(void)
{
    static limbsmith_ed25519_ctx signer;
    static uint8_t point[133], modulus[sizeof secret];
    for (int curve = LIMBSMITH_P256; curve <= LIMBSMITH_SECP256K1; curve++) {
        size_t n = limbsmith_curve_scalar_len(curve);
        (void)TRY(limbsmith_ec_generate(secret, n, curve));
        (void)TRY(limbsmith_ec_public_key(point, 2 * n + 1, secret, n, curve));
        (void)TRY(limbsmith_ecdh(out, n, secret, n, point, 2 * n + 1, curve));
        (void)TRY(limbsmith_ecdsa_sign(out, 2 * n, NULL, 0, secret, n, LIMBSMITH_SHA512, curve));
    }
    (void)TRY(limbsmith_x25519_generate(secret));
    (void)TRY(limbsmith_x448_generate(secret));
    (void)TRY(limbsmith_ed25519_generate(secret));
    memset(secret, 0x6b, sizeof secret);
    memset(modulus, 0xd7, sizeof modulus);
    (void)TRY((limbsmith_x25519_public_key(point, secret), 0));
    (void)TRY(limbsmith_x25519(out, secret, point));
    (void)TRY(limbsmith_x25519_many(out, secret, modulus, 9));
    (void)TRY((limbsmith_x448_public_key(point, secret), 0));
    (void)TRY(limbsmith_x448(out, secret, point));
    (void)TRY((limbsmith_ed25519_public_key(point, secret), 0));
    (void)TRY(limbsmith_ed25519_sign(out, NULL, 0, secret));
    (void)TRY(limbsmith_ed25519_init(&signer, secret));
    (void)TRY(limbsmith_ed25519_sign_with(&signer, out, NULL, 0));
    for (int suite = LIMBSMITH_SUITE_P256_RO; suite <= LIMBSMITH_SUITE_BLS12381G1_SWIFTEC; suite++) {
        size_t n = limbsmith_hash_to_curve_len(suite);
        (void)TRY(limbsmith_hash_to_curve(out, n, secret, 40, modulus, 9, suite));
    }
    (void)TRY(limbsmith_hash_to_curve_compressed(out, 67, secret, 40, modulus, 9, LIMBSMITH_SUITE_P521_RO));
    (void)TRY(limbsmith_expand_message_xmd(out, 200, secret, 40, modulus, 9, LIMBSMITH_SHA512));
    try_symmetric();
    try_numbers(secret, modulus, 256);
    try_numbers(secret, modulus, sizeof secret);
}

int main(int argc, char **argv)
{
    const limbsmith_hpke_setup setup = {LIMBSMITH_SHA512, LIMBSMITH_AES256GCM, NULL, 0, NULL, 0, NULL, 0};
    size_t file_len = fread(file, 1, sizeof file, stdin);

    for (size_t i = 0; argc > 1 && limbsmith_primitive_at(i) != NULL; i++) {
        (void)limbsmith_path_force(limbsmith_primitive_at(i), argv[1]);
    }
    memset(secret, 0x6b, sizeof secret);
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
        limbsmith_rsa_components numbers;
        size_t signature_len = limbsmith_rsa_signature_len(&public_key);
        (void)TRY(limbsmith_rsa_private_key_components(&key, &numbers));
        (void)TRY(limbsmith_rsa_private_key_init(&other, &numbers));
        (void)TRY(limbsmith_rsa_pss_sign(&key, out, signature_len, NULL, 0, LIMBSMITH_SHA256, LIMBSMITH_SALT_ANY));
        (void)TRY(limbsmith_key_verify(&public_key, out, signature_len, NULL, 0));
    }
    size_t enc_len = limbsmith_hpke_enc_len(algorithm);
    (void)TRY(limbsmith_hpke_sender_init(&ctx, enc, enc_len, &setup, &public_key, &key, NULL, 0));
    (void)TRY(limbsmith_hpke_receiver_init(&ctx, enc, enc_len, &setup, &key, &public_key));
    (void)TRY(limbsmith_hpke_export(&ctx, out, 100, NULL, 0));
    (void)TRY(limbsmith_hpke_seal_once(out, NULL, 0, NULL, 0, enc, enc_len, &setup, &public_key, &key));
    (void)TRY(limbsmith_hpke_open_once(out, out, 16, NULL, 0, enc, enc_len, &setup, &key, &public_key));
    (void)TRY(limbsmith_hpke_send_export(out, 100, NULL, 0, enc, enc_len, &setup, &public_key, &key));
    (void)TRY(limbsmith_hpke_receive_export(out, 100, NULL, 0, enc, enc_len, &setup, &key, &public_key));
    (void)TRY(limbsmith_hpke_derive_key(&key, file, 66, algorithm));
    len = sizeof out;
    if (limbsmith_private_key_encode(&key, file, &len, LIMBSMITH_FORMAT_BARE) == 0) {
        file_len = len;
        (void)TRY(limbsmith_private_key_init(&key, file, file_len, algorithm));
    }
    (void)TRY(limbsmith_private_key_generate(&key, algorithm));
    return 0;
}
