    private static long unsigned(int word) {
        return word & 0xffffffffL;
    }
