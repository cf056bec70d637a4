/* Returns the low word of a - b - borrow_in, and sets *borrow to whether that is negative. */
@NAME@_INLINE uint32_t @name@_sbb(uint32_t *borrow, uint32_t a, uint32_t b, uint32_t borrow_in)
{
    const uint64_t difference = (uint64_t)a - b - borrow_in;
    *borrow = (uint32_t)(difference >> 32) & 1;
    return (uint32_t)difference;
}
