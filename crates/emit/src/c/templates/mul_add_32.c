/* Returns the low word of a * b + c + d, and sets *high to the rest. */
@NAME@_INLINE uint32_t @name@_mac(uint32_t *high, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint64_t sum = (uint64_t)a * b + c + d;
    *high = (uint32_t)(sum >> 32);
    return (uint32_t)sum;
}
