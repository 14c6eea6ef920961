package gainsay;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The server's side of the memory that it shares with gainsay, as c/channel.h describes it. */
final class Channel {
    private static final int EXITED = 1, TOO_MUCH_OUTPUT = 3, UNDECIDED = 5;
    private static final int SIZE = 32 << 20, HEAD = 32, REPLY_HEAD = 40, OUTPUT_SIZE = 24, OBJECTION = 256;
    private static final int COUNT = 0, DONE = 8, STARTED_AT = 16, OUTPUT_LIMIT = 32;
    private static final int TIME_LIMIT = 48, STOP_AT = 56, NEXT_REQUEST = 64, NEXT_REPLY = 72;

    private final FileInputStream wake = new FileInputStream("/proc/self/fd/200");
    private final FileOutputStream woken = new FileOutputStream("/proc/self/fd/201");
    private final File folder = new File(".");
    private final ByteBuffer memory;
    private volatile int fence;
    /** Of the running call. */
    private int reply, ending;

    Channel() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("/proc/self/fd/202", "rw")) {
            memory = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
        }
        memory.order(ByteOrder.nativeOrder());
    }

    void object(String why) {
        byte[] text = why.getBytes(StandardCharsets.UTF_8);
        memory.position(OBJECTION);
        memory.put(Arrays.copyOf(text, 255));
    }

    /** Returns false when gainsay is gone. */
    boolean awaitCall() throws IOException {
        if (memory.getLong(DONE) < memory.getLong(COUNT)) return true;
        woken.write(0);
        return wake.read() >= 0;
    }

    /** Of the next call. */
    String[] arguments() {
        int request = (int) memory.getLong(NEXT_REQUEST);
        byte[] bytes = read(request + HEAD, memory.getLong(request + 16));
        List<String> words = new ArrayList<>();
        for (int start = 0, end = 0; end < bytes.length; end++) {
            if (bytes[end] != 0) continue;
            words.add(new String(bytes, start, end - start, StandardCharsets.UTF_8));
            start = end + 1;
        }
        return words.toArray(new String[0]);
    }

    /** Starts the clock, and gives the input. */
    byte[] beginCall() {
        int request = (int) memory.getLong(NEXT_REQUEST);
        int start = request + HEAD + (int) memory.getLong(request + 16);
        byte[] input = read(start, memory.getLong(request + 24));
        memory.putLong(NEXT_REQUEST, (start + input.length + 7) & ~7);
        reply = (int) memory.getLong(NEXT_REPLY);
        ending = EXITED;
        memory.putLong(reply + OUTPUT_SIZE, 0);
        publish(STARTED_AT, System.nanoTime());
        return input;
    }

    /** Returns false if the call can take no more. */
    boolean addOutput(byte[] bytes, int start, int size) {
        int before = (int) memory.getLong(reply + OUTPUT_SIZE), end = reply + REPLY_HEAD + before;
        int taken = Math.min(size, SIZE - end);
        memory.position(end);
        memory.put(bytes, start, taken).putLong(reply + OUTPUT_SIZE, before + taken);
        if (taken < size) ending = UNDECIDED;
        if (Long.compareUnsigned((long) before + size, memory.getLong(OUTPUT_LIMIT)) > 0) ending = TOO_MUCH_OUTPUT;
        return ending == EXITED;
    }

    long elapsed() {
        return System.nanoTime() - memory.getLong(STARTED_AT);
    }

    long timeLimit() {
        return memory.getLong(TIME_LIMIT);
    }

    /** Unless the result is sure, a fresh JVM decides. */
    void finishCall(boolean isSure, int status, long processorTime) {
        long elapsed = elapsed(), done = memory.getLong(DONE) + 1;
        if (!isSure) ending = UNDECIDED;
        memory.putLong(reply, ending).putLong(reply + 8, status & 0xff);
        memory.putLong(reply + 16, elapsed).putLong(reply + 32, processorTime);
        long nextReply = (reply + REPLY_HEAD + memory.getLong(reply + OUTPUT_SIZE) + 7) & ~7;
        memory.putLong(NEXT_REPLY, nextReply);

        String[] files = folder.list(); // gainsay empties it between batches
        boolean isLast = System.nanoTime() >= memory.getLong(STOP_AT) || ending != EXITED
                || elapsed > timeLimit() || nextReply > SIZE / 4 * 3 || files == null || files.length > 0;
        if (isLast) memory.putLong(COUNT, done);
        // In this order, so that gainsay never charges this execution's time to the next.
        publish(STARTED_AT, 0);
        publish(DONE, done);
    }

    private void publish(int field, long value) {
        fence++;
        memory.putLong(field, value);
        fence++;
    }

    private byte[] read(int start, long size) {
        memory.position(start);
        return ClassFile.take(memory, (int) size);
    }
}
