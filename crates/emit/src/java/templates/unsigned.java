    /**
     * Widens a word without its sign.
     *
     * @param word a word
     * @return its unsigned value
     */
    private static long unsigned(int word) {
        return word & 0xffffffffL;
    }
