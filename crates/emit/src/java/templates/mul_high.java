    /**
     * Multiplies unsigned words.
     *
     * <p>Until the optimising compiler replaces it, Java 17's {@code Math.multiplyHigh} branches on whether
     * either operand is negative. So it is given a with the top bit set, and if that bit was clear the excess
     * of b * 2^63 is taken off again.
     *
     * @param a a word
     * @param b a word
     * @return the high word of a * b
     */
    private static long mulHigh(long a, long b) {
        long raised = a | (1L << 63);
        long high = Math.multiplyHigh(raised, b) + ((b >> 63) & raised) + b;
        long excess = b & ~(a >> 63);
        return high - (excess >>> 1) - (excess & ((a * b) >>> 63));
    }
