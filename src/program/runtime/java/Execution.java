package gainsay;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** One run of the program, with classes, streams and a main thread of its own. */
final class Execution {
    /** How long a program's threads have to unwind after it calls exit. */
    private static final long UNWINDING_MILLISECONDS = 200;
    /** gainsay takes a shorter wall time as it is. */
    private static final long BRIEF_NANOSECONDS = 5_000_000;
    /** Older JVMs keep every group for ever, so there is only one. */
    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            if (!(error instanceof Hooks.Exit)) super.uncaughtException(thread, error);
        }
    };

    volatile int status;
    volatile long outputSize;
    /** Of the main thread, in nanoseconds, or 0 if it was brief. gainsay watches the others. */
    volatile long processorTime;
    volatile boolean ranOutOfMemory;
    volatile String objection;
    private volatile boolean hasExited;

    void run(Map<String, byte[]> classes, String mainClass, String[] arguments)
            throws IOException, InterruptedException {
        try (FileInputStream in = new FileInputStream(Channel.STDIN);
                FileOutputStream out = new FileOutputStream(Channel.STDOUT);
                FileOutputStream err = new FileOutputStream(Channel.STDERR)) {
            Hooks.current = this;
            Hooks.in = in.getFD();
            Hooks.out = out.getFD();
            Hooks.err = err.getFD();
            System.setIn(new BufferedInputStream(in));
            System.setOut(new PrintStream(new BufferedOutputStream(out), true));
            System.setErr(new PrintStream(new BufferedOutputStream(err)));

            ClassLoader loader = new FreshLoader(classes);
            long started = System.nanoTime();
            Thread main = new Thread(THREADS, () -> {
                callMain(loader, mainClass, arguments);
                if (System.nanoTime() - started > BRIEF_NANOSECONDS) processorTime = threadTime();
            }, "main");
            main.setContextClassLoader(loader);
            main.start();
            awaitThreads();
            System.err.flush();
        }
    }

    /** Fixes the result, as whatever runs while the thread unwinds would not run in a fresh JVM. */
    synchronized void exit(int status) {
        if (hasExited) return;
        outputSize = new File(Channel.STDOUT).length();
        this.status = status;
        hasExited = true;
    }

    private void callMain(ClassLoader loader, String mainClass, String[] arguments) {
        Throwable failure;
        try {
            Method main = Class.forName(mainClass, true, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
            return;
        } catch (InvocationTargetException thrown) {
            failure = thrown.getCause();
        } catch (ReflectiveOperationException | NullPointerException unusual) {
            objection = "its main method is not public static void main(String[])";
            return;
        } catch (Error inInitialiser) {
            failure = inInitialiser;
        }
        synchronized (this) {
            if (hasExited) return;
            status = 1;
        }
        ranOutOfMemory = failure instanceof OutOfMemoryError;
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }

    private static long threadTime() {
        try (FileInputStream figures = new FileInputStream("/proc/thread-self/schedstat")) {
            byte[] bytes = new byte[64];
            String text = new String(bytes, 0, figures.read(bytes), StandardCharsets.US_ASCII);
            return Long.parseLong(text.substring(0, text.indexOf(' ')));
        } catch (IOException | RuntimeException unknown) {
            return 0;
        }
    }

    private void awaitThreads() throws InterruptedException {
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
            if (evenDaemon || !threads[index].isDaemon()) return threads[index];
        }
        return null;
    }

    private static final class FreshLoader extends ClassLoader {
        private final Map<String, byte[]> classes;

        FreshLoader(Map<String, byte[]> classes) {
            super(Execution.class.getClassLoader());
            this.classes = classes;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) return super.loadClass(name, resolve);
            synchronized (this) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        }
    }
}
