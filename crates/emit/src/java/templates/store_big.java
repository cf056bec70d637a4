    /**
     * Writes the low bytes of a word, most significant first.
     *
     * @param bytes an array
     * @param offset the index of the first byte
     * @param count the number of bytes
     * @param value a word
     */
    private static void storeBig(byte[] bytes, int offset, int count, @word@ value) {
        for (int i = 0; i < count; i++) {
            bytes[offset + count - 1 - i] = (byte) (value >>> (8 * i));
        }
    }
