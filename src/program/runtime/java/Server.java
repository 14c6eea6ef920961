package gainsay;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Scanner;
import java.util.TimeZone;
import java.util.stream.Stream;

/** A JVM that stays warm, and loads the program's classes afresh for each call. */
public final class Server {
    /** Kotlin's readLine keeps input in static fields of these, in one version or another. */
    private static final String[] KOTLIN_CONSOLE = {"ConsoleKt", "ConsoleKt$stdin$2",
        "ConsoleKt$stdin$2$1", "ConsoleKt$decoder$2", "LineReader"};

    private Server() {}

    /** The arguments are the folder of classes, and the main class. */
    public static void main(String[] arguments) {
        try {
            serve(new File(arguments[0]), arguments[1]);
        } catch (IOException | InterruptedException error) {
            // gainsay sees the server end, and starts fresh JVMs instead.
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void serve(File folder, String mainClass) throws IOException, InterruptedException {
        Channel channel = new Channel();
        Map<String, byte[]> classes = new HashMap<>();
        try {
            readClasses(folder, "", classes);
            readKotlinConsole(classes);
        } catch (UnsupportedOperationException refusal) {
            channel.object(refusal.getMessage());
            return;
        }
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        warmUp();

        while (channel.awaitCall()) {
            Execution execution = new Execution();
            execution.run(classes, mainClass, channel.beginCall());
            if (execution.objection != null) channel.object(execution.objection);
            boolean isInDoubt = execution.ranOutOfMemory || execution.objection != null;
            int ending = isInDoubt ? Channel.UNDECIDED : Channel.EXITED;
            channel.finishCall(ending, execution.status, execution.outputSize, execution.processorTime);
            // Running out of memory may have left one of the JDK's own classes half made.
            if (isInDoubt) return;

            Locale.setDefault(locale);
            TimeZone.setDefault(null);
            Thread.setDefaultUncaughtExceptionHandler(null);
            System.setProperties((Properties) properties.clone());
        }
    }

    /** Loads what most programs use, so that the first execution is not charged for it. */
    private static void warmUp() {
        Scanner scanner = new Scanner("1 2.5");
        String.format("%d %.1f", scanner.nextInt(), Double.valueOf(scanner.next()));
        Stream.of(2, 1).sorted(Comparator.comparing(number -> -number)).toArray();
    }

    /** Makes them the program's own classes, so that no execution reads what the last one left. */
    private static void readKotlinConsole(Map<String, byte[]> classes) throws IOException {
        for (String name : KOTLIN_CONSOLE) {
            try (InputStream in = Server.class.getResourceAsStream("/kotlin/io/" + name + ".class")) {
                if (in == null) continue;
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                for (int next; (next = in.read()) >= 0; ) bytes.write(next);
                classes.put("kotlin.io." + name, bytes.toByteArray());
            }
        }
    }

    private static void readClasses(File folder, String prefix, Map<String, byte[]> classes)
            throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory()) {
                readClasses(file, name + ".", classes);
            } else if (name.endsWith(".class")) {
                byte[] bytes = new Redirector(Files.readAllBytes(file.toPath())).redirect();
                classes.put(name.substring(0, name.lastIndexOf('.')), bytes);
            }
        }
    }
}
