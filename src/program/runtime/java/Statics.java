package gainsay;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Classes that stay loaded, and so compiled, while their static state starts afresh for each execution. */
final class Statics {
    private static final class Slot {
        int parent;
        Method initialiser;
        boolean hasStarted;
    }

    final ClassLoader loader;
    /** By the number of each class. */
    final boolean[] isInitialised;
    private final List<String> names;
    private final Slot[] slots;
    private final List<Field> fields = new ArrayList<>();
    private final List<Object> firstValues = new ArrayList<>();

    /** Null if the program needs new classes for each execution. It changes `classes`. */
    static Statics load(Classes classes, String mainClass) throws IOException {
        Initialisers initialisers = new Initialisers(classes, mainClass);
        if (!initialisers.canRepeat()) return null;
        try {
            initialisers.makeRepeatable();
            return new Statics(classes, initialisers.names);
        } catch (ReflectiveOperationException | LinkageError | UnsupportedOperationException unfit) {
            return null;
        }
    }

    private Statics(Classes classes, List<String> names) throws IOException, ReflectiveOperationException {
        this.names = names;
        loader = new Classes.Loader(classes.toBytes());
        isInitialised = new boolean[names.size()];
        slots = new Slot[names.size()];
        for (int number = 0; number < slots.length; number++) {
            ClassFile file = classes.files.get(names.get(number));
            Class<?> loaded = Class.forName(file.name.replace('/', '.'), true, loader);
            Slot slot = slots[number] = new Slot();
            slot.parent = names.indexOf(file.parent);
            if (file.find(Initialisers.METHOD + ":()V") != null) {
                slot.initialiser = loaded.getDeclaredMethod(Initialisers.METHOD);
                slot.initialiser.setAccessible(true);
            }
            for (Field field : loaded.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) != Modifier.STATIC) continue;
                field.setAccessible(true);
                fields.add(field);
                firstValues.add(field.get(null));
            }
        }
    }

    int numberOf(String className) {
        return names.indexOf(className.replace('.', '/'));
    }

    /** As in the JVM, another thread waits for an initialiser, and its own thread does not. */
    void initialise(int number) throws InvocationTargetException, IllegalAccessException {
        Slot slot = slots[number];
        synchronized (slot) {
            if (slot.hasStarted) return;
            slot.hasStarted = true;
            if (slot.parent >= 0) initialise(slot.parent);
            if (slot.initialiser != null) slot.initialiser.invoke(null);
            isInitialised[number] = true;
        }
    }

    /** Whether the calling thread is inside an initialiser. */
    boolean isInitialising() {
        for (Slot slot : slots) {
            if (Thread.holdsLock(slot)) return true;
        }
        return false;
    }

    void reset() throws IllegalAccessException {
        for (int index = 0; index < fields.size(); index++) fields.get(index).set(null, firstValues.get(index));
        for (Slot slot : slots) slot.hasStarted = false;
        Arrays.fill(isInitialised, false);
    }
}
