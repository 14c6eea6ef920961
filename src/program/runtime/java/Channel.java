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
import java.util.Arrays;

/** The server's side of the memory that it shares with gainsay, as c/channel.h describes it. */
final class Channel {
    static final String STDIN = "/proc/self/fd/0", STDOUT = "/proc/self/fd/1";
    static final String STDERR = "/proc/self/fd/2";
    static final int EXITED = 1, TOO_MUCH_OUTPUT = 3, UNDECIDED = 5;

    private static final int SIZE = 32 << 20, HEAD = 32, REPLY_HEAD = 40, OBJECTION = 256;
    private static final int COUNT = 0, DONE = 8, STARTED_AT = 16, OUTPUT_LIMIT = 32;
    private static final int TIME_LIMIT = 48, STOP_AT = 56, NEXT_REQUEST = 64, NEXT_REPLY = 72;

    private final FileInputStream wake = new FileInputStream("/proc/self/fd/200");
    private final FileOutputStream woken = new FileOutputStream("/proc/self/fd/201");
    private final FileChannel input = new RandomAccessFile(STDIN, "rw").getChannel();
    private final FileChannel output = new RandomAccessFile(STDOUT, "rw").getChannel();
    private final ByteBuffer memory;
    private volatile int fence;

    Channel() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("/proc/self/fd/202", "rw")) {
            memory = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
        }
        memory.order(ByteOrder.nativeOrder());
    }

    void object(String why) {
        byte[] text = why.getBytes(StandardCharsets.UTF_8);
        slice(OBJECTION, 255).put(Arrays.copyOf(text, 255));
    }

    /** Returns false when gainsay is gone. */
    boolean awaitCall() throws IOException {
        if (memory.getLong(DONE) < memory.getLong(COUNT)) return true;
        woken.write(0);
        return wake.read() >= 0;
    }

    /** Fills standard input, starts the clock, and gives the arguments. */
    String[] beginCall() throws IOException {
        int request = (int) memory.getLong(NEXT_REQUEST);
        byte[] arguments = new byte[(int) memory.getLong(request + 16)];
        int start = request + HEAD + arguments.length, size = (int) memory.getLong(request + 24);
        slice(request + HEAD, arguments.length).get(arguments);
        input.truncate(0).write(slice(start, size), 0);
        memory.putLong(NEXT_REQUEST, (start + size + 7) & ~7);
        memory.putLong((int) memory.getLong(NEXT_REPLY) + 24, 0);
        publish(STARTED_AT, System.nanoTime());
        String[] words = new String(arguments, StandardCharsets.UTF_8).split("\0", -1);
        return Arrays.copyOf(words, words.length - 1);
    }

    /** Takes the first `size` bytes of standard output. */
    void finishCall(int ending, int status, long size, long processorTime) throws IOException {
        long now = System.nanoTime(), elapsed = now - memory.getLong(STARTED_AT);
        int reply = (int) memory.getLong(NEXT_REPLY);
        int taken = (int) Math.min(size, SIZE - reply - REPLY_HEAD);
        output.read(slice(reply + REPLY_HEAD, taken), 0);
        output.truncate(0);
        if (taken < size) ending = UNDECIDED;
        if (Long.compareUnsigned(size, memory.getLong(OUTPUT_LIMIT)) > 0) ending = TOO_MUCH_OUTPUT;
        memory.putLong(reply, ending).putLong(reply + 8, status & 0xff);
        memory.putLong(reply + 16, elapsed).putLong(reply + 24, taken).putLong(reply + 32, processorTime);
        memory.putLong(NEXT_REPLY, (reply + REPLY_HEAD + taken + 7) & ~7);

        long done = memory.getLong(DONE) + 1;
        String[] files = new File(".").list(); // gainsay empties the folder between batches
        boolean isLast = now >= memory.getLong(STOP_AT) || ending != EXITED
                || elapsed > memory.getLong(TIME_LIMIT) || memory.getLong(NEXT_REPLY) > SIZE / 4 * 3
                || files == null || files.length > 0;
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

    private ByteBuffer slice(int start, int size) {
        ByteBuffer view = memory.duplicate();
        view.limit(start + size).position(start);
        return view;
    }
}
