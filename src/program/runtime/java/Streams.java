package gainsay;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;

/** The standard streams of one execution after another. */
abstract class Streams {
    final Channel channel;

    private Streams(Channel channel) {
        this.channel = channel;
    }

    /** Real files are slower, so only a program that may see the difference gets them. */
    static Streams suitedTo(Classes classes, Channel channel) throws IOException {
        boolean needsFiles = classes.mentions("File", "java/nio/", "/dev/", "/proc/");
        return needsFiles ? new InFiles(channel) : new InMemory(channel);
    }

    abstract void open(byte[] input) throws IOException;

    /** Whatever is written from now on is no part of the output. */
    abstract void seal();

    /** Leaves the output in the channel. */
    abstract void close() throws IOException;

    private static void install(InputStream in, OutputStream out) {
        System.setIn(new BufferedInputStream(in));
        System.setOut(new PrintStream(new BufferedOutputStream(out), true));
    }

    private static PrintStream errorStream(OutputStream err) {
        return new PrintStream(new BufferedOutputStream(err));
    }

    private static final class InMemory extends Streams {
        private volatile boolean isSealed;
        private final OutputStream out = new OutputStream() {
            @Override
            public void write(int next) {
                write(new byte[] {(byte) next}, 0, 1);
            }

            @Override
            public synchronized void write(byte[] bytes, int start, int size) {
                if (!isSealed && !channel.addOutput(bytes, start, size)) Hooks.exit(0);
            }
        };
        /** It serves until the program closes it. */
        private PrintStream err;

        InMemory(Channel channel) {
            super(channel);
        }

        @Override
        void open(byte[] input) {
            isSealed = false;
            install(new ByteArrayInputStream(input), out);
            if (err == null) {
                err = errorStream(new FileOutputStream(FileDescriptor.err) {
                    @Override
                    public void close() {
                        err = null;
                    }
                });
            }
            System.setErr(err);
        }

        @Override
        void seal() {
            isSealed = true;
        }

        @Override
        void close() {}
    }

    private static final class InFiles extends Streams {
        private static final String STDIN = "/proc/self/fd/0", STDOUT = "/proc/self/fd/1";
        private static final String STDERR = "/proc/self/fd/2";

        private final RandomAccessFile input = new RandomAccessFile(STDIN, "rw");
        private final RandomAccessFile output = new RandomAccessFile(STDOUT, "rw");
        private final byte[] block = new byte[1 << 16];
        private FileInputStream in;
        private FileOutputStream out, err;
        private volatile long outputSize;

        InFiles(Channel channel) throws IOException {
            super(channel);
        }

        @Override
        void open(byte[] bytes) throws IOException {
            input.seek(0);
            input.write(bytes);
            input.setLength(bytes.length);
            // The program may close these, so each execution has its own.
            in = new FileInputStream(STDIN);
            out = new FileOutputStream(STDOUT);
            err = new FileOutputStream(STDERR);
            Hooks.in = in.getFD();
            Hooks.out = out.getFD();
            Hooks.err = err.getFD();
            install(in, out);
            System.setErr(errorStream(err));
        }

        @Override
        void seal() {
            outputSize = new File(STDOUT).length();
        }

        @Override
        void close() throws IOException {
            in.close();
            out.close();
            err.close();
            output.seek(0);
            for (long left = outputSize; left > 0; ) {
                int size = output.read(block, 0, (int) Math.min(left, block.length));
                if (size < 0 || !channel.addOutput(block, 0, size)) break;
                left -= size;
            }
            output.setLength(0);
        }
    }
}
