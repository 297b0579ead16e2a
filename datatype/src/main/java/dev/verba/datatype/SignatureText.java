package dev.verba.datatype;

/** Says in a few words which predefined types a row of items holds: "4 INT", or "2 {INT, 3 DOUBLE}". */
final class SignatureText {
    private static final int MAX_CHARS = 100;

    private final StringBuilder text = new StringBuilder();

    private SignatureText() {}

    static String of(Type type, long count) {
        SignatureText words = new SignatureText();
        words.append(type, count);
        return words.text.toString();
    }

    private void append(Type type, long count) {
        long bytes = count * type.size();
        Primitive element = type.summary.element();
        if (element != null) {
            text.append(bytes / element.size()).append(' ').append(element.name());
        } else if (bytes == 0) {
            text.append("nothing");
        } else if (type.members.types.length == 1) {
            Type member = type.members.types[0];
            append(member, bytes / member.size());
        } else {
            text.append(count).append(" {");
            appendBlocks(type.members);
            text.append('}');
        }
    }

    private void appendBlocks(StructMembers members) {
        String separator = "";
        for (int i = 0; i < members.blocks(); i++) {
            if (members.length(i) > 0 && members.type(i).size() > 0) {
                text.append(separator);
                separator = ", ";
                if (text.length() > MAX_CHARS) {
                    text.append("...");
                    return;
                }
                append(members.type(i), members.length(i));
            }
        }
    }
}
