/* Prints each call that leaves a piece of its key on the stack. The first does so on purpose, as a control. */
#include <stdio.h>
#include <string.h>

#include <limbsmith_crypto.h>

#define DEPTH 32768

static uint8_t key[32], msg[1000], out[1016], nonce[12], below[DEPTH];
static const uint8_t *const msgs[] = {msg, msg, msg, msg};
static const size_t lens[] = {0, 5, 300, 0};
static limbsmith_aead_ctx aead;
static limbsmith_hash_ctx hash;
static limbsmith_hmac_ctx hmac;
static limbsmith_chacha20_ctx stream;
static limbsmith_poly1305_ctx mac;
static volatile int sink;

/* Moves the dead part of the stack to `below`, and clears it. */
__attribute__((noinline)) static void collect(void)
{
    volatile uint8_t stack[DEPTH];
    __asm__ volatile("" : : "r"(stack) : "memory");
    for (size_t i = 0; i < DEPTH; i++) {
        below[i] = stack[i];
        stack[i] = 0;
    }
}

/* HMAC keeps its key under two masks. */
__attribute__((noinline)) static void search(const char *call)
{
    static const uint8_t masks[] = {0, 0x36, 0x5c};
    for (size_t i = 0; i < sizeof masks * sizeof key / 16 * (DEPTH - 16); i++) {
        size_t place = i % (DEPTH - 16), half = i / (DEPTH - 16) % 2, mask = i / (DEPTH - 16) / 2, same = 0;
        while (same < 16 && (below[place + same] ^ masks[mask]) == key[16 * half + same]) {
            same++;
        }
        if (same == 16) {
            printf("%.*s\n", (int)strcspn(call, "("), call);
            return;
        }
    }
}

__attribute__((noinline)) static int careless(void)
{
    volatile uint8_t copy[256];
    for (size_t i = 0; i < sizeof key; i++) {
        copy[i] = key[i];
    }
    return copy[0];
}

#define TRY(call) (collect(), sink = (call), collect(), search(#call))

int main(void)
{
    for (size_t i = 0; i < sizeof key; i++) {
        key[i] = (uint8_t)(37 * i * i + 11);
    }
    /* Other kernels may spill the key, and that is not wiped. */
    if (limbsmith_path_force("blake2b", "sse") || limbsmith_path_force("blake2s", "sse")
        || limbsmith_path_force("sha256", "portable") || limbsmith_path_force("chacha20", "sse")
        || limbsmith_path_force("poly1305", "x86_64") || limbsmith_path_force("aes_gcm", "aesni")) {
        return 1;
    }
    TRY(careless());
    TRY(limbsmith_blake2b(out, 64, msg, sizeof msg, key, 32));
    TRY(limbsmith_hash_init_keyed(&hash, 32, key, 32, LIMBSMITH_BLAKE2S));
    TRY(limbsmith_hash_finish(&hash, out, 32));
    TRY(limbsmith_hash_init_keyed(&hash, 32, key, 32, LIMBSMITH_BLAKE2B));
    TRY(limbsmith_hash_finish_many(&hash, out, 128, msgs, lens, 4));
    TRY(limbsmith_hmac(out, 32, msg, sizeof msg, key, 32, LIMBSMITH_SHA256));
    TRY(limbsmith_hmac(out, 64, msg, sizeof msg, key, 32, LIMBSMITH_BLAKE2B));
    TRY(limbsmith_hmac_init(&hmac, key, 32, LIMBSMITH_BLAKE2B));
    TRY(limbsmith_hmac_finish(&hmac, out, 64));
    TRY(limbsmith_hkdf(out, 100, key, 32, NULL, 0, NULL, 0, LIMBSMITH_SHA256));
    TRY(limbsmith_hkdf_expand(out, 100, key, 32, NULL, 0, LIMBSMITH_BLAKE2S));
    TRY(limbsmith_chacha20(out, msg, sizeof msg, 0, nonce, key));
    TRY(limbsmith_chacha20_init(&stream, 0, nonce, key));
    TRY(limbsmith_poly1305_verify(out, msg, sizeof msg, key));
    TRY(limbsmith_poly1305_init(&mac, key));
    TRY(limbsmith_poly1305_finish(&mac, out));
    TRY(limbsmith_chacha20poly1305_seal(out, msg, sizeof msg, NULL, 0, nonce, key));
    TRY(limbsmith_aes256gcm_seal(out, msg, sizeof msg, NULL, 0, nonce, key));
    TRY(limbsmith_aead_init(&aead, key, 32, LIMBSMITH_AES256GCM));
    TRY(limbsmith_aead_seal(&aead, out, msg, sizeof msg, NULL, 0, nonce));
    return 0;
}
