package contest.round1;

import java.io.*;
import java.util.*;

/* The first word of the input picks a habit. This is no public class Decoy. */
public class Habits {
    static int calls;

    static class Nested {
        static final List<Integer> SEEN = new ArrayList<>();
    }

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    static void fall() {
        calls++;
        fall();
    }

    static void measureStack() {
        try {
            fall();
        } catch (StackOverflowError end) {
            System.out.println(calls > 400000);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
        switch (in.next()) {
            case "statics":
                Nested.SEEN.add(++calls);
                System.out.println(Nested.SEEN + " " + System.setProperty("spoiled", "yes"));
                break;
            case "close":
                try (PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) {
                    out.println(in.nextInt() + in.nextInt());
                }
                in.close();
                System.in.close();
                break;
            case "exit":
                try {
                    System.out.println("before");
                    System.exit(in.nextInt());
                } finally {
                    System.out.println("after");
                }
                break;
            case "thread":
                new Thread(null, () -> System.out.println(descend(200000)), "deep", 1 << 27).start();
                break;
            case "deep": System.out.println(descend(200000)); break;
            case "measure": new Thread(null, Habits::measureStack, "deep", 1 << 26).start(); break;
            case "swallow":
                while (true) {
                    try {
                        System.exit(4);
                    } catch (Throwable anything) {
                        calls++;
                    }
                }
            case "unflushed": new PrintWriter(System.out).println("lost"); break;
            case "throw": throw new IllegalStateException();
            case "loop": while (true) calls++;
            case "hog": for (List<long[]> all = new ArrayList<>(); ; ) all.add(new long[1 << 16]);
            case "daemon":
                new Timer(true);
                System.out.println("started");
        }
    }
}
