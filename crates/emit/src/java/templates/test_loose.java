
    /**
     * Tests each operation on loose elements.
     *
     * @param row a row of {@link #ARITHMETIC}
     */
    private static void testLoose(String[] row) {
        @Class@.Element a = element(row[0]);
        @Class@.Element b = element(row[1]);
        @Class@.Element out = new @Class@.Element();
        @Class@.Loose left = new @Class@.Loose();
        @Class@.Loose right = new @Class@.Loose();
        @Class@.addLoose(left, a, b);
        @Class@.carry(out, left);
        expect("addLoose", out, row[2]);
        @Class@.subLoose(left, a, b);
        @Class@.carry(out, left);
        expect("subLoose", out, row[3]);
        @Class@.relax(left, a);
        @Class@.relax(right, b);
        @Class@.mulLoose(out, left, right);
        expect("mulLoose", out, row[4]);
        @Class@.negLoose(left, a);
        @Class@.carry(out, left);
        expect("negLoose", out, row[5]);
        @Class@.squareLoose(out, left);
        expect("squareLoose", out, row[6]);
    }
