    /** Returns a if bit is 1, and b if it is 0. */
    private static @word@ choose(@word@ bit, @word@ a, @word@ b) {
        return b ^ (-bit & (a ^ b));
    }
