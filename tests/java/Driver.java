import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Calls the methods of the field whose class is named by the argument, one for each line of input.
 *
 * <p>A line is a method's name and its arguments: a number, bytes in hexadecimal, the name of an element that is
 * made on first use, or an array of elements as {@code [xyx]}, with one letter for each name. A line of output has
 * what the method returned or threw, and its last byte array afterwards.
 */
final class Driver {
    /** There are no instances. */
    private Driver() {}

    /**
     * Answers each line of the input.
     *
     * @param args the name of the field's class
     * @throws Exception if a line names no method
     */
    public static void main(String[] args) throws Exception {
        Map<String, Method> methods = new HashMap<>();
        Arrays.stream(Class.forName(args[0]).getMethods()).forEach(method -> methods.put(method.getName(), method));
        Map<String, Object> elements = new HashMap<>();
        StringBuilder output = new StringBuilder();
        for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            String[] words = line.split(" ");
            Method method = methods.get(words[0]);
            Object[] arguments = new Object[words.length - 1];
            byte[] bytes = {};
            for (int i = 0; i < arguments.length; i++) {
                Class<?> type = method.getParameterTypes()[i];
                if (type == int.class) {
                    arguments[i] = Integer.valueOf(words[i + 1]);
                } else if (type == byte[].class) {
                    bytes = HexFormat.of().parseHex(words[i + 1]);
                    arguments[i] = bytes;
                } else if (type.isArray()) {
                    String names = words[i + 1].substring(1, words[i + 1].length() - 1);
                    arguments[i] = Array.newInstance(type.getComponentType(), names.length());
                    for (int j = 0; j < names.length(); j++) {
                        Array.set(arguments[i], j, elements.get(names.substring(j, j + 1)));
                    }
                } else {
                    elements.putIfAbsent(words[i + 1], type.getConstructor().newInstance());
                    arguments[i] = elements.get(words[i + 1]);
                }
            }
            try {
                output.append(method.invoke(null, arguments));
            } catch (InvocationTargetException thrown) {
                output.append(thrown.getCause().getClass().getSimpleName());
            }
            output.append(' ').append(HexFormat.of().formatHex(bytes)).append('\n');
        }
        System.out.print(output);
    }
}
