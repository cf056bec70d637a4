    /** Returns the carry out of the unsigned addition that made sum from a, b and perhaps a carry. */
    private static long carryOf(long a, long b, long sum) {
        return ((a & b) | ((a | b) & ~sum)) >>> 63;
    }
