/* Returns the low word of a + b + carry_in, and sets *carry to the rest. */
@NAME@_INLINE uint32_t @name@_adc(uint32_t *carry, uint32_t a, uint32_t b, uint32_t carry_in)
{
    const uint64_t sum = (uint64_t)a + b + carry_in;
    *carry = (uint32_t)(sum >> 32);
    return (uint32_t)sum;
}
