package mpi;

import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * Tells whether an exception is on its way out of the calling thread. Java does not let a {@code finally} block or a
 * {@code close} see that, but the compiler gives them separate code for it: code that only a handler reaches, and that
 * can only end in a throw. Reading that takes milliseconds, so ask only when a wait has stalled or a window, a file
 * or the library is closed.
 */
final class ThrowingCode {
    private final CodeAttribute code;
    private final Instruction[] instructions;

    private ThrowingCode(CodeAttribute code) {
        this.code = code;
        this.instructions = new Instruction[code.codeLength()];
        int offset = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                instructions[offset] = instruction;
                offset += instruction.sizeInBytes();
            }
        }
    }

    /** {@return whether any of the program's methods on this stack is in such code} Unreadable classes count as not. */
    static boolean isRunning() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.anyMatch(ThrowingCode::isUnwinding));
    }

    /** {@return whether such code has called the {@code close} that is running} It looks no further up, so is quicker. */
    static boolean isClosing() {
        return CallSite.closers().stream().anyMatch(ThrowingCode::isUnwinding);
    }

    private static boolean isUnwinding(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        if (type.getClassLoader() == null || type.getName().startsWith("dev.verba.engine.")) {
            return false;
        }
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            List<MethodModel> methods = file == null
                    ? List.of()
                    : ClassFile.of().parse(file.readAllBytes()).methods();
            for (MethodModel method : methods) {
                if (method.methodName().equalsString(frame.getMethodName())
                        && method.methodType().equalsString(frame.getDescriptor())) {
                    CodeAttribute code = method.findAttribute(Attributes.code()).orElse(null);
                    return code != null
                            && !code.exceptionHandlers().isEmpty()
                            && new ThrowingCode(code).mustThrowFrom(frame.getByteCodeIndex());
                }
            }
            return false;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    private boolean mustThrowFrom(int offset) {
        // An agent may have changed the code, so that the offset is no instruction's.
        if (offset < 0 || offset >= instructions.length || instructions[offset] == null) {
            return false;
        }
        BitSet ahead = reachableFrom(offset);
        return !ahead.intersects(reachableFrom(0))
                && ahead.stream().noneMatch(at -> instructions[at] instanceof ReturnInstruction);
    }

    /** {@return the offsets of the instructions that can follow, if nothing throws} */
    private BitSet reachableFrom(int start) {
        BitSet reached = new BitSet();
        Deque<Integer> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            int at = open.pop();
            if (at >= instructions.length || reached.get(at)) {
                continue;
            }
            reached.set(at);
            int next = at + instructions[at].sizeInBytes();
            switch (instructions[at]) {
                case BranchInstruction branch -> {
                    open.push(code.labelToBci(branch.target()));
                    if (branch.opcode() != Opcode.GOTO && branch.opcode() != Opcode.GOTO_W) {
                        open.push(next);
                    }
                }
                case TableSwitchInstruction table -> pushCases(open, table.cases(), table.defaultTarget());
                case LookupSwitchInstruction table -> pushCases(open, table.cases(), table.defaultTarget());
                case ReturnInstruction _, ThrowInstruction _ -> {}
                default -> open.push(next);
            }
        }
        return reached;
    }

    private void pushCases(Deque<Integer> open, List<SwitchCase> cases, Label otherwise) {
        cases.forEach(one -> open.push(code.labelToBci(one.target())));
        open.push(code.labelToBci(otherwise));
    }
}
