/* Calls every function on secrets that Valgrind's memcheck takes for uninitialised, so that it reports any
 * branch or address that depends on them. LEAK_BRANCH and LEAK_ADDRESS each add one, as controls.
 */
#include <valgrind/memcheck.h>

#include "fp.h"

static uint8_t bytes[2 * FP_BYTES];
static fp_elem a, b, out;
static int condition;
static uint32_t k;
static volatile int sink;
volatile uint8_t table[256];

/* Taints every bit afresh, as memcheck may have worked out that some bits of a result are fixed. */
#define CHECK(call)                                                \
    do {                                                           \
        VALGRIND_MAKE_MEM_UNDEFINED(bytes, sizeof bytes);          \
        VALGRIND_MAKE_MEM_UNDEFINED(&a, sizeof a);                 \
        VALGRIND_MAKE_MEM_UNDEFINED(&b, sizeof b);                 \
        VALGRIND_MAKE_MEM_UNDEFINED(&condition, sizeof condition); \
        VALGRIND_MAKE_MEM_UNDEFINED(&k, sizeof k);                 \
        call;                                                      \
    } while (0)

int main(void)
{
    CHECK(fp_zero(&a));
    CHECK(fp_one(&b));
    CHECK(sink = fp_from_bytes(&out, bytes));
    CHECK(sink = fp_from_bytes_be(&out, bytes));
    CHECK(fp_from_bytes_wide(&out, bytes));
    CHECK(fp_from_bytes_wide_be(&out, bytes));
    CHECK(fp_add(&out, &a, &b));
    CHECK(fp_sub(&out, &a, &b));
    CHECK(fp_neg(&out, &b));
    CHECK(fp_square(&out, &b));
    CHECK(fp_half(&out, &b));
    CHECK(sink = fp_equal(&a, &b));
    CHECK(sink = fp_is_zero(&a));
    CHECK(fp_select(&out, condition, &a, &b));
    CHECK(fp_swap(condition, &a, &b));
#if defined(HAS_LOOSE)
    fp_loose x, y;
    CHECK((fp_relax(&x, &a), fp_carry(&out, &x)));
    CHECK((fp_neg_loose(&x, &a), fp_square_loose(&out, &x)));
    CHECK((fp_add_loose(&x, &a, &b), fp_sub_loose(&y, &a, &b), fp_mul_loose(&out, &x, &y)));
#endif
    CHECK(fp_mul_small(&out, &a, k));
    fp_wide product;
    CHECK((fp_mul_wide(&product, &a, &b), fp_reduce_wide(&out, &product)));
    CHECK(sink = fp_is_odd(&a));
    CHECK(fp_square_n(&out, &a, 3));
    CHECK(fp_pow(&out, &a, bytes));
    CHECK(fp_invert(&out, &a));
    CHECK(sink = fp_is_square(&a));
    CHECK(sink = fp_legendre(&a));
    CHECK(sink = fp_kronecker(bytes, bytes + FP_BYTES));
    CHECK(sink = fp_sqrt(&out, &a));
    CHECK(sink = fp_sqrt_ratio(&out, &a, &b, &a));
    fp_elem batch[2], scratch[2];
    CHECK((batch[0] = a, batch[1] = b, fp_batch_invert(batch, scratch, 2)));
    CHECK(fp_to_bytes_be(bytes, &a));
    CHECK(fp_mul(&out, &a, &b));
    fp_to_bytes(bytes, &out);
#if defined(LEAK_BRANCH)
    if (fp_is_zero(&out))
        sink = 1;
#elif defined(LEAK_ADDRESS)
    sink = table[bytes[0]];
#endif
    return 0;
}
