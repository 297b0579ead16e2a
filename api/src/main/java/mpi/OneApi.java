package mpi;

import java.net.URL;

/** Refuses a class path that has both this API and mpiJava's. Each is the package {@code mpi}, so their classes would mix. */
final class OneApi {
    private OneApi() {}

    static void require() {
        // The jar of the mpiJava API moves this package, and with it any name that is written out whole.
        String other = OneApi.class.getPackageName().equals("mpi") ? "dev/verba/api/mpi" : "mpi";
        URL clash = OneApi.class.getResource(String.join("/", "", other, "OneApi.class"));
        if (clash != null) {
            throw new MPIException("MPI.Init: the class path has both of Verba's APIs, which are both the package mpi: "
                    + OneApi.class.getResource("OneApi.class") + " and " + clash + ". Keep only mpj.jar or verba-mpj if"
                    + " the program calls Rank(), and only verba-api if it calls getRank(). mpiexec needs neither in -cp"
                    + " or CLASSPATH.");
        }
    }
}
