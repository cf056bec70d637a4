/* Returns the low word of a * b + c + d, and sets *high to the rest. */
@NAME@_INLINE uint64_t @name@_mac(uint64_t *high, uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
#if @NAME@_INT128
    const @name@_uint128 sum = (@name@_uint128)a * b + c + d;
    *high = (uint64_t)(sum >> 64);
    return (uint64_t)sum;
#elif @NAME@_UMULH
    const uint64_t low = a * b, partial = low + c, sum = partial + d;
    *high = __umulh(a, b) + (((low & c) | ((low | c) & ~partial)) >> 63) +
            (((partial & d) | ((partial | d) & ~sum)) >> 63);
    return sum;
#else
    /* In halves of 32 bits. A product of two halves plus two halves fits in a word. */
    const uint64_t half = 0xffffffff;
    const uint64_t bottom = (a & half) * (b & half) + (c & half) + (d & half);
    const uint64_t cross = (a & half) * (b >> 32) + (c >> 32) + (bottom >> 32);
    const uint64_t middle = (a >> 32) * (b & half) + (d >> 32) + (cross & half);
    *high = (a >> 32) * (b >> 32) + (cross >> 32) + (middle >> 32);
    return (middle << 32) | (bottom & half);
#endif
}
