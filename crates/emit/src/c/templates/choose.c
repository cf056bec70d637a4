/* Returns a if mask is all ones, and b if it is 0. */
@NAME@_INLINE uint64_t @name@_choose(uint64_t mask, uint64_t a, uint64_t b)
{
    return b ^ (mask & (a ^ b));
}
