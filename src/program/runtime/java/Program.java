package gainsay;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Map;

/** Gives each execution classes that are as new: the same ones reset if that is exact, and else new ones. */
final class Program {
    private final String mainClass;
    private final Map<String, byte[]> unchanged;
    /** Of the classes that stay loaded. */
    private Method main;

    Program(Classes classes, String mainClass) throws IOException {
        this.mainClass = mainClass;
        unchanged = classes.toBytes();
        Hooks.statics = Statics.load(classes, mainClass);
    }

    /** Is called by the program's main thread. */
    Method initialiseMain() throws ReflectiveOperationException {
        Statics statics = Hooks.statics;
        ClassLoader loader = statics == null ? new Classes.Loader(unchanged) : statics.loader;
        Thread.currentThread().setContextClassLoader(loader);
        if (statics == null) return findMain(loader);
        if (main == null) main = findMain(loader);
        Hooks.initialise(statics.numberOf(mainClass));
        return main;
    }

    private Method findMain(ClassLoader loader) throws ReflectiveOperationException {
        Method found = Class.forName(mainClass, true, loader).getMethod("main", String[].class);
        found.setAccessible(true);
        return found;
    }

    boolean staysLoaded() {
        return Hooks.statics != null;
    }

    void resetAfter(Execution execution) throws IllegalAccessException {
        if (staysLoaded()) Hooks.statics.reset();
        if (execution.needsNewClasses) Hooks.statics = null;
    }
}
