package dev.verba.engine.bootstrap.mpiexec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The arguments that MPJ Express puts before a program's own. Its programs count on them, and read {@code args[3]}. */
public final class MpjArguments {
    /** The system property that {@code mpjrun.sh} sets to its {@code -dev}. Without it there are none. */
    public static final String DEVICE = "verba.mpj.device";

    private MpjArguments() {}

    static String[] add(String[] args, int rank, int size) {
        List<String> all = new ArrayList<>(leading(rank, size));
        all.addAll(Arrays.asList(args));
        return all.toArray(new String[0]);
    }

    /** {@return a copy of the arguments, without those that were added if it begins with them} */
    public static String[] remove(String[] args, int rank, int size) {
        List<String> leading = leading(rank, size);
        boolean hasThem = args.length >= leading.size()
                && Arrays.asList(args).subList(0, leading.size()).equals(leading);
        return Arrays.copyOfRange(args, hasThem ? leading.size() : 0, args.length);
    }

    private static List<String> leading(int rank, int size) {
        String device = System.getProperty(DEVICE);
        if (device == null) {
            return List.of();
        }
        String own = Integer.toString(rank);
        String all = Integer.toString(size);
        return device.equals("hybdev")
                ? List.of(own, all, device, own, all, own, all, device)
                : List.of(own, all, device.equals("multicore") ? "smpdev" : device);
    }
}
