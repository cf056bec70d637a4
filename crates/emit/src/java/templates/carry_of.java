    /**
     * Finds the carry out of the unsigned addition of a, b and perhaps a carry.
     *
     * @param a a word
     * @param b a word
     * @param sum the low word of the sum
     * @return 1 or 0
     */
    private static long carryOf(long a, long b, long sum) {
        return ((a & b) | ((a | b) & ~sum)) >>> 63;
    }
