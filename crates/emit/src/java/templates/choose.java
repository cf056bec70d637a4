    /**
     * Chooses without a branch.
     *
     * @param bit 1 or 0
     * @param a a word
     * @param b a word
     * @return a if bit is 1, and b if it is 0
     */
    private static @word@ choose(@word@ bit, @word@ a, @word@ b) {
        return b ^ (-bit & (a ^ b));
    }
