package dev.verba.transport.rdma;

import java.util.ArrayList;
import java.util.List;

/** A port as users write it: {@code mlx5_0:1}, or {@code mlx5_0} for any port of that device. */
record PortName(String device, int number) {
    static final int ANY = 0;

    static List<PortName> parseList(String text) {
        List<PortName> names = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank()) {
                names.add(parse(item));
            }
        }
        return names;
    }

    private static PortName parse(String item) {
        String[] parts = item.split(":", 2);
        int number = parts.length == 1 ? ANY : Integer.parseInt(parts[1].strip());
        if (parts[0].isBlank() || (parts.length == 2 && number < 1)) {
            throw new IllegalArgumentException(item);
        }
        return new PortName(parts[0].strip(), number);
    }

    @Override
    public String toString() {
        return number == ANY ? device : device + ":" + number;
    }
}
