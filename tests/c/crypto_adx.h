/* Valgrind runs ADX but hides it from cpuid. In a program that includes this and links the static library, Valgrind
 * replaces the library's cpuid::extensions with a function that shows it. A native run is not affected. */
#include <stdint.h>

#include <valgrind/valgrind.h>

/* In these names Za stands for any text, and Zu for an underscore. */
#define EXTENSIONS I_REPLACE_SONAME_FNNAME_ZZ(Za, ZalimbsmithZucryptoZacpuidZaextensionsZa)

uint32_t EXTENSIONS(uint32_t leaf7_ebx);

__attribute__((used, retain)) uint32_t EXTENSIONS(uint32_t leaf7_ebx)
{
    return leaf7_ebx | 1u << 19;
}
