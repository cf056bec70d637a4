/* Linked with --wrap=fp_mul_portable, this counts the calls that the assembly hands to the C code. */
#include "fp.h"

long fallbacks;

void __real_fp_mul_portable(fp_elem *out, const fp_elem *a, const fp_elem *b);

void __wrap_fp_mul_portable(fp_elem *out, const fp_elem *a, const fp_elem *b)
{
    fallbacks++;
    __real_fp_mul_portable(out, a, b);
}
