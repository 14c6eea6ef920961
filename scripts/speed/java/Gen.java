import java.util.*;

public class Gen {
    public static void main(String[] args) {
        Random rng = new Random(Long.parseLong(args[0]));
        int n = rng.nextInt(20) + 1, m = rng.nextInt(20) + 1;
        StringBuilder out = new StringBuilder().append(n).append(' ').append(m).append('\n');
        for (int i = 1; i <= m; i++) out.append(rng.nextInt(n) + 1).append(i == m ? '\n' : ' ');
        System.out.print(out);
    }
}
