/* Returns x, but hides from the compiler that it has only two values, which would invite a branch. */
@NAME@_INLINE @word@ @name@_opaque(@word@ x)
{
#if defined(__GNUC__) || defined(__clang__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile @word@ hidden = x;
    return hidden;
#endif
}
