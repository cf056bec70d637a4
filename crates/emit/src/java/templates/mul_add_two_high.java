    /** Returns the high word of a * b + c + d, all unsigned. */
    private static long mulAddTwoHigh(long a, long b, long c, long d) {
        long low = a * b + c;
        return mulAddHigh(a, b, c) + carryOf(low, d, low + d);
    }
