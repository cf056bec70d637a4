    /** Returns the borrow out of the unsigned subtraction that made difference from a, b and perhaps a borrow. */
    private static long borrowOf(long a, long b, long difference) {
        return ((~a & b) | ((~a | b) & difference)) >>> 63;
    }
