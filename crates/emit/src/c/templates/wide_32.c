/* Returns the low word of @meaning@ modulo 2^64, and sets *high to the other. */
@NAME@_INLINE uint32_t @symbol@(uint32_t *high, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint64_t total = @total@;
    *high = (uint32_t)(total >> 32);
    return (uint32_t)total;
}
