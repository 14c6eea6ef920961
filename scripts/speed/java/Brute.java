import java.io.*;
import java.util.*;

public class Brute {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(new StringTokenizer(in.readLine()).nextToken());
        String[] moves = in.readLine().split(" ");
        List<String> stack = new ArrayList<>();
        for (int item = 1; item <= n; item++) stack.add(String.valueOf(item));
        for (String item : moves) {
            stack.remove(item);
            stack.add(0, item);
        }
        System.out.println(String.join(" ", stack));
    }
}
