package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class AttributeTest {
    @MpiTest(ranks = 2)
    void valuesAreCopiesThatOnlyDuplicatesInherit(Intracomm world) {
        int key = Comm.createKeyval();
        assertNull(world.getAttr(key));
        int[] value = {world.getRank()};
        world.setAttr(key, value);
        value[0] = Ints.POISON;
        ((int[]) world.getAttr(key))[0] = Ints.POISON;
        Intracomm copy = world.iDup();
        world.setAttr(key, "later");
        copy.getRequest().waitFor();
        assertArrayEquals(new int[] {world.getRank()}, (int[]) copy.getAttr(key));
        assertNull(world.split(0, 0).getAttr(key));
        Errors.expect(MPI.ERR_ARG, () -> world.setAttr(key, new Object()), "Serializable");
        assertEquals("later", world.getAttr(key));
        world.deleteAttr(key);
        Errors.expect(MPI.ERR_OTHER, () -> world.deleteAttr(key), "No attribute");
        Comm.freeKeyval(key);
        Errors.expect(MPI.ERR_KEYVAL, () -> world.setAttr(key, 1), "freed");
        copy.deleteAttr(key);
    }

    @MpiTest(ranks = 3)
    void theWorldAndItsDuplicatesHaveThePredefinedOnes(Intracomm world) {
        assertEquals(
                List.of(Integer.MAX_VALUE, MPI.PROC_NULL, MPI.ANY_SOURCE, false, 0, MPI.ERR_LASTCODE, 3),
                IntStream.rangeClosed(MPI.TAG_UB, MPI.UNIVERSE_SIZE)
                        .mapToObj(world.dup()::getAttr)
                        .toList());
        assertNull(MPI.COMM_SELF.getAttr(MPI.TAG_UB));
        Errors.expect(MPI.ERR_KEYVAL, () -> world.setAttr(MPI.TAG_UB, 1), "predefined");
    }

    @MpiTest(ranks = 2)
    void callbacksSeeCopiesAndDeletionsAndMayCallMpi(Intracomm world) {
        List<Object> deleted = new ArrayList<>();
        AttributeDeleter<Comm> deleter = (comm, _, value) -> {
            comm.barrier();
            deleted.add(value);
        };
        int counted = Comm.createKeyval((comm, _, value) -> (int) value + comm.getSize(), deleter);
        int local = Comm.createKeyval((_, _, _) -> null, deleter);
        Intracomm first = world.dup();
        first.setAttr(counted, 1);
        first.setAttr(counted, 10);
        first.setAttr(local, 20);
        Intracomm second = first.dup();
        assertNull(second.getAttr(local));
        first.free();
        second.free();
        assertEquals(List.of(1, 20, 10, 12), deleted);

        Intracomm third = world.dup();
        third.setAttr(
                Comm.createKeyval(
                        (_, _, _) -> List.of().getFirst(),
                        (_, _, _) -> List.of().getFirst()),
                0);
        Errors.expect(MPI.ERR_OTHER, third::dup, "copier", "NoSuchElementException");
        Errors.expect(MPI.ERR_OTHER, third::free, "deleter");
        assertFalse(third.isNull());
    }

    @Test
    void finalizeFirstDeletesTheAttributesOfSelf() {
        List<Object> deleted = new ArrayList<>();
        ThreadRanks.of(1).run(world -> {
            for (int i = 0; i < 2; i++) {
                MPI.COMM_SELF.setAttr(
                        Comm.createKeyval(null, (_, _, value) -> deleted.add((int) value + world.getSize())), i);
            }
        });
        assertEquals(List.of(2, 1), deleted);
    }
}
