/* Derives a key from a shared secret, seals a message, and opens it. docs/library-c.md says how to build it. */
#include <stdio.h>

#include <limbsmith_crypto.h>

static int report(const char *step, int result)
{
    printf("%-16s%s\n", step, limbsmith_error_text(result));
    return result;
}

int main(void)
{
    /* In a real program the secret comes from a key agreement, and the nonce counts the messages. */
    static const uint8_t secret[32] = {1, 2, 3}, nonce[12] = {0};
    static const uint8_t purpose[] = "example", header[] = "to: Bob", message[] = "Meet at noon.";
    uint8_t key[32], sealed[sizeof message + 16], opened[sizeof message];
    limbsmith_aead_ctx ctx;
    int failed;

    failed = report("derive", limbsmith_hkdf(key, sizeof key, secret, sizeof secret, NULL, 0,
                                             purpose, sizeof purpose, LIMBSMITH_SHA256))
        || report("prepare", limbsmith_aead_init(&ctx, key, sizeof key, LIMBSMITH_AES256GCM))
        || report("seal", limbsmith_aead_seal(&ctx, sealed, message, sizeof message, header, sizeof header, nonce))
        || report("open", limbsmith_aead_open(&ctx, opened, sealed, sizeof sealed, header, sizeof header, nonce));
    if (!failed) {
        printf("%-16s%s\n", "message", (const char *)opened);
        sealed[0] ^= 1;
        failed = report("open a forgery", limbsmith_aead_open(&ctx, opened, sealed, sizeof sealed, header,
                                                              sizeof header, nonce)) != LIMBSMITH_ERROR_UNAUTHENTIC;
    }
    printf("%-16s%s\n", "path", limbsmith_path("aes_gcm"));
    limbsmith_wipe(key, sizeof key);
    limbsmith_wipe(&ctx, sizeof ctx);
    return failed;
}
