    /**
     * Finds the borrow out of the unsigned subtraction of b and perhaps a borrow from a.
     *
     * @param a a word
     * @param b a word
     * @param difference the low word of the difference
     * @return 1 or 0
     */
    private static long borrowOf(long a, long b, long difference) {
        return ((~a & b) | ((~a | b) & difference)) >>> 63;
    }
