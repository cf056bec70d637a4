import fiat_crypto.Dispatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/** Answers the frames that drivers.py describes, for 32-bit words. */
final class Driver {
    private static final int HEADER = 16;
    private static final int SLOTS = 10;
    private static final int SLOT = 1024;

    public static void main(String[] arguments) throws IOException {
        byte[] frame = new byte[HEADER + SLOTS * SLOT];
        IntBuffer words = ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        int[][] slots = new int[SLOTS][SLOT / 4];
        int[][] p = new int[SLOTS][];
        while (System.in.readNBytes(frame, 0, frame.length) == frame.length) {
            for (int i = 0; i < SLOTS; i++) {
                words.get((HEADER + SLOT * i) / 4, slots[i]);
                p[i] = slots[frame[1 + i]];
            }
            Dispatch.call(frame[0], p);
            for (int i = 0; i < SLOTS; i++) {
                words.put((HEADER + SLOT * i) / 4, slots[i]);
            }
            System.out.write(frame);
            System.out.flush();
        }
    }
}
