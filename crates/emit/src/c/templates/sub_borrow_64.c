/* Returns the low word of a - b - borrow_in, and sets *borrow to whether that is negative. */
@NAME@_INLINE uint64_t @name@_sbb(uint64_t *borrow, uint64_t a, uint64_t b, uint64_t borrow_in)
{
#if defined(@NAME@_SBB)
    unsigned long long difference;
    *borrow = @NAME@_SBB((unsigned char)borrow_in, a, b, &difference);
    return difference;
#elif @NAME@_INT128
    const @name@_uint128 difference = (@name@_uint128)a - b - borrow_in;
    *borrow = (uint64_t)(difference >> 64) & 1;
    return (uint64_t)difference;
#else
    const uint64_t difference = a - b - borrow_in;
    *borrow = ((~a & b) | ((~a | b) & difference)) >> 63;
    return difference;
#endif
}
