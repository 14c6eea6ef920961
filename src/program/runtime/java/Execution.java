package gainsay;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One run of the program. */
final class Execution implements Runnable {
    /** How long a program's threads have to unwind after it calls exit. */
    private static final long UNWINDING_MILLISECONDS = 200;
    /** Older JVMs keep every group for ever, so there is only one. */
    static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            Hooks.current.notice(error);
            if (!(error instanceof Hooks.Exit)) super.uncaughtException(thread, error);
        }
    };
    /** A thread that has this is told when it makes another. */
    private static final ThreadLocal<Object> PARENT = new InheritableThreadLocal<Object>() {
        @Override
        protected Object childValue(Object value) {
            Hooks.current.hasMadeThread = true;
            // The JVM would have that thread wait for the class, maybe for ever.
            if (Hooks.statics != null && Hooks.statics.isInitialising()) Hooks.current.needsNewClasses = true;
            return value;
        }
    };

    volatile int status;
    /** Of the main thread, in nanoseconds, or 0 if it was brief. gainsay watches the others. */
    volatile long processorTime;
    volatile boolean hasMadeThread, ranOutOfMemory, ranOutOfStack, needsNewClasses;
    volatile String objection;
    private volatile boolean hasExited;
    private final Program program;
    private final Streams streams;
    private final String[] arguments;

    Execution(Program program, Streams streams, String[] arguments) {
        this.program = program;
        this.streams = streams;
        this.arguments = arguments;
    }

    /** Is the program's main thread. */
    @Override
    public void run() {
        PARENT.set(THREADS);
        ThreadClock clock = ThreadClock.start();
        Throwable failure = callMain();
        if (failure != null && noteFailure(failure)) {
            Thread thread = Thread.currentThread();
            try {
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            } catch (RuntimeException | Error ignored) {
                // The JVM ignores it too.
            }
        }
        processorTime = clock.stop();
    }

    /** Fixes the result, as whatever runs while the thread unwinds would not run in a fresh JVM. */
    synchronized void exit(int status) {
        if (hasExited) return;
        streams.seal();
        this.status = status;
        hasExited = true;
    }

    void notice(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) ranOutOfMemory = true;
        if (thrown instanceof StackOverflowError) ranOutOfStack = true;
    }

    private Throwable callMain() {
        try {
            Method main = program.initialiseMain();
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException thrown) {
            return thrown.getCause();
        } catch (ReflectiveOperationException | NullPointerException unusual) {
            objection = "its main method is not public static void main(String[])";
        } catch (Error inInitialiser) {
            return inInitialiser;
        }
        return null;
    }

    /** Returns false if it came too late to count. */
    private synchronized boolean noteFailure(Throwable failure) {
        if (hasExited) return false;
        notice(failure);
        status = 1;
        return true;
    }

    void awaitThreads() throws InterruptedException {
        for (Thread thread; !hasExited && (thread = findThread(false)) != null; ) thread.join(10);
        exit(status);
        for (Thread thread; objection == null && (thread = findThread(true)) != null; ) {
            thread.join(UNWINDING_MILLISECONDS);
            if (thread.isAlive()) objection = "it leaves a thread running";
        }
    }

    private static Thread findThread(boolean evenDaemon) {
        Thread[] threads = new Thread[THREADS.activeCount() + 16];
        for (int index = THREADS.enumerate(threads) - 1; index >= 0; index--) {
            Thread thread = threads[index];
            if (thread != Thread.currentThread() && (evenDaemon || !thread.isDaemon())) return thread;
        }
        return null;
    }
}
