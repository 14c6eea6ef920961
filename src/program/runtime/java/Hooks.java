package gainsay;

import java.io.FileDescriptor;
import java.lang.reflect.InvocationTargetException;

/** What the program's changed classes call, or get in place of System.exit and the standard descriptors. */
public final class Hooks {
    /** What the JVM keeps for itself at the end of each stack, and some more. */
    private static final long STACK_RESERVE = 112 << 10;
    /** How many times smaller a frame may be once it is compiled. */
    private static final long FRAME_SHRINKAGE = 16;

    public static FileDescriptor in, out, err;
    static volatile Execution current;
    /** Null while each execution has new classes. */
    static Statics statics;

    private Hooks() {}

    public static void exit(int status) {
        current.exit(status);
        throw new Exit();
    }

    /** Comes first in each handler that can catch an Error. */
    public static void caught(Throwable thrown) {
        if (thrown instanceof Exit) throw (Exit) thrown;
        current.notice(thrown);
    }

    /** A stack that is sure to overflow if one of this size does in a fresh JVM, which then decides. */
    public static long stackFor(long size) {
        return size <= 0 ? size : STACK_RESERVE + size / FRAME_SHRINKAGE;
    }

    public static void initialise(int number) {
        if (!statics.isInitialised[number]) runInitialiser(number);
    }

    private static void runInitialiser(int number) {
        try {
            statics.initialise(number);
        } catch (InvocationTargetException | IllegalAccessException failure) {
            current.notice(failure.getCause());
            // The JVM would mark the class as broken.
            if (!(failure.getCause() instanceof Exit)) current.needsNewClasses = true;
            exit(1);
        }
    }

    /** Unwinds a thread once its execution is over. */
    static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }
}
