// Lets yahtzee-spec check your game. Fill in each TODO, then run:
//
//     $COMMAND
//
// If it calls classes in other files, run `javac *.java` first, and end with `-- java Adapter`.
// `yahtzee-spec rules $RULES` says what each box pays.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;

public class Adapter {
    /** What $COUNT dice, in any order, earn in a box of an empty card. Call your own code here. */
    static int points(int[] dice, String box<<, int throwNumber /* from 1; 0 means the last */>>) {
        switch (box) {
            case "$BOX": return 0; // TODO
            default: throw new IllegalArgumentException("unknown box " + box);
        }
    }

    /** To have your dice checked too, return one throw of all $COUNT from your own code. */
    static int[] throwDice() {
        return null;
    }

    // The rest speaks the protocol, and needs no change.

    /** The value of a key, without its quotes or brackets. The checker's requests are flat. */
    static String value(String line, String key) {
        int at = line.indexOf("\"" + key + "\":");
        if (at < 0) return "0";
        String rest = line.substring(at + key.length() + 3).trim();
        if (rest.startsWith("[")) return rest.substring(1, rest.indexOf(']'));
        if (rest.startsWith("\"")) return rest.substring(1, rest.indexOf('"', 1));
        return rest.split("[,}]")[0].trim();
    }

    static String answer(String line) {
        switch (value(line, "op")) {
            case "hello":
                String more = throwDice() == null ? "" : ",\"dice\"";
                return "{\"protocol\":1,\"levels\":[\"score\"" + more + "]}";
            case "score":
                String[] faces = value(line, "dice").split(",");
                int[] dice = Arrays.stream(faces).mapToInt(f -> Integer.parseInt(f.trim())).toArray();
                int points = points(dice, value(line, "box")<<, Integer.parseInt(value(line, "throw"))>>);
                return "{\"points\":" + points + "}";
            case "throw":
                return "{\"dice\":" + Arrays.toString(throwDice()) + "}";
            default:
                return "{\"error\":\"unknown op\"}";
        }
    }

    public static void main(String[] arguments) throws IOException {
        PrintStream replies = System.out;
        System.setOut(System.err); // What your game prints must not mix with the replies.
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            try {
                replies.println(answer(line));
            } catch (RuntimeException error) {
                StackTraceElement[] stack = error.getStackTrace();
                String text = error + (stack.length > 0 ? " at " + stack[0] : "");
                replies.println("{\"error\":\"" + text.replaceAll("[^ -~]|[\"\\\\]", "'") + "\"}");
            }
            replies.flush();
        }
    }
}
