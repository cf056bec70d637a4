    /**
     * Reads a table of constants. As literals, a large one would not fit in a class.
     *
     * @param entries the number of entries
     * @param text the words of each entry in turn, least significant first, in hexadecimal
     * @return the entries
     */
    private static @word@[][] parseTable(int entries, String text) {
        String[] words = text.strip().split("\\s+");
        int length = words.length / entries;
        @word@[][] table = new @word@[entries][length];
        for (int i = 0; i < words.length; i++) {
            table[i / length][i % length] = @cast@Long.parseUnsignedLong(words[i], 16);
        }
        return table;
    }
