    /**
     * Multiplies and adds unsigned words.
     *
     * @param a a word
     * @param b a word
     * @param c a word
     * @param d a word
     * @return the high word of a * b + c + d
     */
    private static long mulAddTwoHigh(long a, long b, long c, long d) {
        long low = a * b + c;
        return mulAddHigh(a, b, c) + carryOf(low, d, low + d);
    }
