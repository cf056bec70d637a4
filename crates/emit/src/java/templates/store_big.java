    private static void storeBig(byte[] bytes, int offset, int count, @word@ value) {
        for (int i = 0; i < count; i++) {
            bytes[offset + count - 1 - i] = (byte) (value >>> (8 * i));
        }
    }
