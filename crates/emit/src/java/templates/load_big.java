    /**
     * Reads a big-endian integer.
     *
     * @param bytes an array
     * @param offset the index of the first byte
     * @param count the number of bytes
     * @return the integer
     */
    private static @word@ loadBig(byte[] bytes, int offset, int count) {
        @word@ value = 0;
        for (int i = 0; i < count; i++) {
            value = (value << 8) | (bytes[offset + i] & 0xff);
        }
        return value;
    }
