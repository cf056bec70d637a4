/* Valgrind's requests, as functions for `tests/rust/crypto_secrets.rs`. */
#include <stddef.h>

#include <valgrind/memcheck.h>

#include "crypto_adx.h"
#include "crypto_random.h"

void hide(void *bytes, size_t len);
int publish(void *bytes, size_t len);

void hide(void *bytes, size_t len)
{
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, len);
}

/* Tells whether any bit was secret until now. */
int publish(void *bytes, size_t len)
{
    unsigned char bits = 0;

    for (size_t i = 0; i < len && bits == 0; i++) {
        (void)VALGRIND_GET_VBITS((char *)bytes + i, &bits, 1);
    }
    VALGRIND_MAKE_MEM_DEFINED(bytes, len);
    return bits != 0;
}
