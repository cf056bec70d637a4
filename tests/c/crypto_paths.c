/* Runs each path of the hashes and ciphers on secrets that Valgrind's memcheck takes for uninitialised.
 *
 *   crypto_paths                  every path: prints "PRIMITIVE chosen PATH", and for each path "PRIMITIVE PATH SUM",
 *                                 where SUM depends on all its results, or is "absent"
 *   crypto_paths PRIMITIVE PATH   one path
 *   crypto_paths branch|address   leaks a result, as a control
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limbsmith_crypto.h>
#include <valgrind/memcheck.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define OK(call) REQUIRE((call) == 0)
#define MANY 37

/* Together they reach every size of kernel, every kind of tail, and both sides of every threshold. */
static const size_t lengths[] = {0, 1, 16, 47, 64, 119, 128, 200, 256, 448, 500, 1008, 1984, 2047, 4096, 4179};
static uint8_t key[200], msg[4200], out[4200], opened[4200];
static const uint8_t nonce[12] = {1, 2, 3};
static uint64_t sum;
volatile uint8_t table[256];

/* Adds a result to the sum. It must be secret until then, or memcheck has lost track on the way. */
static void publish(const uint8_t *result, size_t len)
{
    uint8_t secret = 1;
    if (len > 0) {
        (void)VALGRIND_GET_VBITS(result + len - 1, &secret, 1);
    }
    REQUIRE(secret != 0);
    VALGRIND_MAKE_MEM_DEFINED(result, len);
    for (size_t i = 0; i < len; i++) {
        sum = (sum ^ result[i]) * 0x100000001b3u;
    }
    VALGRIND_MAKE_MEM_UNDEFINED(result, len);
}

static void one_message(int hash, size_t len)
{
    size_t size = limbsmith_hash_len(hash);
    limbsmith_hash_ctx ctx;
    limbsmith_hmac_ctx mac;

    switch (hash) {
    case LIMBSMITH_SHA224: limbsmith_sha224(out, msg, len + 1); break;
    case LIMBSMITH_SHA256: limbsmith_sha256(out, msg, len + 1); break;
    case LIMBSMITH_SHA384: limbsmith_sha384(out, msg, len + 1); break;
    case LIMBSMITH_SHA512: limbsmith_sha512(out, msg, len + 1); break;
    case LIMBSMITH_BLAKE2B: OK(limbsmith_blake2b(out, size, msg, len, key, 64)); break;
    default: OK(limbsmith_blake2s(out, size, msg, len, key, 32));
    }
    publish(out, size);
    OK(limbsmith_hash(out, size, msg, len + 1, hash));
    publish(out, size);
    OK(limbsmith_hash_init(&ctx, hash));
    OK(limbsmith_hash_update(&ctx, key, 7));
    OK(limbsmith_hash_update(&ctx, msg, len));
    OK(limbsmith_hash_finish(&ctx, out, size));
    publish(out, size);

    OK(limbsmith_hmac(out, size, msg, len, key, 1 + len % 199, hash));
    OK(limbsmith_hmac_verify(out, size, msg, len, key, 1 + len % 199, hash));
    REQUIRE(limbsmith_hmac_verify(out, size, msg, len, key, 200, hash) == LIMBSMITH_ERROR_UNAUTHENTIC);
    OK(limbsmith_hmac_init(&mac, key, 32, hash));
    OK(limbsmith_hmac_update(&mac, msg, len));
    OK(limbsmith_hmac_finish(&mac, out + size, size));
    OK(limbsmith_hkdf(out + 2 * size, 100, key, 32, key + 32, 16, msg, len % 100, hash));
    publish(out, 2 * size + 100);
}

static void many_messages(int hash, size_t len)
{
    const uint8_t *msgs[MANY];
    size_t lens[MANY], size = limbsmith_hash_len(hash);
    limbsmith_hash_ctx ctx;

    for (size_t i = 0; i < MANY; i++) {
        msgs[i] = msg + i;
        lens[i] = 1 + len % 700 + 3 * i;
    }
    OK(limbsmith_hash_many(out, MANY * size, msgs, lens, MANY, hash));
    publish(out, MANY * size);
    if (limbsmith_hash_init_keyed(&ctx, 20, key, 32, hash) == 0) {
        OK(limbsmith_hash_finish_many(&ctx, out, MANY * 20, msgs, lens, MANY));
        publish(out, MANY * 20);
    }
}

static void aead(int algorithm, size_t len)
{
    size_t ad_len = len % 2 ? len : 13;
    limbsmith_aead_ctx ctx;

    OK(limbsmith_aead_init(&ctx, key, limbsmith_aead_key_len(algorithm), algorithm));
    OK(limbsmith_aead_seal(&ctx, out, msg, len, msg, ad_len, nonce));
    publish(out, len + 16);
    OK(limbsmith_aead_open(&ctx, opened, out, len + 16, msg, ad_len, nonce));
    OK(limbsmith_verify(opened, msg, len));
    REQUIRE(limbsmith_aead_open(&ctx, out, out, len + 16, NULL, 0, nonce) == LIMBSMITH_ERROR_UNAUTHENTIC);
    publish(out, len + 16);
}

static void chacha20(size_t len)
{
    limbsmith_chacha20_ctx ctx;

    OK(limbsmith_chacha20(out, msg, len, 1, nonce, key));
    publish(out, len);
    OK(limbsmith_chacha20_init(&ctx, 1, nonce, key));
    OK(limbsmith_chacha20_update(&ctx, out, msg, 7));
    OK(limbsmith_chacha20_update(&ctx, out + 7, msg, len));
    publish(out, len + 7);
}

static void poly1305(size_t len)
{
    limbsmith_poly1305_ctx ctx;

    limbsmith_poly1305(out, msg, len, key);
    OK(limbsmith_poly1305_verify(out, msg, len, key));
    REQUIRE(limbsmith_poly1305_verify(out, msg, len + 1, key) == LIMBSMITH_ERROR_UNAUTHENTIC);
    OK(limbsmith_poly1305_init(&ctx, key));
    OK(limbsmith_poly1305_update(&ctx, msg, 7));
    OK(limbsmith_poly1305_update(&ctx, msg, len));
    OK(limbsmith_poly1305_finish(&ctx, out + 16));
    publish(out, 32);
}

static void exercise(const char *primitive, size_t len)
{
    char name[32] = {0};
    int hash;

    memcpy(name, primitive, strcspn(primitive, "_"));
    if (limbsmith_hash_by_name(&hash, name) == 0) {
        void (*form)(int, size_t) = strstr(primitive, "_many") ? many_messages : one_message;
        form(hash, len);
        if (hash == LIMBSMITH_SHA256 || hash == LIMBSMITH_SHA512) {
            form(hash == LIMBSMITH_SHA256 ? LIMBSMITH_SHA224 : LIMBSMITH_SHA384, len);
        }
    } else if (strcmp(primitive, "aes_gcm") == 0) {
        aead(LIMBSMITH_AES128GCM, len);
        aead(LIMBSMITH_AES256GCM, len);
    } else {
        REQUIRE(strcmp(primitive, "chacha20") == 0 || strcmp(primitive, "poly1305") == 0);
        (strcmp(primitive, "chacha20") == 0 ? chacha20 : poly1305)(len);
        aead(LIMBSMITH_CHACHA20POLY1305, len);
    }
}

static void run(const char *primitive, const char *path)
{
    int forced = limbsmith_path_force(primitive, path);

    if (forced == LIMBSMITH_ERROR_UNSUPPORTED) {
        printf("%s %s absent\n", primitive, path);
        return;
    }
    OK(forced);
    sum = 0;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        exercise(primitive, lengths[i]);
    }
    printf("%s %s %016" PRIx64 "\n", primitive, limbsmith_path(primitive), sum);
}

int main(int argc, char **argv)
{
    static char buffer[BUFSIZ];
    const char *primitive, *path;

    /* With this, any allocation is the library's. */
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    for (size_t i = 0; i < sizeof msg; i++) {
        msg[i] = (uint8_t)(i * i >> 3);
        key[i % sizeof key] = (uint8_t)(7 * i + 1);
    }
    VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
    VALGRIND_MAKE_MEM_UNDEFINED(msg, sizeof msg);

    if (argc == 2) {
        OK(limbsmith_aes128gcm_seal(out, NULL, 0, NULL, 0, nonce, key));
        if (strcmp(argv[1], "address") == 0) {
            table[0] = table[out[0]];
        } else if (out[0] == 7) {
            puts("seven");
        }
    } else if (argc == 3) {
        run(argv[1], argv[2]);
    } else {
        /* The public-key primitives come last, and have programs of their own. */
        for (size_t i = 0; strcmp(primitive = limbsmith_primitive_at(i), "curve25519") != 0; i++) {
            const char *chosen = limbsmith_path(primitive);
            printf("%s chosen %s\n", primitive, chosen);
            for (size_t j = 0; (path = limbsmith_path_at(primitive, j)) != NULL; j++) {
                run(primitive, path);
            }
            OK(limbsmith_path_force(primitive, chosen));
        }
    }
    return 0;
}
