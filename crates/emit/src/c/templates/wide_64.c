/* Returns the low word of @meaning@ modulo 2^128, and sets *high to the other. */
@NAME@_INLINE uint64_t @symbol@(uint64_t *high, uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
#if @NAME@_INT128
    const @name@_uint128 total = @total@;
    (void)@narrow@; /* Counts as a use. */
    *high = (uint64_t)(total >> 64);
    return (uint64_t)total;
#else
    uint64_t rest, low = @narrow@(&rest, @arguments@, 0);
    *high = @high@;
    return low;
#endif
}
