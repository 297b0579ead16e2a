package mpi;

import dev.verba.datatype.Primitive;
import dev.verba.datatype.RecordForm;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.BinaryOperator;

/** Applies a program's lambda to each pair of elements. It sees the data packed, so it never meets a type's gaps. */
abstract class LambdaFunction extends UserFunction {
    /** Sets the element at a byte of the second buffer to the combination of both buffers' elements there. */
    interface Step {
        void combine(ByteBuffer left, ByteBuffer right, int at);
    }

    static UserFunction onNumbers(Primitive number, Step step) {
        return new OnNumbers(number, step);
    }

    static <R extends Record> UserFunction onRecords(Class<R> recordClass, BinaryOperator<R> operator) {
        return new OnRecords<>(recordClass, operator);
    }

    private static final class OnNumbers extends LambdaFunction {
        private final Primitive number;
        private final Step step;

        OnNumbers(Primitive number, Step step) {
            this.number = number;
            this.step = step;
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
        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
            for (int i = 0; i < count; i++) {
                step.combine(in, inOut, i * number.size());
            }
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
