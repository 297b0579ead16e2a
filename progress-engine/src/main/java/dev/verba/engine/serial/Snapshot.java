package dev.verba.engine.serial;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An attribute's value as it was when it was set. The bytes never leave this process, and so need no filter. */
public final class Snapshot {
    private final byte[] bytes;

    /** The program's classes may be out of reach of the library's loader. */
    private final Map<String, Class<?>> classes;

    private Snapshot(byte[] bytes, Map<String, Class<?>> classes) {
        this.bytes = bytes;
        this.classes = classes;
    }

    public static Snapshot of(@Nullable Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Map<String, Class<?>> classes = new HashMap<>();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            @Override
            protected void annotateClass(Class<?> type) {
                classes.put(type.getName(), type);
            }
        }) {
            out.writeObject(value);
        } catch (IOException e) {
            throw failure(e);
        }
        return new Snapshot(bytes.toByteArray(), classes);
    }

    public @Nullable Object restore() {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                Class<?> known = classes.get(type.getName());
                return known != null ? known : super.resolveClass(type);
            }
        }) {
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw failure(e);
        }
    }

    private static RuntimeException failure(Exception cause) {
        String text = "An attribute is kept as a serialised copy, and this one failed with " + cause
                + ". Use a value that is Serializable throughout.";
        return new ObjectException(text, cause);
    }
}
