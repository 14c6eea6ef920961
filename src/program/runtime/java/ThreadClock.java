package gainsay;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** The processor time of a thread, which is slow to read, and so is read only when it may matter. */
final class ThreadClock {
    /** gainsay takes a shorter wall time as it is. */
    private static final long BRIEF_NANOSECONDS = 5_000_000;
    private static ThreadClock last;

    private final Thread thread = Thread.currentThread();
    /** A reading of this clock, and its wall time. A new thread starts from 0. */
    private long reading, readAt = System.nanoTime(), startedAt;

    /** The first use by a thread comes at its birth. */
    static ThreadClock start() {
        if (last == null || last.thread != Thread.currentThread()) last = new ThreadClock();
        last.startedAt = System.nanoTime();
        if (last.startedAt - last.readAt > BRIEF_NANOSECONDS) {
            last.reading = read();
            last.readAt = last.startedAt;
        }
        return last;
    }

    /** Nanoseconds since the start, or 0 if that was brief. */
    long stop() {
        return System.nanoTime() - startedAt > BRIEF_NANOSECONDS ? Math.max(read() - reading, 0) : 0;
    }

    private static long read() {
        try (FileInputStream figures = new FileInputStream("/proc/thread-self/schedstat")) {
            byte[] bytes = new byte[64];
            String text = new String(bytes, 0, figures.read(bytes), StandardCharsets.US_ASCII);
            return Long.parseLong(text.substring(0, text.indexOf(' ')));
        } catch (IOException | RuntimeException unknown) {
            return 0;
        }
    }
}
