/* Returns x, but hides from the compiler that it has only two values, which would invite a branch. */
@NAME@_INLINE @word@ @barrier@(@word@ x)
{
#if (defined(__GNUC__) || defined(__clang__)) && !defined(@PREFIX@NO_ASM)
    __asm__("" : "+r"(x));
#endif
    return x;
}
