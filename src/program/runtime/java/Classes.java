package gainsay;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The program's class files, changed to call Hooks for what a warm JVM must do differently. */
final class Classes {
    /** Kotlin's readLine keeps input in static fields of these, so they count as the program's own. */
    private static final String[] KOTLIN_CONSOLE = {"ConsoleKt", "ConsoleKt$stdin$2",
        "ConsoleKt$stdin$2$1", "ConsoleKt$decoder$2", "LineReader"};
    private static final String[] REDIRECTED = {"java/lang/System.exit:", "java/io/FileDescriptor.in:",
        "java/io/FileDescriptor.out:", "java/io/FileDescriptor.err:"};
    /** What would outlast an execution, or end the server. */
    private static final String[] REFUSED = {"java/lang/Runtime.exit", "java/lang/Runtime.halt",
        "java/lang/Runtime.addShutdownHook", "java/lang/Runtime.exec", "java/lang/ProcessBuilder.",
        "java/lang/System.setSecurityManager", "java/lang/System.load", "java/lang/ClassLoader.getSystem",
        "sun/misc/"};
    /** A handler for one of these may catch an exit, or the end of the stack or the heap. */
    private static final List<String> WIDE_NETS = Arrays.asList("java/lang/Throwable", "java/lang/Error",
            "java/lang/VirtualMachineError", "java/lang/StackOverflowError", "java/lang/OutOfMemoryError");
    private static final String THREAD_WITH_STACK =
            "java/lang/Thread.<init>:(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;J)V";

    /** By name. */
    final Map<String, ClassFile> files = new HashMap<>();
    /** Every name, type and string in the program's own classes. */
    private final Set<String> texts = new HashSet<>();

    /** Throws UnsupportedOperationException, with the reason, if the program needs a JVM of its own. */
    Classes(File folder) throws IOException {
        readFolder(folder);
        for (ClassFile file : files.values()) {
            for (int index = 0; index < file.constants.size(); index++) {
                if (file.tag(index) == ClassFile.TEXT) texts.add(file.text(index));
            }
        }
        for (int index = 0; index < KOTLIN_CONSOLE.length && mentions("kotlin"); index++) {
            InputStream in = Classes.class.getResourceAsStream("/kotlin/io/" + KOTLIN_CONSOLE[index] + ".class");
            if (in != null) read(in);
        }
        for (ClassFile file : files.values()) {
            redirect(file);
            for (Code code : Code.allOf(file)) watchLimits(file, code);
        }
    }

    private void readFolder(File folder) throws IOException {
        for (File file : folder.listFiles()) {
            if (file.isDirectory()) readFolder(file);
            else if (file.getName().endsWith(".class")) read(new FileInputStream(file));
        }
    }

    private void read(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] block = new byte[8192];
            for (int size; (size = in.read(block)) >= 0; ) bytes.write(block, 0, size);
            ClassFile file = new ClassFile(bytes.toByteArray());
            files.put(file.name, file);
        }
    }

    /** Whether any name, type or string of the program holds one of these. */
    boolean mentions(String... parts) {
        for (String text : texts) {
            for (String part : parts) {
                if (text.contains(part)) return true;
            }
        }
        return false;
    }

    static boolean startsWithAny(String text, String... prefixes) {
        for (String prefix : prefixes) {
            if (text.startsWith(prefix)) return true;
        }
        return false;
    }

    private static void redirect(ClassFile file) {
        for (int index = 0; index < file.constants.size(); index++) {
            if (!file.isReference(index)) continue;
            String member = file.describe(index);
            if (startsWithAny(member, REDIRECTED)) file.redirect(index);
            if (startsWithAny(member, REFUSED)) {
                String name = member.substring(0, member.indexOf(':')).replace('/', '.');
                throw new UnsupportedOperationException("it uses " + name);
            }
        }
    }

    private static void watchLimits(ClassFile file, Code code) throws IOException {
        List<Integer> watched = new ArrayList<>();
        for (Code.Handler handler : code.handlers) {
            boolean isWide = handler.type != 0 && WIDE_NETS.contains(file.nameOf(handler.type));
            if (!isWide || watched.contains(handler.target)) continue;
            watched.add(handler.target);
            code.insertCall(handler.target, new byte[] {Code.DUP}, file.hook("caught", "(Ljava/lang/Throwable;)V"));
        }
        for (int at : code.instructions) {
            if (code.opcode(at) == Code.INVOKESPECIAL && file.describe(code.operand(at)).equals(THREAD_WITH_STACK)) {
                code.insertCall(at, new byte[0], file.hook("stackFor", "(J)J"));
            }
        }
        code.save();
    }

    /** The classes as they are now, for a Loader. */
    Map<String, byte[]> toBytes() throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        for (ClassFile file : files.values()) classes.put(file.name.replace('/', '.'), file.toBytes());
        return classes;
    }

    static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes) {
            super(Loader.class.getClassLoader());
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
