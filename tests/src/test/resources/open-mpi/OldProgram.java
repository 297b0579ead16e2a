import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import mpi.*;

/** Uses only what Open MPI's bindings have, in the ways that bind a class file most tightly to them. */
public class OldProgram {
    static class Particle extends Struct {
        final int id = addInt();
        final int place = addDouble(2);

        @Override
        protected View newData() {
            return new View();
        }

        class View extends Struct.Data {
            void set(int number, double y) {
                putInt(id, number);
                putDouble(place, 1, y);
            }

            @Override
            public String toString() {
                return getInt(id) + " at " + getDouble(place, 1);
            }
        }
    }

    static class Digits extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) throws MPIException {
            if (type != MPI.INT) {
                throw new MPIException("not ints");
            }
            int[] left = (int[]) in;
            int[] right = (int[]) inOut;
            for (int i = 0; i < count; i++) {
                right[i] = Integer.parseInt(left[i] + "" + right[i]);
            }
        }
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD.dup();
        int rank = world.getRank();
        StringBuilder report = new StringBuilder("rank " + rank);

        int[] digits = {rank + 1};
        Op join = new Op(new Digits(), false);
        world.allReduce(digits, 1, MPI.INT, join);
        report.append(", digits ").append(digits[0]);

        Particle particle = new Particle();
        ByteBuffer bytes = MPI.newByteBuffer(2 * particle.getExtent());
        Particle.View second = particle.getData(bytes, 1);
        second.set(rank + 7, rank + 0.5);
        world.bcast(bytes, 2, particle.getType(), 1);
        report.append(", particle ").append(second);

        DoubleInt.Data pair = MPI.doubleInt.getData(bytes);
        pair.putValue(-rank);
        pair.putIndex(rank);
        world.allReduce(bytes, 1, MPI.DOUBLE_INT, MPI.MINLOC);
        report.append(", least on ").append(pair.getIndex());

        CartComm ring =
                world.createCart(new int[] {2}, new boolean[] {true}, false).dup();
        Comm general = ring;
        report.append(", clone ").append(general.clone().getClass().getSimpleName());
        IntBuffer in = MPI.newIntBuffer(1);
        Request receive = ring.iRecv(in, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        ring.send(new int[] {10 + rank}, 1, MPI.INT, ring.shift(0, 1).getRankDest(), 3);
        report.append(", tag ").append(receive.waitStatus().getTag());
        report.append(", got ").append(in.get(0));

        Intracomm host = world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
        report.append(", host of ").append(host.getSize());

        world.setErrhandler(MPI.ERRORS_RETURN);
        try {
            world.send(digits, 1, MPI.INT, 2, 0);
        } catch (MPIException e) {
            Exception asException = e;
            report.append(", caught ").append(e.getErrorClass() == MPI.ERR_RANK);
            report.append(" ").append(asException.getMessage().split(":")[0]);
        }
        for (Freeable handle : new Freeable[] {join, ring, host, world}) {
            handle.free();
        }
        System.out.println(report);
        MPI.Finalize();
    }
}
