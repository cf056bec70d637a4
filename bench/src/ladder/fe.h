/* The interface of a generated field for 2^255 - 19, on GMP's side-channel-silent functions.
 * Elements are below p. The host is little-endian, with 64-bit limbs. */
#include <gmp.h>
#include <stdint.h>
#include <string.h>

#define FE_BYTES 32
#define LIMBS 4
/* More than any mpn_sec_*_itch at this size. */
#define SCRATCH 64

typedef struct {
    mp_limb_t limb[LIMBS];
} fe_elem;

static const mp_limb_t P[LIMBS] = {-19, -1, -1, INT64_MAX};

static void reduce(fe_elem *out, mp_limb_t *x, mp_size_t len)
{
    mp_limb_t scratch[SCRATCH];
    mpn_sec_div_r(x, len, P, LIMBS, scratch);
    memcpy(out, x, FE_BYTES);
}

static void fe_zero(fe_elem *out)
{
    *out = (fe_elem){{0}};
}

static void fe_one(fe_elem *out)
{
    *out = (fe_elem){{1}};
}

static void fe_from_bytes(fe_elem *out, const uint8_t in[FE_BYTES])
{
    mp_limb_t x[LIMBS];
    memcpy(x, in, FE_BYTES);
    reduce(out, x, LIMBS);
}

static void fe_to_bytes(uint8_t out[FE_BYTES], const fe_elem *a)
{
    memcpy(out, a, FE_BYTES);
}

static void fe_sub(fe_elem *out, const fe_elem *a, const fe_elem *b)
{
    mpn_cnd_add_n(mpn_sub_n(out->limb, a->limb, b->limb, LIMBS), out->limb, out->limb, P, LIMBS);
}

static void fe_add(fe_elem *out, const fe_elem *a, const fe_elem *b)
{
    mpn_add_n(out->limb, a->limb, b->limb, LIMBS);
    fe_sub(out, out, (const fe_elem *)P);
}

static void fe_mul(fe_elem *out, const fe_elem *a, const fe_elem *b)
{
    mp_limb_t wide[2 * LIMBS], scratch[SCRATCH];
    mpn_sec_mul(wide, a->limb, LIMBS, b->limb, LIMBS, scratch);
    reduce(out, wide, 2 * LIMBS);
}

static void fe_square(fe_elem *out, const fe_elem *a)
{
    mp_limb_t wide[2 * LIMBS], scratch[SCRATCH];
    mpn_sec_sqr(wide, a->limb, LIMBS, scratch);
    reduce(out, wide, 2 * LIMBS);
}

static void fe_swap(int cond, fe_elem *a, fe_elem *b)
{
    mpn_cnd_swap(cond, a->limb, b->limb, LIMBS);
}
