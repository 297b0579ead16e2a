package dev.verba.engine.serial;

import java.io.ObjectInputFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link CompactWriter} wrote. The filter sees each class before it is initialised. */
final class CompactReader {
    private final Parcel parcel;
    private final BodyReader in;
    private final ExpectedClasses expected;
    private final ClassFilter filter;
    private final int sender;
    private final int depthLimit;
    private final List<Object> numbered = new ArrayList<>();
    private int nextArray;

    private CompactReader(Parcel parcel, ExpectedClasses expected, int sender, int depthLimit) {
        this.parcel = parcel;
        this.in = new BodyReader(parcel, Parcel.HEADER_BYTES);
        this.expected = expected;
        this.filter = new ClassFilter(expected, sender);
        this.sender = sender;
        this.depthLimit = depthLimit;
    }

    static @Nullable Object read(Parcel parcel, ExpectedClasses expected, int sender, int depthLimit)
            throws ReflectiveOperationException {
        return new CompactReader(parcel, expected, sender, depthLimit).read(1);
    }

    private @Nullable Object read(int depth) throws ReflectiveOperationException {
        return switch (in.readByte()) {
            case CompactWriter.NULL -> null;
            case CompactWriter.AGAIN -> numbered.get(in.readInt());
            case CompactWriter.STRING -> number(in.readString());
            case CompactWriter.ARRAY -> number(parcel.array(nextArray++));
            case CompactWriter.JDK_FORM -> readParts(readJdkForm(), depth);
            case CompactWriter.NEW_FORM -> readParts(number(readForm()), depth);
            case CompactWriter.FORM_AGAIN -> readParts((CompactForm) numbered.get(in.readInt()), depth);
            case CompactWriter.INT -> in.readInt();
            case CompactWriter.LONG -> in.readLong();
            case CompactWriter.DOUBLE -> Double.longBitsToDouble(in.readLong());
            case CompactWriter.FLOAT -> Float.intBitsToFloat(in.readInt());
            case CompactWriter.BOOLEAN -> in.readInt() != 0;
            case CompactWriter.CHAR -> (char) in.readInt();
            case CompactWriter.SHORT -> (short) in.readInt();
            case CompactWriter.BYTE -> (byte) in.readInt();
            default -> throw ObjectException.noObject(sender);
        };
    }

    private <T> T number(T value) {
        numbered.add(value);
        return value;
    }

    private CompactForm readJdkForm() {
        int number = in.readByte();
        if (expected.patterns.filter() != null) {
            filter.check(JdkForms.type(number));
        }
        return JdkForms.form(number);
    }

    private CompactForm readForm() throws ClassNotFoundException {
        int fingerprint = in.readInt();
        String name = in.readString();
        boolean isLambda = name.endsWith(CompactForm.LAMBDA);
        Class<?> type = expected.load(isLambda ? name.substring(0, name.length() - CompactForm.LAMBDA.length()) : name);
        if (isLambda) {
            filter.checkLambdaOf(type);
        } else {
            filter.check(type);
        }
        if (new ClassPatterns(ObjectInputFilter.Config.getSerialFilter()).judge(type)
                == ObjectInputFilter.Status.REJECTED) {
            throw ObjectException.from(
                    sender, "was refused: it has a " + name + ", which jdk.serialFilter forbids.", null);
        }
        CompactForm form = isLambda ? CompactForm.ofLambdasIn(type) : CompactForm.of(type);
        if (form == null || form.fingerprint() != fingerprint) {
            throw ObjectException.otherVersion(sender, type);
        }
        return form;
    }

    private Object readParts(CompactForm form, int depth) throws ReflectiveOperationException {
        if (depth > depthLimit) {
            throw ObjectException.tooDeep(sender, depthLimit);
        }
        int count = in.readInt();
        @Nullable Object[] parts = new Object[Objects.checkIndex(count, in.remaining() + 1)];
        for (int i = 0; i < count; i++) {
            parts[i] = read(depth + 1);
        }
        return number(form.maker().make(parts));
    }
}
