    /** Returns the high word of a * b + c, all unsigned. */
    private static long mulAddHigh(long a, long b, long c) {
        long low = a * b;
        return mulHigh(a, b) + carryOf(low, c, low + c);
    }
