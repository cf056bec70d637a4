/* Calls every function of the library's header: against OpenSSL, in place, with null pointers, and wrongly.
 * With an argument, it passes a null pointer to a function that can only abort. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/kdf.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define OK(call) REQUIRE((call) == 0)
#define FAILS(error, call) REQUIRE((call) == LIMBSMITH_ERROR_##error)
#define SAME(a, b, len) REQUIRE(memcmp(a, b, len) == 0)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ROOM 1200

typedef int cipher(uint8_t *, const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *, const uint8_t *);
typedef int blake2(uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *, size_t);

static const struct {
    int number;
    const char *name, *openssl;
    void (*sha2)(uint8_t *, const uint8_t *, size_t);
    blake2 *blake2;
} hashes[] = {
    {LIMBSMITH_SHA224, "sha224", "sha224", limbsmith_sha224, NULL},
    {LIMBSMITH_SHA256, "SHA-256", "sha256", limbsmith_sha256, NULL},
    {LIMBSMITH_SHA384, "sha384", "sha384", limbsmith_sha384, NULL},
    {LIMBSMITH_SHA512, "sha512", "sha512", limbsmith_sha512, NULL},
    {LIMBSMITH_BLAKE2B, "blake2b", "blake2b512", NULL, limbsmith_blake2b},
    {LIMBSMITH_BLAKE2S, "BLAKE2s", "blake2s256", NULL, limbsmith_blake2s},
};

static const struct {
    int number;
    const char *name;
    cipher *seal, *open;
    uint64_t limit;
} aeads[] = {
    {LIMBSMITH_CHACHA20POLY1305, "chacha20-poly1305", limbsmith_chacha20poly1305_seal,
     limbsmith_chacha20poly1305_open, (1ull << 38) - 64},
    {LIMBSMITH_AES128GCM, "aes-128-gcm", limbsmith_aes128gcm_seal, limbsmith_aes128gcm_open, (1ull << 36) - 32},
    {LIMBSMITH_AES256GCM, "aes-256-gcm", limbsmith_aes256gcm_seal, limbsmith_aes256gcm_open, (1ull << 36) - 32},
};

static uint8_t data[ROOM], out[ROOM], expected[ROOM];
static const uint8_t zeros[sizeof(limbsmith_aead_ctx)];
static const uint8_t *const key = data + 100, *const nonce = data + 200;

/* An empty input is passed as null. */
static const uint8_t *input(size_t len)
{
    return len ? data : NULL;
}

static uint8_t *in_place(void)
{
    return memcpy(out, data, ROOM);
}

static void encrypt(const char *name, const uint8_t *iv, size_t len, size_t ad_len)
{
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int written;

    REQUIRE(EVP_EncryptInit(ctx, EVP_get_cipherbyname(name), key, iv));
    REQUIRE(ad_len == 0 || EVP_EncryptUpdate(ctx, NULL, &written, data, (int)ad_len));
    REQUIRE(EVP_EncryptUpdate(ctx, expected, &written, data, (int)len));
    REQUIRE(EVP_EncryptFinal(ctx, expected + len, &written));
    REQUIRE(strcmp(name, "chacha20") == 0 || EVP_CIPHER_CTX_ctrl(ctx, EVP_CTRL_AEAD_GET_TAG, 16, expected + len));
    EVP_CIPHER_CTX_free(ctx);
}

static void test_hash(size_t which, size_t len)
{
    const EVP_MD *md = EVP_get_digestbyname(hashes[which].openssl);
    const uint8_t *msgs[3] = {input(len), NULL, input(len)};
    size_t size = (size_t)EVP_MD_get_size(md), lens[3] = {len, 0, len};
    limbsmith_hash_ctx ctx, copy;
    int hash;

    OK(limbsmith_hash_by_name(&hash, hashes[which].name));
    REQUIRE(hash == hashes[which].number && limbsmith_hash_len(hash) == size);
    REQUIRE(EVP_Digest(data, len, expected, NULL, md, NULL));
    for (int same = 0; same < 2; same++) {
        const uint8_t *msg = same ? in_place() : input(len);
        if (hashes[which].sha2) {
            hashes[which].sha2(out, msg, len);
        } else {
            OK(hashes[which].blake2(out, size, msg, len, NULL, 0));
        }
        SAME(out, expected, size);
        OK(limbsmith_hash(out, size, same ? in_place() : input(len), len, hash));
        SAME(out, expected, size);
    }
    OK(limbsmith_hash_many(in_place(), 3 * size, msgs, lens, 3, hash));
    SAME(out, expected, size);
    SAME(out + 2 * size, expected, size);

    OK(limbsmith_hash_init(&ctx, hash));
    OK(limbsmith_hash_update(&ctx, input(len / 3), len / 3));
    copy = ctx;
    OK(limbsmith_hash_update(&copy, data + len / 3, len - len / 3));
    FAILS(LENGTH, limbsmith_hash_finish(&copy, out, size - 1));
    OK(limbsmith_hash_finish(&copy, in_place(), size));
    SAME(out, expected, size);
    SAME(&copy, zeros, sizeof copy);
    FAILS(ARGUMENT, limbsmith_hash_update(&copy, data, 1));
    msgs[0] = data + len / 3, lens[0] = len - len / 3;
    OK(limbsmith_hash_finish_many(&ctx, in_place(), 2 * size, msgs, lens, 2));
    SAME(out, expected, size);

    if (hashes[which].blake2) {
        OK(hashes[which].blake2(expected, 20, data, len, key, 31));
        OK(limbsmith_hash_init_keyed(&ctx, 20, key, 31, hash));
        OK(limbsmith_hash_update(&ctx, data, len));
        OK(limbsmith_hash_finish(&ctx, out, 20));
        SAME(out, expected, 20);
    }
}

static void test_hmac_and_hkdf(size_t which, size_t len)
{
    const EVP_MD *md = EVP_get_digestbyname(hashes[which].openssl);
    EVP_PKEY_CTX *kdf = EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, NULL);
    int hash = hashes[which].number;
    size_t size = limbsmith_hash_len(hash), key_len = len % 140, derived = len + 1;
    limbsmith_hmac_ctx ctx, copy;

    REQUIRE(HMAC(md, data, (int)key_len, data, len, expected, NULL));
    OK(limbsmith_hmac(out, size, in_place(), len, input(key_len), key_len, hash));
    SAME(out, expected, size);
    OK(limbsmith_hmac_verify(expected, size, input(len), len, input(key_len), key_len, hash));
    FAILS(UNAUTHENTIC, limbsmith_hmac_verify(expected, size, data, len + 1, data, key_len, hash));
    FAILS(LENGTH, limbsmith_hmac_verify(expected, size - 1, data, len, data, key_len, hash));
    FAILS(LENGTH, limbsmith_hmac_verify(NULL, 0, data, len, data, key_len, hash));
    OK(limbsmith_hmac_init(&ctx, input(key_len), key_len, hash));
    OK(limbsmith_hmac_update(&ctx, input(len / 3), len / 3));
    copy = ctx;
    OK(limbsmith_hmac_update(&copy, data + len / 3, len - len / 3));
    FAILS(LENGTH, limbsmith_hmac_finish(&copy, out, size + 1));
    OK(limbsmith_hmac_finish(&copy, in_place(), size));
    SAME(out, expected, size);
    SAME(&copy, zeros, sizeof copy);

    REQUIRE(EVP_PKEY_derive_init(kdf) > 0 && EVP_PKEY_CTX_set_hkdf_md(kdf, md) > 0);
    REQUIRE(EVP_PKEY_CTX_set1_hkdf_key(kdf, key, 32) > 0 && EVP_PKEY_CTX_set1_hkdf_salt(kdf, data, (int)key_len) > 0);
    REQUIRE(EVP_PKEY_CTX_add1_hkdf_info(kdf, nonce, 12) > 0 && EVP_PKEY_derive(kdf, expected, &derived) > 0);
    EVP_PKEY_CTX_free(kdf);
    OK(limbsmith_hkdf(out, derived, in_place() + 100, 32, input(key_len), key_len, nonce, 12, hash));
    SAME(out, expected, derived);
    OK(limbsmith_hkdf_extract(out, size, key, 32, input(key_len), key_len, hash));
    OK(limbsmith_hkdf_expand(out, derived, out, size, nonce, 12, hash));
    SAME(out, expected, derived);
}

static void test_chacha20_and_poly1305(size_t len)
{
    uint8_t iv[16] = {5, 1};
    limbsmith_chacha20_ctx stream;
    limbsmith_poly1305_ctx mac;

    memcpy(iv + 4, nonce, 12);
    encrypt("chacha20", iv, len, 0);
    OK(limbsmith_chacha20(len ? out : NULL, input(len), len, 261, nonce, key));
    SAME(out, expected, len);
    OK(limbsmith_chacha20(out, in_place(), len, 261, nonce, key));
    SAME(out, expected, len);
    OK(limbsmith_chacha20_init(&stream, 261, nonce, key));
    OK(limbsmith_chacha20_update(&stream, in_place(), input(len / 3), len / 3));
    OK(limbsmith_chacha20_update(&stream, out + len / 3, out + len / 3, len - len / 3));
    SAME(out, expected, len);

    REQUIRE(EVP_Q_mac(NULL, "POLY1305", NULL, NULL, NULL, key, 32, data, len, expected, 16, NULL));
    limbsmith_poly1305(out, len ? in_place() : NULL, len, key);
    SAME(out, expected, 16);
    OK(limbsmith_poly1305_verify(expected, input(len), len, key));
    FAILS(UNAUTHENTIC, limbsmith_poly1305_verify(expected, data, len + 1, key));
    OK(limbsmith_poly1305_init(&mac, key));
    OK(limbsmith_poly1305_update(&mac, input(len / 3), len / 3));
    OK(limbsmith_poly1305_update(&mac, data + len / 3, len - len / 3));
    OK(limbsmith_poly1305_finish(&mac, in_place()));
    SAME(out, expected, 16);
    FAILS(ARGUMENT, limbsmith_poly1305_finish(&mac, out));
}

static void test_aead(size_t which, size_t len)
{
    /* The context is tried at every alignment that its type allows. */
    uint64_t *room = malloc(sizeof(limbsmith_aead_ctx) + 56);
    limbsmith_aead_ctx *ctx = (limbsmith_aead_ctx *)(room + len % 8);
    size_t ad_len = len % 23;
    const uint8_t *ad = input(ad_len);
    int aead;

    OK(limbsmith_aead_by_name(&aead, aeads[which].name));
    REQUIRE(aead == aeads[which].number);
    encrypt(aeads[which].name, nonce, len, ad_len);
    OK(aeads[which].seal(out, input(len), len, ad, ad_len, nonce, key));
    SAME(out, expected, len + 16);
    OK(aeads[which].open(len ? out : NULL, expected, len + 16, ad, ad_len, nonce, key));
    SAME(out, data, len);
    FAILS(UNAUTHENTIC, aeads[which].open(out, expected, len + 16, data, ad_len + 1, nonce, key));
    SAME(out, zeros, len);

    OK(limbsmith_aead_init(ctx, key, limbsmith_aead_key_len(aead), aead));
    OK(limbsmith_aead_seal(ctx, out, in_place(), len, ad, ad_len, nonce));
    SAME(out, expected, len + 16);
    SAME(out + len + 16, data + len + 16, ROOM - len - 16);
    FAILS(UNAUTHENTIC, limbsmith_aead_open(ctx, out, out, len + 16, ad, ad_len, nonce + 1));
    SAME(out, expected, len + 16);
    OK(limbsmith_aead_open(ctx, out, out, len + 16, ad, ad_len, nonce));
    SAME(out, data, len);
    limbsmith_wipe(ctx, sizeof *ctx);
    SAME(ctx, zeros, sizeof *ctx);
    FAILS(ARGUMENT, limbsmith_aead_seal(ctx, out, data, len, ad, ad_len, nonce));
    free(room);
}

/* No refusal may write to `out`. The huge lengths are refused before a byte is read. */
static void test_refusals(void)
{
    const uint8_t *msgs[2] = {data, NULL}, *inside[1] = {out + 31};
    size_t lens[2] = {1, 1};
    limbsmith_hash_ctx hash;
    limbsmith_chacha20_ctx stream;
    limbsmith_aead_ctx aead;
    int number;

    in_place();
    for (size_t i = 0; i < COUNT(aeads); i++) {
        FAILS(TOO_LONG, aeads[i].seal(out, data, aeads[i].limit + 1, NULL, 0, nonce, key));
        FAILS(TOO_LONG, aeads[i].open(out, data, aeads[i].limit + 17, NULL, 0, nonce, key));
        FAILS(TOO_LONG, aeads[i].seal(out, data, SIZE_MAX, NULL, 0, nonce, key));
        FAILS(TOO_LONG, aeads[i].seal(out, data, 1, data, SIZE_MAX, nonce, key));
        FAILS(UNAUTHENTIC, aeads[i].open(out, data, 15, NULL, 0, nonce, key));
        FAILS(UNAUTHENTIC, aeads[i].open(NULL, NULL, 0, NULL, 0, nonce, key));
        FAILS(ARGUMENT, aeads[i].seal(NULL, NULL, 0, NULL, 0, nonce, key));
        FAILS(ARGUMENT, aeads[i].seal(out, NULL, 1, NULL, 0, nonce, key));
        FAILS(ARGUMENT, aeads[i].seal(out, data, 1, NULL, 1, nonce, key));
        FAILS(ARGUMENT, aeads[i].seal(out, data, 1, NULL, 0, NULL, key));
        FAILS(ARGUMENT, aeads[i].seal(out, data, 1, NULL, 0, nonce, NULL));
        FAILS(ARGUMENT, aeads[i].seal(out, out + 25, 10, NULL, 0, nonce, key));
        FAILS(ARGUMENT, aeads[i].seal(out + 9, out, 10, NULL, 0, nonce, key));
        FAILS(ARGUMENT, aeads[i].seal(out, data, 10, out + 25, 1, nonce, key));
        FAILS(ARGUMENT, aeads[i].open(out, out + 1, 26, NULL, 0, nonce, key));
    }
    OK(limbsmith_aead_init(&aead, key, 16, LIMBSMITH_AES128GCM));
    FAILS(ARGUMENT, limbsmith_hash_update((limbsmith_hash_ctx *)&aead, data, 1));
    FAILS(LENGTH, limbsmith_aead_init(&aead, key, 32, LIMBSMITH_AES128GCM));
    FAILS(ARGUMENT, limbsmith_aead_seal(&aead, out, data, 1, NULL, 0, nonce));
    FAILS(UNKNOWN, limbsmith_aead_init(&aead, key, 32, LIMBSMITH_SHA256));
    FAILS(ARGUMENT, limbsmith_aead_init(NULL, key, 16, LIMBSMITH_AES128GCM));

    FAILS(TOO_LONG, limbsmith_chacha20(out, data + 1, 65, UINT32_MAX, nonce, key));
    OK(limbsmith_chacha20(expected, data, 64, UINT32_MAX, nonce, key));
    OK(limbsmith_chacha20_init(&stream, UINT32_MAX, nonce, key));
    FAILS(TOO_LONG, limbsmith_chacha20_update(&stream, out, data + 1, 65));
    FAILS(ARGUMENT, limbsmith_chacha20_update(&stream, out, out + 1, 2));

    FAILS(LENGTH, limbsmith_blake2b(out, 65, data, 1, NULL, 0));
    FAILS(LENGTH, limbsmith_blake2b(NULL, 0, data, 1, NULL, 0));
    FAILS(LENGTH, limbsmith_blake2b(out, 64, data, 1, key, 65));
    FAILS(LENGTH, limbsmith_blake2s(out, 33, data, 1, NULL, 0));
    FAILS(ARGUMENT, limbsmith_blake2s(out, 32, data, 1, NULL, 1));
    FAILS(LENGTH, limbsmith_hash(out, 31, data, 1, LIMBSMITH_SHA256));
    FAILS(UNKNOWN, limbsmith_hash(out, 32, data, 1, 0));
    FAILS(UNSUPPORTED, limbsmith_hash_init_keyed(&hash, 32, key, 32, LIMBSMITH_SHA256));
    OK(limbsmith_hash_many(NULL, 0, NULL, NULL, 0, LIMBSMITH_SHA256));
    FAILS(ARGUMENT, limbsmith_hash_many(out, 64, msgs, lens, 2, LIMBSMITH_SHA256));
    FAILS(ARGUMENT, limbsmith_hash_many(out, 32, inside, lens, 1, LIMBSMITH_SHA256));
    FAILS(LENGTH, limbsmith_hash_many(out, 64, msgs, lens, 1, LIMBSMITH_SHA256));
    FAILS(TOO_LONG, limbsmith_hkdf(out, 255 * 32 + 1, key, 32, NULL, 0, NULL, 0, LIMBSMITH_SHA256));
    FAILS(ARGUMENT, limbsmith_hkdf(out, 32, key, 32, NULL, 0, out, 1, LIMBSMITH_SHA256));
    FAILS(LENGTH, limbsmith_hkdf_expand(out, 32, key, 31, NULL, 0, LIMBSMITH_SHA256));
    SAME(out, data, ROOM);

    REQUIRE(limbsmith_version() == LIMBSMITH_VERSION);
    OK(limbsmith_verify(NULL, NULL, 0));
    FAILS(UNAUTHENTIC, limbsmith_verify(data, data + 1, 20));
    limbsmith_wipe(NULL, 0);
    FAILS(UNKNOWN, limbsmith_hash_by_name(&number, "md5"));
    FAILS(UNKNOWN, limbsmith_aead_by_name(&number, "\xff"));
    FAILS(ARGUMENT, limbsmith_hash_by_name(&number, NULL));
    FAILS(ARGUMENT, limbsmith_hash_by_name(NULL, "sha256"));
    REQUIRE(limbsmith_hash_len(LIMBSMITH_AES128GCM) == 0 && limbsmith_aead_key_len(-1) == 0);
    FAILS(UNKNOWN, limbsmith_path_force("sha256", "mmx"));
    FAILS(ARGUMENT, limbsmith_path_force(NULL, "portable"));
    REQUIRE(!limbsmith_path("md5") && !limbsmith_path(NULL) && !limbsmith_path_at("sha256", SIZE_MAX));
    REQUIRE(!limbsmith_primitive_at(SIZE_MAX));
    for (int result = LIMBSMITH_ERROR_NO_INVERSE; result <= 0; result++) {
        REQUIRE(strcmp(limbsmith_error_text(result), limbsmith_error_text(1)) != 0);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        limbsmith_sha256(out, input(0), 1);
    }
    for (size_t i = 0; i < ROOM; i++) {
        data[i] = (uint8_t)rand();
    }
    for (size_t len = 0; len <= 1100; len++) {
        for (size_t i = 0; i < COUNT(hashes); i++) {
            test_hash(i, len);
            test_hmac_and_hkdf(i, len);
        }
        for (size_t i = 0; i < COUNT(aeads); i++) {
            test_aead(i, len);
        }
        test_chacha20_and_poly1305(len);
    }
    test_refusals();
    return 0;
}
