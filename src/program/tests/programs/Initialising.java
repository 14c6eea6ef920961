import java.util.*;
import java.util.function.*;

/* Each word of the input uses some classes, which say when they are initialised. */
public class Initialising {
    static final Scanner IN = new Scanner(System.in);
    static final int[] TABLE = {1};
    static long unset;

    static int say(String word) {
        System.out.print(word + " ");
        return 1;
    }

    static class Base {
        static int inherited = say("base");
    }

    static class Derived extends Base {
        static final String CONSTANT = "constant";
        static int own = say("derived");

        Derived(int first, long second) {}

        static void method() {}
    }

    static class Plain extends Base {}

    static class Hen {
        static int value = Egg.value + 1;
    }

    static class Egg {
        static int value = Hen.value + 10;
    }

    static class Reader {
        static final String WORD = IN.next();
    }

    static class Counter {
        static int count;
    }

    enum Colour {
        RED, GREEN;

        int uses;
    }

    static class Leaving {
        static int value = say("leaving");

        static {
            System.exit(7);
        }
    }

    static class Broken {
        static int value = 1 / Counter.count;
    }

    /** Its thread waits for the class, and the class for its thread. */
    static class Stuck {
        static int value;

        static {
            Thread thread = new Thread(() -> value = 1);
            thread.start();
            while (thread.isAlive()) Thread.yield();
        }
    }

    static void use(String word) throws Exception {
        switch (word) {
            case "counts": say(++TABLE[0] + "," + ++unset + "," + ++Counter.count); break;
            case "constant": say(Derived.CONSTANT); break;
            case "inherited": say("" + Derived.inherited++); break;
            case "assign": Derived.own = say("value"); break;
            case "method": Derived.method(); break;
            case "new": new Derived(say("argument"), unset == 0 ? Egg.value : Hen.value); break;
            case "plain": new Plain(); break;
            case "hen": say(Hen.value + "," + Egg.value); break;
            case "egg": say(Egg.value + "," + Hen.value); break;
            case "read": say(Reader.WORD); break;
            case "enum":
                for (Colour colour : Colour.values()) {
                    switch (colour) {
                        case RED: say("red" + ++colour.uses); break;
                        default: say("other" + Egg.value);
                    }
                }
                break;
            case "thread":
                IntSupplier read = () -> Derived.own;
                Thread thread = new Thread(() -> say("" + read.getAsInt()));
                thread.start();
                thread.join();
                break;
            case "leave": say("" + Leaving.value); break;
            case "broken":
                for (int time = 0; time < 2; time++) {
                    try {
                        say("" + Broken.value);
                    } catch (LinkageError error) {
                        say(error instanceof NoClassDefFoundError ? "again" : "first");
                    }
                }
                break;
            case "stuck": say("" + Stuck.value); break;
            case "identity": say("" + System.identityHashCode(Initialising.class));
        }
    }

    public static void main(String[] arguments) throws Exception {
        while (IN.hasNext()) use(IN.next());
    }
}
