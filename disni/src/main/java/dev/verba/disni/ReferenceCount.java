package dev.verba.disni;

import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.List;

/**
 * Says when a native object is released: once the program has destroyed it and everything that was made from it. So
 * objects may be destroyed in any order, and DiSNI itself destroys a completion channel before its queue.
 */
final class ReferenceCount {
    interface Maker<T> {
        T make() throws IOException, VerbsException;
    }

    private final String kind;
    private final Runnable release;
    private final List<ReferenceCount> parents;

    /** The program's own, and one for each child. */
    private int holds = 1;

    private boolean destroyed;

    /** @param parents those that {@link #makeChild} is holding for this object */
    ReferenceCount(String kind, Runnable release, List<ReferenceCount> parents) {
        this.kind = kind;
        this.release = release;
        this.parents = parents;
    }

    /** Makes an object while no parent can be released. They stay held for it, unless that fails. */
    static <T> T makeChild(List<ReferenceCount> parents, Maker<T> maker) throws IOException, VerbsException {
        int held = 0;
        try {
            for (ReferenceCount parent : parents) {
                parent.hold();
                held++;
            }
            T child = maker.make();
            held = 0;
            return child;
        } finally {
            parents.subList(0, held).forEach(ReferenceCount::drop);
        }
    }

    /** @param open the flag that DiSNI keeps in the object, which is cleared before {@link #destroy} */
    void check(boolean open) throws IOException {
        if (!open) {
            throw new IOException("The " + kind + " is closed.");
        }
    }

    void destroy() throws IOException {
        synchronized (this) {
            check(!destroyed);
            destroyed = true;
        }
        drop();
    }

    synchronized boolean isDestroyed() {
        return destroyed;
    }

    private synchronized void hold() throws IOException {
        check(!destroyed);
        holds++;
    }

    private void drop() {
        synchronized (this) {
            if (--holds > 0) {
                return;
            }
        }
        release.run();
        parents.forEach(ReferenceCount::drop);
    }
}
