/* Returns x, but hides from the compiler that it has only two values, which would invite a branch. */
@NAME@_INLINE uint64_t @name@_opaque(uint64_t x)
{
#if defined(__GNUC__) || defined(__clang__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile uint64_t hidden = x;
    return hidden;
#endif
}
