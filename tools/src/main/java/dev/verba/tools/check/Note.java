package dev.verba.tools.check;

/** What the tool on one rank tells the tool on another. Ranks are those of the world, unless it says otherwise. */
sealed interface Note
        permits Note.Sent,
                Note.Withdrawn,
                Note.Arrived,
                Note.Agreed,
                BlockedRank,
                Note.Query,
                Note.Answer,
                Note.Failure,
                Note.Warning,
                Note.Understood {

    /** Writes the letter by which {@link #read} knows its kind, and then its parts. */
    void write(NoteWriter out);

    static Note read(NoteReader in) {
        return switch (in.integer()) {
            case 'S' -> new Sent(in.integer(), CheckedEnvelope.read(in), in.text(), DataSignature.read(in), in.text());
            case 'W' -> new Withdrawn(in.integer());
            case 'A' -> new Arrived(CollectiveId.read(in), CollectiveArguments.read(in));
            case 'G' -> new Agreed(CollectiveId.read(in));
            case 'T' -> BlockedRank.read(in);
            case 'Q' -> new Query(in.number());
            case 'R' -> new Answer(in.number(), in.flag());
            case 'F' -> new Failure(in.text());
            case 'N' -> new Warning(in.text(), in.text());
            case 'U' -> new Understood(in.text());
            default -> throw new IllegalStateException("a note of an unknown kind");
        };
    }

    /** To a message's destination, ahead of the message that carries this label. */
    record Sent(int label, CheckedEnvelope envelope, String scopeName, DataSignature items, String call)
            implements Note {
        @Override
        public void write(NoteWriter out) {
            envelope.write(out.number('S').number(label));
            items.write(out.text(scopeName));
            out.text(call);
        }
    }

    /** That message was refused or cancelled. */
    record Withdrawn(int label) implements Note {
        @Override
        public void write(NoteWriter out) {
            out.number('W').number(label);
        }
    }

    /** To a scope's leader: this rank has called a collective. */
    record Arrived(CollectiveId collectiveId, CollectiveArguments arguments) implements Note {
        @Override
        public void write(NoteWriter out) {
            collectiveId.write(out.number('A'));
            arguments.write(out);
        }
    }

    /** From the leader: all have called it, and alike. */
    record Agreed(CollectiveId collectiveId) implements Note {
        @Override
        public void write(NoteWriter out) {
            collectiveId.write(out.number('G'));
        }
    }

    /** From rank 0: does that {@link BlockedRank} still last? */
    record Query(long serial) implements Note {
        @Override
        public void write(NoteWriter out) {
            out.number('Q').number(serial);
        }
    }

    record Answer(long serial, boolean lasts) implements Note {
        @Override
        public void write(NoteWriter out) {
            out.number('R').number(serial).flag(lasts);
        }
    }

    /** To rank 0, which ends the job. */
    record Failure(String text) implements Note {
        @Override
        public void write(NoteWriter out) {
            out.number('F').text(text);
        }
    }

    /**
     * To rank 0, which shows it once for all the ranks that gave it.
     *
     * @param infoKey empty, or a key whose being {@link Understood} anywhere makes the warning void
     */
    record Warning(String text, String infoKey) implements Note {
        @Override
        public void write(NoteWriter out) {
            out.number('N').text(text).text(infoKey);
        }
    }

    record Understood(String infoKey) implements Note {
        @Override
        public void write(NoteWriter out) {
            out.number('U').text(infoKey);
        }
    }
}
