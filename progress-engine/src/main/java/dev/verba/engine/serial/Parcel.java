package dev.verba.engine.serial;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.verba.datatype.storage.ArrayChain;
import dev.verba.datatype.storage.Chain;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The message of one object: a head, and then the object's own primitive arrays, which are not copied into it.
 *
 * <pre>
 * head = mark and format (4), bytes of the head (4), bytes in all (8), body, table, number of arrays (4)
 * table = for each array its element type (1) and its length (4)
 * </pre>
 */
public final class Parcel {
    /** What the body is. */
    enum Format {
        /** See {@link CompactWriter}. */
        COMPACT,
        /** See {@link JavaWriter}. */
        JAVA,
        /** Empty. The one array is the work of the program's codec. */
        CUSTOM,
        /** The error class and the reason why there is no object. It makes the receiver fail too, instead of waiting. */
        EXCUSE,
        /** For each of some parcels, its number of arrays. Their heads and arrays are the arrays. */
        BUNDLE
    }

    static final int HEADER_BYTES = 16;
    static final int MARK = 0x4f_62_56_00;
    static final int ENTRY_BYTES = 5;
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    static final List<Class<?>> ELEMENT_TYPES = List.of(
            byte.class, double.class, int.class, long.class, float.class, short.class, char.class, boolean.class);

    private static final List<Format> FORMATS = List.of(Format.values());
    /** A smaller array is made just before it is filled, while it is still in the cache. */
    private static final long LARGE_BYTES = 1 << 20;

    private static final int HEAD_BYTES_AT = 4;
    private static final int ALL_BYTES_AT = 8;

    /** Short enough to fit the least size limit, and to be sent without waiting. */
    private static final int MAX_EXCUSE_CHARS = 480;

    private final byte[] head;
    private final Object[] arrays;

    Parcel(byte[] head, Object[] arrays) {
        this.head = head;
        this.arrays = arrays;
    }

    /** Fills in the header, for which the head has room. */
    static Parcel seal(Format format, byte[] head, Object[] arrays, long arrayBytes) {
        INT.set(head, 0, MARK | format.ordinal());
        INT.set(head, HEAD_BYTES_AT, head.length);
        LONG.set(head, ALL_BYTES_AT, head.length + arrayBytes);
        return new Parcel(head, arrays);
    }

    /** {@return one with new arrays, which are still to be filled} Throws {@link ObjectException} if that is no head. */
    public static Parcel awaiting(byte[] head, int sender) {
        if (head.length < HEADER_BYTES || headBytesIn(head) != head.length || !hasSoundTable(head)) {
            throw ObjectException.noObject(sender);
        }
        Object[] arrays = newLargeArrays(head);
        for (int i = 0; i < arrays.length; i++) {
            fill(arrays, head, i);
        }
        return new Parcel(head, arrays);
    }

    /** {@return the one that stands in for an object that could not be sent} */
    public static Parcel excuse(int errorClass, String reason) {
        ParcelBuilder out = new ParcelBuilder(Long.MAX_VALUE);
        out.writeInt(errorClass);
        out.writeString(reason.substring(0, Math.min(reason.length(), MAX_EXCUSE_CHARS)));
        return out.build(Format.EXCUSE);
    }

    /** {@return one that carries several} */
    public static Parcel bundle(List<Parcel> parcels) {
        ParcelBuilder out = new ParcelBuilder(Long.MAX_VALUE);
        for (Parcel parcel : parcels) {
            out.writeInt(parcel.arrays.length);
            out.attach(parcel.head);
            for (Object array : parcel.arrays) {
                out.attach(array);
            }
        }
        return out.build(Format.BUNDLE);
    }

    /** {@return what {@link #bundle} was given} */
    public List<Parcel> unbundle() {
        List<Parcel> parcels = new ArrayList<>();
        int next = 0;
        for (int at = HEADER_BYTES; at < bodyEnd(); at += Integer.BYTES) {
            Object[] own = new Object[(int) INT.get(head, at)];
            System.arraycopy(arrays, next + 1, own, 0, own.length);
            parcels.add(new Parcel((byte[]) arrays[next], own));
            next += 1 + own.length;
        }
        return parcels;
    }

    /** {@return the length of the head that begins so, or -1 if that is no header} */
    static int headBytesIn(byte[] header) {
        int bytes = (int) INT.get(header, HEAD_BYTES_AT);
        int format = (int) INT.get(header, 0) - MARK;
        boolean isSound = format >= 0
                && format < FORMATS.size()
                && bytes >= HEADER_BYTES + Integer.BYTES
                && bytes <= allBytesIn(header);
        return isSound ? bytes : -1;
    }

    static long allBytesIn(byte[] header) {
        return (long) LONG.get(header, ALL_BYTES_AT);
    }

    /** {@return whether the table fits the head, and its arrays add up to the rest} */
    static boolean hasSoundTable(byte[] head) {
        int count = arrayCount(head);
        if (count < 0 || count > (head.length - HEADER_BYTES - Integer.BYTES) / ENTRY_BYTES) {
            return false;
        }
        long bytes = head.length;
        for (int i = 0; i < count; i++) {
            int at = entryAt(head, i);
            int length = (int) INT.get(head, at + 1);
            if (head[at] < 0 || head[at] >= ELEMENT_TYPES.size() || length < 0) {
                return false;
            }
            bytes += arrayBytes(head, i);
        }
        return bytes == allBytesIn(head);
    }

    static int arrayCount(byte[] head) {
        return (int) INT.get(head, head.length - Integer.BYTES);
    }

    /**
     * {@return a place for each array, and in it the array if that is large} They are held weakly until all are made. A
     * collection that one of them sets off would otherwise copy the earlier ones, and move them among the old objects.
     */
    static Object[] newLargeArrays(byte[] head) {
        Object[] arrays = new Object[arrayCount(head)];
        if (allBytesIn(head) < 2 * LARGE_BYTES) {
            return arrays;
        }
        Map<Integer, WeakReference<Object>> made = new HashMap<>();
        for (int i = 0; i < arrays.length; i++) {
            if (arrayBytes(head, i) >= LARGE_BYTES) {
                made.put(i, new WeakReference<>(newArray(head, i)));
            }
        }
        made.forEach((i, weak) -> {
            Object survivor = weak.get();
            if (survivor != null) {
                arrays[i] = survivor;
            }
        });
        made.keySet().forEach(i -> fill(arrays, head, i));
        return arrays;
    }

    /** {@return the array in that place, which is made if there is none} */
    static Object fill(Object[] arrays, byte[] head, int index) {
        if (arrays[index] == null) {
            arrays[index] = newArray(head, index);
        }
        return arrays[index];
    }

    private static long arrayBytes(byte[] head, int index) {
        int at = entryAt(head, index);
        return (long) (int) INT.get(head, at + 1) * Chain.elementBytes(ELEMENT_TYPES.get(head[at]));
    }

    private static Object newArray(byte[] head, int index) {
        int at = entryAt(head, index);
        Class<?> element = ELEMENT_TYPES.get(head[at]);
        int length = (int) INT.get(head, at + 1);
        // By reflection, a matrix's short row takes twice as long to make.
        if (element == double.class) {
            return new double[length];
        }
        return element == int.class ? new int[length] : Array.newInstance(element, length);
    }

    private static int entryAt(byte[] head, int index) {
        return head.length - Integer.BYTES - (arrayCount(head) - index) * ENTRY_BYTES;
    }

    Format format() {
        return FORMATS.get((int) INT.get(head, 0) - MARK);
    }

    int bodyEnd() {
        return entryAt(head, 0);
    }

    public boolean isBundle() {
        return format() == Format.BUNDLE;
    }

    public boolean isExcuse() {
        return format() == Format.EXCUSE;
    }

    Object array(int index) {
        return arrays[index];
    }

    public byte[] head() {
        return head;
    }

    public void addArraysTo(List<Object> all) {
        Collections.addAll(all, arrays);
    }

    /** {@return the length of the whole message} */
    public long bytes() {
        return allBytesIn(head);
    }

    /** {@return the whole message, as a buffer} */
    public Object memory() {
        if (arrays.length == 0) {
            return head;
        }
        Object[] all = new Object[1 + arrays.length];
        all[0] = head;
        System.arraycopy(arrays, 0, all, 1, arrays.length);
        return new ArrayChain(all);
    }

    /** {@return one that no later change to the object affects} */
    public Parcel snapshot() {
        if (arrays.length == 0) {
            return this;
        }
        Object[] copies = new Object[arrays.length];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = copyOf(arrays[i]);
        }
        return new Parcel(head, copies);
    }

    static Object copyOf(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().componentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }
}
