package dev.verba.engine.comm;

import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Operation;
import java.util.ArrayList;
import java.util.List;

/** A communicator's operations that go on after their requests were freed. Met when all have completed. */
final class Unattended implements Condition {
    private final List<Operation> operations = new ArrayList<>();
    private int sizeAfterPruning;

    void add(Operation operation) {
        if (operations.size() > 2 * sizeAfterPruning) {
            operations.removeIf(Operation::isMet);
            sizeAfterPruning = operations.size();
        }
        operations.add(operation);
    }

    @Override
    public boolean isMet() {
        while (!operations.isEmpty() && operations.getLast().isMet()) {
            operations.removeLast();
        }
        return operations.isEmpty();
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return operations.stream().anyMatch(operation -> !operation.isMet() && operation.isHopeless(departures));
    }
}
