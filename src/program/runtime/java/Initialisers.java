package gainsay;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Changes classes so that they can be initialised again and again. Each static initialiser becomes an
 * ordinary method, and each instruction that would have the JVM run it first calls Hooks.initialise.
 */
final class Initialisers {
    static final String METHOD = "gainsay$initialise";
    private static final String STATIC_INITIALISER = "<clinit>:()V";
    /** These initialise a class behind our back, or keep what a class has made. */
    private static final String[] REFLECTION = {"java/lang/Class", "java/lang/reflect/", "java/lang/invoke/",
        "java/io/Object", "java/beans/", "java/util/ServiceLoader", "java/util/ResourceBundle", "kotlin/reflect/"};
    private static final String[] HARMLESS = {"java/lang/Class.getName:", "java/lang/Class.getSimpleName:",
        "java/lang/Class.desiredAssertionStatus:", "java/lang/ClassCastException.",
        "java/lang/invoke/LambdaMetafactory.", "java/lang/invoke/StringConcatFactory."};
    /** These get an enum's constants from a list that the JDK makes only once. */
    private static final String[] ENUM_LISTS = {"java/util/EnumMap", "java/util/EnumSet", "SwitchBootstraps"};

    /** A class's number is its place here. */
    final List<String> names;
    private final Classes classes;
    private final Map<String, ClassFile> files;
    private final ClassFile main;

    Initialisers(Classes classes, String mainClass) {
        this.classes = classes;
        files = classes.files;
        names = new ArrayList<>(files.keySet());
        main = files.get(mainClass.replace('.', '/'));
    }

    /** Whether the changed classes would do exactly what new ones do. */
    boolean canRepeat() {
        for (ClassFile file : files.values()) {
            // An interface's fields must stay final.
            if ((file.flags & ClassFile.INTERFACE) != 0 && file.find(STATIC_INITIALISER) != null) return false;
            if (isEnum(file) && classes.mentions(ENUM_LISTS)) return false;
            for (int index = 0; index < file.constants.size(); index++) {
                if (file.isReference(index) && isReflective(file, index)) return false;
                if (file.tag(index) == ClassFile.HANDLE && handleInitialises(file, index)) return false;
            }
        }
        return true;
    }

    private static boolean isEnum(ClassFile file) {
        return file != null && (file.flags & ClassFile.ENUM) != 0;
    }

    private boolean isReflective(ClassFile file, int reference) {
        String member = file.describe(reference);
        // Each enum has a `valueOf`, which calls that of Enum.
        if (member.startsWith("java/lang/Enum.valueOf:")) return !isEnum(file);
        if (member.contains(".valueOf:")) return isEnum(files.get(file.ownerOf(reference)));
        return Classes.startsWithAny(member, REFLECTION) && !Classes.startsWithAny(member, HARMLESS);
    }

    /** Such as `Helper::gcd`, which has no instruction that a call could go before. */
    private boolean handleInitialises(ClassFile file, int handle) {
        int kind = file.constants.get(handle)[1];
        boolean isStaticOrNew = kind % 2 == 0;
        return isStaticOrNew && mayBeUninitialised(declarer(file, file.part(handle, 2)), file);
    }

    void makeRepeatable() throws IOException {
        for (ClassFile file : files.values()) {
            for (Code code : Code.allOf(file)) insertCalls(file, code);
        }
        for (ClassFile file : files.values()) {
            ClassFile.Member initialiser = file.find(STATIC_INITIALISER);
            if (initialiser == null) continue;
            initialiser.name = file.addText(METHOD);
            for (ClassFile.Member field : file.fields) {
                boolean isStatic = (field.flags & ClassFile.STATIC) != 0;
                if (isStatic && file.attribute(field, "ConstantValue") == null) field.flags &= ~ClassFile.FINAL;
            }
        }
    }

    private void insertCalls(ClassFile file, Code code) throws IOException {
        for (int at : code.instructions) {
            ClassFile used = initialisedBy(file, code, at);
            if (!mayBeUninitialised(used, file)) continue;
            byte[] push = ClassFile.constant(Code.SIPUSH, names.indexOf(used.name));
            code.insertCall(at, push, file.hook("initialise", "(I)V"));
        }
        code.save();
    }

    private ClassFile initialisedBy(ClassFile file, Code code, int at) {
        switch (code.opcode(at)) {
            case Code.NEW: return files.get(file.nameOf(code.operand(at)));
            case Code.GETSTATIC: case Code.PUTSTATIC: case Code.INVOKESTATIC: return declarer(file, code.operand(at));
            default: return null;
        }
    }

    /** The program's class that has the member, which may be a superclass of the one that is named. */
    private ClassFile declarer(ClassFile file, int reference) {
        ClassFile owner = files.get(file.ownerOf(reference));
        while (owner != null && owner.find(file.signatureOf(reference)) == null) owner = files.get(owner.parent);
        return owner;
    }

    /** A class is initialised before its own code runs, or a subclass's, and the main class before any. */
    private boolean mayBeUninitialised(ClassFile used, ClassFile user) {
        for (; used != null && !isOrExtends(user, used) && !isOrExtends(main, used); used = files.get(used.parent)) {
            if (used.find(STATIC_INITIALISER) != null) return true;
        }
        return false;
    }

    private boolean isOrExtends(ClassFile file, ClassFile ancestor) {
        return file != null && (file == ancestor || isOrExtends(files.get(file.parent), ancestor));
    }
}
