package mpi;

import dev.verba.datatype.BaseArrays;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.RecordForm;
import dev.verba.datatype.UserReduction;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies a program's lambda to each pair of elements. It sees the data packed, so it never meets a type's gaps. */
abstract class LambdaFunction extends UserFunction {
    /** Applies a lambda to two arrays of its type, and leaves the results in the second. */
    interface Loop {
        void combine(Object lambda, Object left, Object right, int count);
    }

    static UserFunction onNumbers(Primitive number, Object lambda, Loop loop) {
        return new OnNumbers(number, lambda, loop);
    }

    static <R extends Record> UserFunction onRecords(Class<R> recordClass, BinaryOperator<R> operator) {
        return new OnRecords<>(recordClass, operator);
    }

    private static final class OnNumbers extends LambdaFunction implements UserReduction.Function {
        /** Both arrays stay in the first-level cache. */
        private static final int BATCH_BYTES = 8 << 10;

        /** From so many elements, a loop of the lambda's own repays the making of a class. */
        private static final int MANY = 256;

        private final Primitive number;
        private final Object lambda;
        private final Loop loop;

        OnNumbers(Primitive number, Object lambda, Loop loop) {
            this.number = number;
            this.lambda = lambda;
            this.loop = loop;
        }

        @Override
        Datatype operandType(Datatype type) {
            Primitive element = type.element();
            boolean suits = element != null && element.size() == number.size() && element.carrier() == number;
            if (!suits && Datatype.planOf(type).size() > 0) {
                throw unsuited("MPI." + number, type);
            }
            return Datatype.predefined(number);
        }

        @Override
        UserReduction.Function on(Datatype datatype) {
            return this;
        }

        @Override
        public void combine(Object left, Object right, int count) {
            (count < MANY ? loop : LoopCopies.of(loop, lambda.getClass())).combine(lambda, left, right, count);
        }

        @Override
        public Object buffer(@Nullable Object last, int bytes) {
            int count = bytes / number.size();
            return last != null && Array.getLength(last) >= count ? last : BaseArrays.newArray(number, count);
        }

        @Override
        public long batchBytes() {
            return BATCH_BYTES;
        }
    }

    private static final class OnRecords<R extends Record> extends LambdaFunction {
        private final Class<R> recordClass;
        private final RecordForm form;
        private final BinaryOperator<R> operator;

        OnRecords(Class<R> recordClass, BinaryOperator<R> operator) {
            this.recordClass = recordClass;
            this.form = RecordArray.formOf(recordClass);
            this.operator = operator;
        }

        @Override
        Datatype operandType(Datatype type) {
            if (!Datatype.typeOf(type).equals(form.type)) {
                throw unsuited(recordClass.getTypeName(), type);
            }
            return type;
        }

        @Override
        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
            MemorySegment left = MemorySegment.ofBuffer(in);
            MemorySegment right = MemorySegment.ofBuffer(inOut);
            for (int i = 0; i < count; i++) {
                R result = operator.apply(recordClass.cast(form.get(left, i)), recordClass.cast(form.get(right, i)));
                form.set(right, i, result);
            }
        }
    }

    private static Mistake unsuited(String operand, Datatype type) {
        return new Mistake(
                MPI.ERR_OP,
                "The operation's lambda combines " + operand + ", but the datatype is " + Datatype.typeOf(type)
                        + ". Make an Op for the elements that are reduced.");
    }
}
