/* Returns a if mask is all ones, and b if it is 0. */
@NAME@_INLINE @word@ @name@_choose(@word@ mask, @word@ a, @word@ b)
{
    return b ^ (mask & (a ^ b));
}
