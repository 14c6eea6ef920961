package gainsay;

import java.io.FileDescriptor;

/** What a program's classes get in place of System.exit and the standard descriptors. */
public final class Hooks {
    public static FileDescriptor in, out, err;
    static volatile Execution current;

    private Hooks() {}

    public static void exit(int status) {
        current.exit(status);
        throw new Exit();
    }

    /** Unwinds the thread that called exit. */
    static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }
}
