package gainsay;

import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.Properties;
import java.util.Scanner;
import java.util.TimeZone;

/** A JVM that stays warm, and runs the program for each call. */
public final class Server implements Runnable {
    private final Channel channel;
    private final Streams streams;
    private final Program program;
    /** A program that cannot tell one main thread from another runs on the thread that serves. */
    private final boolean seesThreads;
    /** Whether it may change the system properties, the locale or the time zone. */
    private final boolean seesSettings;
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();

    /** The arguments are the folder of classes, and the main class. */
    public static void main(String[] arguments) throws IOException {
        Channel channel = new Channel();
        try {
            Server server = new Server(channel, new Classes(new File(arguments[0])), arguments[1]);
            if (server.seesThreads) server.run();
            else newMainThread(server).start();
        } catch (UnsupportedOperationException refusal) {
            channel.object(refusal.getMessage());
        }
    }

    private Server(Channel channel, Classes classes, String mainClass) throws IOException {
        this.channel = channel;
        streams = Streams.suitedTo(classes, channel);
        seesThreads = classes.mentions("Thread", "concurrent", "Timer", "coroutines");
        seesSettings = classes.mentions("Propert", "setDefault");
        // Else the first execution would be charged for loading these.
        if (classes.mentions("java/util/Scanner")) new Scanner("1").nextInt();
        if (classes.mentions("printf", "format")) String.format("%d %.1f", 1, 2.5);
        program = new Program(classes, mainClass);
    }

    private static Thread newMainThread(Runnable work) {
        return new Thread(Execution.THREADS, work, "main");
    }

    @Override
    public void run() {
        try {
            while (channel.awaitCall() && serveCall()) continue;
        } catch (IOException | InterruptedException | IllegalAccessException error) {
            // gainsay sees the server end, and starts fresh JVMs instead.
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Returns false if this JVM is no longer fit to serve. */
    private boolean serveCall() throws IOException, InterruptedException, IllegalAccessException {
        Execution execution = Hooks.current = new Execution(program, streams, channel.arguments());
        streams.open(channel.beginCall());
        if (seesThreads) newMainThread(execution).start();
        else execution.run();
        execution.awaitThreads();
        System.err.flush();
        streams.close();

        if (execution.objection != null) channel.object(execution.objection);
        // Running out of memory may have left one of the JDK's own classes half made.
        boolean isFit = !execution.ranOutOfMemory && execution.objection == null;
        boolean isSure = isFit && !execution.ranOutOfStack && !execution.needsNewClasses && !isClose(execution);
        channel.finishCall(isSure, execution.status, execution.processorTime);
        if (isFit) reset(execution);
        return isFit;
    }

    /** Whether code that was not yet compiled might have passed the time limit. */
    private boolean isClose(Execution execution) {
        long time = execution.hasMadeThread ? channel.elapsed() : execution.processorTime;
        return program.staysLoaded() && time > channel.timeLimit() / 2;
    }

    private void reset(Execution execution) throws IllegalAccessException {
        program.resetAfter(execution);
        Thread.setDefaultUncaughtExceptionHandler(null);
        if (!seesSettings) return;
        Locale.setDefault(locale);
        TimeZone.setDefault(null);
        System.setProperties((Properties) properties.clone());
    }
}
