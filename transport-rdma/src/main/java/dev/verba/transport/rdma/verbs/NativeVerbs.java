package dev.verba.transport.rdma.verbs;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Errno;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The real libibverbs. */
public final class NativeVerbs implements Verbs {
    /** The name without a version comes only with the development package. */
    public static final String LIBRARY = "libibverbs.so.1";

    private static final long CAP_IPC_LOCK = 1L << 14;

    private final SharedLibrary library;

    /** Loads the library, or throws {@link IllegalArgumentException} if it is not installed. */
    public NativeVerbs() {
        library = new SharedLibrary(LIBRARY);
    }

    @Override
    public List<String> deviceNames() throws VerbsException {
        long list = library.create("ibv_get_device_list", 0);
        try {
            return List.copyOf(byName(list).keySet());
        } finally {
            library.call("ibv_free_device_list", list);
        }
    }

    @Override
    public Device open(String name) throws VerbsException {
        long list = library.create("ibv_get_device_list", 0);
        try {
            StructView device = byName(list).get(name);
            if (device == null) {
                throw library.failure("ibv_open_device", Errno.ENODEV);
            }
            return new NativeDevice(library, device);
        } finally {
            library.call("ibv_free_device_list", list);
        }
    }

    private static Map<String, StructView> byName(long list) {
        Map<String, StructView> devices = new LinkedHashMap<>();
        for (long entry = list; NativeMemory.getLong(entry) != 0; entry += Long.BYTES) {
            StructView device = new StructView(Structs.DEVICE, NativeMemory.getLong(entry));
            devices.put(NativeMemory.ALL.getString(device.addressOf("name")), device);
        }
        return devices;
    }

    @Override
    public long lockedMemoryLimit() {
        return limitOfThisProcess();
    }

    /** {@return the locked-memory limit, which is known without the library} */
    public static long limitOfThisProcess() {
        if (Files.notExists(Path.of("/proc/self/limits"))) {
            return UNLIMITED; // This is not Linux, so there is no card to be limited on.
        }
        String limit = wordAfter("Max locked memory", "limits");
        return limit.equals("unlimited") || isExempt() ? UNLIMITED : Long.parseLong(limit);
    }

    /** The capability counts only in the first user namespace, which alone maps every user. */
    private static boolean isExempt() {
        return (Long.parseUnsignedLong(wordAfter("CapEff:", "status"), 16) & CAP_IPC_LOCK) != 0
                && (Files.notExists(Path.of("/proc/self/uid_map"))
                        || aboutThisProcess("uid_map").contains("4294967295"));
    }

    private static String wordAfter(String label, String file) {
        String text = aboutThisProcess(file);
        return text.substring(text.indexOf(label) + label.length()).strip().split("\\s", 2)[0];
    }

    private static String aboutThisProcess(String file) {
        try {
            return Files.readString(Path.of("/proc/self", file), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
