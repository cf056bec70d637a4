/* In a program that includes this, Valgrind's memcheck takes the operating system's random bytes for uninitialised.
 * A native run is not affected. */
#include <stddef.h>

#include <valgrind/memcheck.h>

#define GETRANDOM I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, getrandom)

long GETRANDOM(void *out, size_t len, unsigned long flags);

__attribute__((used, retain)) long GETRANDOM(void *out, size_t len, unsigned long flags)
{
    OrigFn original;
    long written;

    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_W_WWW(written, original, out, len, flags);
    VALGRIND_MAKE_MEM_UNDEFINED(out, written > 0 ? written : 0);
    return written;
}
