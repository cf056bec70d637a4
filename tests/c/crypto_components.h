/* The numbers of a key of RSA, from the file of PKCS #1 that the library writes. They point into `file`. */
#include <limbsmith_crypto.h>

/* Steps over the tag and the length at `*next`, and gives the length. */
static size_t der_header(const uint8_t **next)
{
    size_t len = (*next)[1], more = len < 128 ? 0 : len - 128;

    for (size_t i = 0; i < more; i++) {
        len = (i > 0 ? len << 8 : 0) | (*next)[2 + i];
    }
    *next += 2 + more;
    return len;
}

static limbsmith_rsa_components components_of(const limbsmith_private_key *key, uint8_t *file)
{
    limbsmith_rsa_components all;
    size_t len = LIMBSMITH_MAX_KEY_FILE_LEN;
    const uint8_t *next = file;

    (void)limbsmith_private_key_encode(key, file, &len, LIMBSMITH_FORMAT_PKCS1);
    (void)der_header(&next);
    next += 3; /* The version. */
#define TAKE(one) (all.one.len = der_header(&next), all.one.bytes = next, next += all.one.len)
    TAKE(n), TAKE(e), TAKE(d), TAKE(p), TAKE(q), TAKE(dp), TAKE(dq), TAKE(q_inverse);
    return all;
}
