package org.dssflux.codec.datatype;

import java.util.Arrays;
import java.util.List;

/** How a type was written. An argument is a number, a word, a {@code long[]}, a type or a list of them. */
final class Expression {
    private final String name;
    private final List<Object> arguments;

    Expression(String name, Object... arguments) {
        this.name = name;
        this.arguments = Arrays.stream(arguments)
                .map(argument -> argument instanceof long[] numbers ? numbers.clone() : argument)
                .toList();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        print(text, this);
        return text.toString();
    }

    private static void print(StringBuilder text, Object value) {
        if (value instanceof Datatype type) {
            print(text, type.expression);
        } else if (value instanceof Expression call) {
            text.append(call.name);
            if (!call.arguments.isEmpty()) {
                printAll(text, '(', call.arguments, ')');
            }
        } else if (value instanceof long[] numbers) {
            printAll(text, '[', Arrays.stream(numbers).boxed().toList(), ']');
        } else if (value instanceof List<?> list) {
            printAll(text, '[', list, ']');
        } else {
            text.append(value);
        }
    }

    private static void printAll(StringBuilder text, char open, List<?> values, char close) {
        text.append(open);
        String separator = "";
        for (Object value : values) {
            print(text.append(separator), value);
            separator = ",";
        }
        text.append(close);
    }
}
