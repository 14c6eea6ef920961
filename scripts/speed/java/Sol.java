import java.io.*;
import java.util.*;

public class Sol {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(new StringTokenizer(in.readLine()).nextToken());
        String[] moves = in.readLine().split(" ");
        Set<String> stack = new LinkedHashSet<>();
        for (int i = moves.length - 1; i >= 0; i--) stack.add(moves[i]);
        for (int item = 1; item <= n; item++) stack.add(String.valueOf(item));
        System.out.println(String.join(" ", stack));
    }
}
