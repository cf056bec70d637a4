    /**
     * Multiplies and adds unsigned words.
     *
     * @param a a word
     * @param b a word
     * @param c a word
     * @return the high word of a * b + c
     */
    private static long mulAddHigh(long a, long b, long c) {
        long low = a * b;
        return mulHigh(a, b) + carryOf(low, c, low + c);
    }
