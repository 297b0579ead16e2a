package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Reduction;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.onesided.Access;
import dev.verba.engine.onesided.Window;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a window's accesses, and returns them ready to be issued. The lock is held. */
final class WinAccesses {
    private final WinState win;
    private final Window window;
    private final CommState comm;
    private final Cursor plain = new Cursor();
    private final Cursor fetched = new Cursor();

    WinAccesses(WinState win, Window window, CommState comm) {
        this.win = win;
        this.window = window;
        this.comm = comm;
    }

    /** {@return null if it is done already} */
    @Nullable
    Access put(
            @Nullable Object origin,
            long originOffset,
            long count,
            Datatype type,
            int rank,
            long displacement,
            long targetCount,
            Datatype targetType) {
        if (rank == MPI.PROC_NULL) {
            return nowhere(Math.min(count, targetCount));
        }
        if (Datatype.areSame(type, targetType)
                && count == targetCount
                && tryCopy(true, origin, originOffset, count, type, rank, displacement)) {
            return null;
        }
        Access access = aim(rank, displacement, targetCount, targetType).put();
        access.origin().openAt(origin, originOffset, count, Datatype.planOf(type, count), false);
        return access;
    }

    /** {@return null if it is done already} */
    @Nullable
    Access get(
            @Nullable Object result,
            long resultOffset,
            long count,
            Datatype type,
            int rank,
            long displacement,
            long targetCount,
            Datatype targetType) {
        if (rank == MPI.PROC_NULL) {
            return nowhere(Math.min(count, targetCount));
        }
        if (Datatype.areSame(type, targetType)
                && count == targetCount
                && tryCopy(false, result, resultOffset, count, type, rank, displacement)) {
            return null;
        }
        Access access = aim(rank, displacement, targetCount, targetType).get();
        access.result().openAt(result, resultOffset, count, Datatype.planOf(type, count), true);
        return access;
    }

    /** Does a plain put or get in shared memory. Anything else, and every mistake in the target, is left for an access. */
    private boolean tryCopy(
            boolean put, @Nullable Object buffer, long offset, long count, Datatype type, int rank, long displacement) {
        Plan plan = Datatype.planOf(type, count);
        long address = addressOf(rank, displacement, count, plan, put);
        if (address == 0) {
            return false;
        }
        plain.openAt(buffer, offset, count, plan, !put);
        boolean lasting = plain.lease() == null;
        if (lasting && put) {
            plain.pack(address, plain.length());
        } else if (lasting) {
            plain.unpack(address, plain.length());
        }
        plain.close();
        return lasting;
    }

    /** Likewise, combines one element into shared memory, and fetches the old one. */
    private boolean tryFetchAndOp(
            @Nullable Object origin,
            long originOffset,
            @Nullable Object result,
            long resultOffset,
            Datatype type,
            int rank,
            long displacement,
            Op op) {
        Operator operator = Op.operatorOf(op);
        Plan plan = Datatype.planOf(type, 1);
        boolean combines = operator != Operator.REPLACE && operator != Operator.NO_OP;
        long address = combines ? addressOf(rank, displacement, 1, plan, true) : 0;
        if (address == 0) {
            return false;
        }
        Reduction reduction = Objects.requireNonNull(operator.on(elementFor(op, operator, type, type)));
        plain.openAt(origin, originOffset, 1, plan, false);
        fetched.openAt(result, resultOffset, 1, plan, true);
        boolean done = plain.lease() == null
                && fetched.lease() == null
                && !plain.mayOverlap(fetched)
                && window.tryFetchAndOp(rank, address, reduction, plain, fetched);
        plain.close();
        fetched.close();
        return done;
    }

    private long addressOf(int rank, long displacement, long count, Plan plan, boolean writing) {
        return count > 0 && plan.isPlain(count)
                ? window.addressOf(rank, displacement, count * plan.size(), writing)
                : 0;
    }

    void issue(@Nullable Access access) {
        if (access != null) {
            window.issue(access, false);
        }
    }

    Access accumulate(
            @Nullable Object origin,
            long originOffset,
            long count,
            Datatype type,
            int rank,
            long displacement,
            long targetCount,
            Datatype targetType,
            Op op) {
        Operator operator = Op.operatorOf(op);
        if (operator == Operator.NO_OP) {
            throw new Mistake(MPI.ERR_OP, "MPI.NO_OP would do nothing here. Use it in getAccumulate or fetchAndOp.");
        }
        if (rank == MPI.PROC_NULL) {
            return nowhere(Math.min(count, targetCount));
        }
        Access access = aim(rank, displacement, targetCount, targetType);
        access.accumulate(operator, elementFor(op, operator, type, targetType), false);
        openOperands(access.origin(), origin, originOffset, count, type, targetType, false);
        return access;
    }

    @Nullable
    Access getAccumulate(
            @Nullable Object origin,
            long originOffset,
            long count,
            Datatype type,
            @Nullable Object result,
            long resultOffset,
            long resultCount,
            Datatype resultType,
            int rank,
            long displacement,
            long targetCount,
            Datatype targetType,
            Op op) {
        Operator operator = Op.operatorOf(op);
        if (rank == MPI.PROC_NULL) {
            return nowhere(Math.min(resultCount, targetCount));
        }
        if (count == 1
                && resultCount == 1
                && targetCount == 1
                && Datatype.areSame(type, targetType)
                && Datatype.areSame(resultType, targetType)
                && tryFetchAndOp(origin, originOffset, result, resultOffset, type, rank, displacement, op)) {
            return null;
        }
        Access access = aim(rank, displacement, targetCount, targetType);
        access.accumulate(operator, elementFor(op, operator, type, targetType), true);
        if (operator != Operator.NO_OP) {
            openOperands(access.origin(), origin, originOffset, count, type, targetType, false);
        }
        openOperands(access.result(), result, resultOffset, resultCount, resultType, targetType, true);
        return access;
    }

    Access compareAndSwap(
            @Nullable Object origin,
            long originOffset,
            @Nullable Object compare,
            long compareOffset,
            @Nullable Object result,
            long resultOffset,
            Datatype type,
            int rank,
            long displacement) {
        if (rank == MPI.PROC_NULL) {
            return nowhere(1);
        }
        Access access = aim(rank, displacement, 1, type);
        Plan plan = Datatype.planOf(type);
        Primitive element = plan.element();
        if (element == null || element.size() != plan.size()) {
            throw new Mistake(
                    MPI.ERR_TYPE,
                    "The datatype, " + type + ", is not one predefined element. Use one such as MPI.INT or MPI.LONG.");
        }
        access.origin().openAt(origin, originOffset, 1, plan, false);
        access.compare().openAt(compare, compareOffset, 1, plan, false);
        access.result().openAt(result, resultOffset, 1, plan, true);
        return access.compareAndSwap(element);
    }

    /** {@return the datatype of three spans, which must each be one item of it} */
    Datatype typeOfSingles(@Nullable Span origin, @Nullable Span compare, @Nullable Span result, int rank) {
        Datatype type = Spans.valueType(result);
        if (rank != MPI.PROC_NULL) {
            requireSingle(origin, type);
            requireSingle(compare, type);
            requireSingle(result, type);
        }
        return type;
    }

    private static void requireSingle(@Nullable Span span, Datatype type) {
        if (!Datatype.areSame(Spans.valueType(span), type) || Spans.count(span) != 1) {
            throw Spans.unlike(Spans.valueType(span), type, 1, Spans.count(span));
        }
    }

    /** An access to {@link MPI#PROC_NULL} does nothing, and so needs no buffers or datatypes. */
    private Access nowhere(long leastCount) {
        if (leastCount < 0) {
            throw new Mistake(MPI.ERR_COUNT, "A count is " + leastCount + ". Use 0 or more.");
        }
        return aim(MPI.PROC_NULL, 0, 0, MPI.BYTE).put();
    }

    private Access aim(int rank, long displacement, long count, Datatype given) {
        win.requireOpen();
        var _ = win.isMember(rank);
        Datatype type = Datatype.ofItems(given, count);
        Datatype.planOf(type);
        if (count < 0) {
            throw new Mistake(MPI.ERR_COUNT, "The target count is " + count + ". Use 0 or more.");
        }
        if (displacement < 0) {
            throw new Mistake(MPI.ERR_DISP, "The target displacement is " + displacement + ". Use 0 or more.");
        }
        return window.newAccess().aim(rank, displacement, count, Datatype.typeOf(type));
    }

    /** {@return what the operator works on} One that only picks an operand can treat a mixed type as bytes. */
    private static Primitive elementFor(Op op, Operator operator, Datatype originType, Datatype targetType) {
        Primitive element = Objects.requireNonNullElse(elementOf(targetType), Primitive.BYTE);
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            return element;
        }
        var _ = Op.reductionOf(op, targetType);
        return element == Primitive.BYTE && Datatype.hasSignedBytes(originType) ? Primitive.INT8_T : element;
    }

    private static void openOperands(
            Cursor cursor,
            @Nullable Object buffer,
            long offset,
            long count,
            Datatype type,
            Datatype targetType,
            boolean writing) {
        cursor.openAt(buffer, offset, count, Datatype.planOf(type, count), writing);
        Primitive own = elementOf(type);
        Primitive theirs = elementOf(targetType);
        boolean alike = (own == null || theirs == null)
                ? own == theirs
                : own.size() == theirs.size() && own.carrier() == theirs.carrier();
        if (!alike && cursor.length() > 0) {
            throw new Mistake(
                    MPI.ERR_TYPE,
                    "This rank's datatype is made of " + describe(own) + " and the target's of " + describe(theirs)
                            + ". Build both on the same predefined type.");
        }
    }

    private static @Nullable Primitive elementOf(Datatype type) {
        return Datatype.isAbsent(type) ? Primitive.BYTE : type.element();
    }

    private static String describe(@Nullable Primitive element) {
        return element == null ? "several types" : "MPI." + element;
    }

    Request request(@Nullable Access access) {
        if (access == null) {
            return new Request(comm, comm.rank.progress.completed());
        }
        window.issue(access, true);
        return new Request(comm, access);
    }
}
