/* Returns the low word of a + b + carry_in, and sets *carry to the rest. */
@NAME@_INLINE uint64_t @name@_adc(uint64_t *carry, uint64_t a, uint64_t b, uint64_t carry_in)
{
#if defined(@NAME@_ADC)
    unsigned long long sum;
    *carry = @NAME@_ADC((unsigned char)carry_in, a, b, &sum);
    return sum;
#elif @NAME@_INT128
    const @name@_uint128 sum = (@name@_uint128)a + b + carry_in;
    *carry = (uint64_t)(sum >> 64);
    return (uint64_t)sum;
#else
    const uint64_t sum = a + b + carry_in;
    *carry = ((a & b) | ((a | b) & ~sum)) >> 63;
    return sum;
#endif
}
