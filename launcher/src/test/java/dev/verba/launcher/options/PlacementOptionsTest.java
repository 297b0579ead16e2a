package dev.verba.launcher.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.HostException;
import dev.verba.launcher.options.Seating.Seat;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From one of the {@link Lines} to the host of each rank. Hosts have one letter, and a colon parts the programs. */
class PlacementOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            P                                                                              | hhhh
            -np 6 --oversubscribe --allow-run-as-root P                                    | hhhhhh
            --host a:2,b P                                                                 | aab
            -H a:2 -host b:2 -n 3 P                                                        | aab
            --host=a,b --np=5 P                                                            | aaabb
            -hosts a,b -n 5 P                                                              | ababa
            -hosts a,b -ppn 2 -n 6 P                                                       | aabbaa
            -H a:3,b --map-by node P                                                       | abaa
            -H a:3,b -bynode -n 6 P                                                        | abaaab
            -H a:2,b:2 -map-by SLOT:OVERSUBSCRIBE P                                        | aabb
            -H a:2,b:2 --map-by core --rank-by node P                                      | abab
            -H a:2,b:2 --map-by node --rank-by slot P                                      | aabb
            -H a,b --map-by ppr:2:node P                                                   | aabb
            -H a,b --map-by ppr:2:socket:PE=1 P                                            | aaaabbbb
            -H a:4,b:4 --npernode 2 -n 3 P                                                 | aab
            -H a:4,b:4 -N 1 --prefix /opt/x P                                              | ab
            -H a:4,b:4 -pernode --use-hwthread-cpus P                                      | ab
            --map-by slot:PE=2 P                                                           | hh
            --hostfile <a/b slots=1 max_slots=2> P                                         | aaaab
            -machinefile <a/b slots=1 max_slots=2> -n 8 P                                  | aaaaaabb
            -f <a/b slots=1 max_slots=2> -n 5 P                                            | ababa
            --hostfile <a/b slots=1 max_slots=2> --host b P                                | b
            -H a:2,b:2 -n 1 P : -n 2 Q : R                                                 | a:ab:b
            -H a -n 1 P : -H b -n 2 Q                                                      | a:bb
            -f <a/a/b/a/b> -n 7 P                                                          | aababaa
            -hosts a:2,b,a -n 4 P                                                          | aaba
            -machinefile <a/b/a/b> P                                                       | abab
            --machinefile <a/b/a/b> P                                                      | aabb
            -machinefile <a:2/b:1> -n 5 P                                                  | aabaa
            --hostfile <a/b/a/b> P                                                         | aabb
            -H b,h,a P                                                                     | bha
            -hosts a,b -n 3 P : -n 3 Q                                                     | aba:bab
            -hosts a,b -ppn 2 -n 1 P : -n 3 Q                                              | a:abb
            -f <a/b/a> -n 2 P : -n 2 Q                                                     | ab:aa
            --hostfile <a slots=4/b/a> --map-by seq P                                      | aba
            --hostfile <b/a/b> --mca rmaps seq P                                           | bab
            --map-by seq:FILE=<b/a> P                                                      | ba
            -H h:2,a:2 --nolocal P                                                         | aa
            -H h:2,a:2 --map-by :NOLOCAL P                                                 | aa
            -H a:4,b:4 --map-by socket:span -n 6 P                                         | aabbaa
            -H a,b --map-by ppr:2:socket --rank-by span P                                  | aabbaabb
            -H a,b --ppr 1:socket P                                                        | aabb
            --hostfile <a/b/c> -H +n2,+n0 -N 1 P                                           | ca
            --hostfile <a/b/c> -H b -n 1 P : -H +e:2 -N 1 Q                                | b:ac
            --hostfile <a/b/^a/c> -N 1 P                                                   | bc
            --hostfile <a/b/c> -H !^a,c -N 1 P                                             | b
            -rf <rank 1=a slot=0/RANK 0 = b slot = 1:0-1 # c/rank 2=b> P                   | bab
            -H c,d --map-by rankfile:file=<rank 0=+n1 slot=0/rank 1=+n0 slot=0> -n 1 P : Q | d:c
            --app <-n 1 -H a P/# c/-np 2 -H b Q>                                           | a:bb
            -hosts a,b -configfile <-n 1 P : -n 2 Q/-n 1 R>                                | a:ba:b
            HYDRA_CONFIG_FILE=<-hosts b,a/-n 1> -n 3 P                                     | bab
            HYDRA_CONFIG_FILE=<-hosts b,a/-n 2 P>                                          | ba
            """)
    void ranksGoWhereOpenMpiOrMpichPutsThem(String line, String expected) {
        assertEquals(expected, place(line));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PBS_NODEFILE=<a/a/b/b> P                                                       | aabb
            PBS_NODEFILE=<a/a/b/b> -n 6 P                                                  | aabbaa
            PBS_NODEFILE=<a/a/b/b> -n 6 --oversubscribe P                                  | aaabbb
            PBS_NODEFILE=<a/b/a/b> -n 3 P                                                  | aba
            PBS_NODEFILE=<a/b/a/b> --map-by slot P                                         | aabb
            PBS_NODEFILE=<a/a/b/b> -ppn 1 P                                                | ab
            PBS_NODEFILE=<a/a/b/b> --hostfile <b/b/a> P                                    | bbaa
            PBS_NODEFILE=<a.site/b.site> -H b P                                            | b.site
            PBS_NODEFILE=<a/b> --mca ras ^tm -n 1 P                                        | h
            PBS_NODEFILE=<a/b> -rmk user -H c P                                            | c
            PBS_NODEFILE=<a/b> SLURM_JOB_NODELIST=c -n 1 P                                 | c
            LSB_MCPU_HOSTS="b 1 a 2 " LSB_HOSTS=c P                                        | baa
            LSB_HOSTS="a a b" P                                                            | aab
            LSB_DJOB_HOSTFILE=<a/b/b> P                                                    | abb
            LSB_DJOB_RANKFILE=<a/b/a> LSB_MCPU_HOSTS="a 2 b 1" P                           | aba
            PE_HOSTFILE=<a 2 q@a UNDEFINED/b 1 q@b 0,0/a 1 r@a UNDEFINED> P                | aaba
            LOADL_HOSTFILE=<b/a> P                                                         | ba
            OMPI_MCA_orte_default_hostfile=<a slots=2/b slots=1> P                         | aab
            PRTE_MCA_prte_default_hostfile=<a/b> OMPI_MCA_orte_set_default_slots=2 P       | aabb
            OMPI_MCA_orte_default_hostfile=<a/b> --hostfile <c:1> P                        | c
            OMPI_MCA_orte_default_hostfile=<a/b> -H h P                                    | h
            OMPI_MCA_orte_default_hostfile=none -n 1 P                                     | h
            OMPI_MCA_orte_default_dash_host=a:2,b P                                        | aab
            OMPI_MCA_orte_set_default_slots=sockets P                                      | hh
            HYDRA_HOST_FILE=<a:2/b> -n 4 P                                                 | aaba
            HYDRA_HOST_FILE=<a> --tune <orte_default_hostfile=x> P                         | a
            HYDRA_HOST_FILE=<a> -hosts b P                                                 | b
            I_MPI_HYDRA_HOST_FILE=<a/b> I_MPI_PERHOST=2 P                                  | aabb
            OMPI_MCA_rmaps_base_mapping_policy=node -H a:2,b:2 P                           | abab
            OMPI_MCA_rmaps_base_mapping_policy=node -H a:2,b:2 --map-by slot P             | aabb
            OMPI_MCA_rmaps_base_mapping_policy=node -H a:2,b:2 --map-by :OVERSUBSCRIBE P   | abab
            OMPI_MCA_rmaps_base_mapping_policy=ppr:1:node -H a:2,b:2 -N 2 P                | aabb
            OMPI_MCA_rmaps_base_mapping_policy=ppr:1:node -H a:2,b:2 --map-by node P       | abab
            PRTE_MCA_rmaps_default_mapping_policy=ppr:1:node -H a:2,b:2 P                  | ab
            -H a:2,b:2 --prtemca rmaps_default_ranking_policy node P                       | abab
            -H a:2,b:2 --tune <--mca rmaps_base_bynode 1> P                                | abab
            -H a:2,b:2 -Dmca.rmaps_ppr_n_pernode=1 P                                       | ab
            OMPI_MCA_rmaps_base_no_oversubscribe=1 -H a --oversubscribe -n 2 P             | aa
            OMPI_MCA_orte_rankfile=<rank 0=b slot=0> P                                     | b
            OMPI_MCA_rmaps_base_verbose=5 OMPI_MCA_hwloc_base_mem_alloc_policy=none -n 1 P | h
            """)
    void allocationsParametersAndVariablesCountToo(String line, String expected) {
        assertEquals(expected, place(line));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -n 5000 P                                             | limit of 4096 a host
            -H a,b -N 2 -n 5 P                                    | the hosts take 4
            --hostfile <a/b slots=1 max_slots=2> -H b,b -n 3 P    | the hosts take 2
            -H a P : Q                                            | no free slot
            -f /no/such/file P                                    | Cannot read the hostfile /no/such/file
            -H a:2 -n 3 --nooversubscribe P                       | with --oversubscribe
            -H a:2 -N 3 --map-by :NOOVERSUBSCRIBE -n 3 P          | with --oversubscribe
            OMPI_MCA_rmaps_base_no_oversubscribe=1 -n 5 P         | with --oversubscribe
            --nolocal P                                           | leaves the job no host
            --hostfile <a> --map-by seq -n 2 P                    | give every rank a line
            --hostfile <a> -H +n1 P                               | only 1 to pick from
            --hostfile <a port=1/a port=2> P                      | two ports
            -rf <rank 0=a slot=0> -n 2 P                          | no line for rank 1
            -rf <rank 0=a slot=0/rank 0=b slot=0> P               | line 2: rank 0 has a line already
            -rf <rank 0=a slot=x> P                               | not a list of CPUs
            -rf <0=a> P                                           | line 1: expected
            -H b -rf <rank 0=a slot=0> P                          | a is not in the job's hosts
            -rf <rank 0=a slot=0> -N 1 P                          | Leave out the other mapping
            PBS_NODEFILE=<a> -H b P                               | b is not in the PBS allocation
            PBS_NODEFILE=/missing P                               | --mca ras none
            LSB_MCPU_HOSTS="a 2 b" P                              | LSB_MCPU_HOSTS: the slots
            OMPI_MCA_orte_allocation_required=1 P                 | only inside
            OMPI_MCA_orte_default_hostfile=/missing P             | Cannot read the hostfile
            OMPI_MCA_rmaps_base_mapping_policy=dist P             | (from the variable OMPI_MCA_rmaps_base_mapping_policy) takes slot
            OMPI_MCA_rmaps_dist_device=mlx5_0 P                   | cannot do what it asks
            OMPI_MCA_orte_fork_agent=gdb P                        | cannot do what it asks
            --mca mpi_paffinity_alone 1 P                         | cannot do what it asks
            OMPI_MCA_orte_hostfile=hosts P                        | cannot do what it asks
            --mca rmaps mindist P                                 | cannot be "mindist"
            -rmk simulator P                                      | cannot be "simulator"
            HYDRA_MEMBIND=interleave:0,1 P                        | numactl
            -n 1 --map-by slot:PE=2 P : -n 1 --map-by slot:PE=1 Q | would overlap
            --app <-n 1 P/-n two Q>                               | not two
            --app <-n 1 P/--frob Q>                               | line 2: Unknown option
            --app <-n 1 P> Q                                      | Keep one of the two
            --app <# nothing>                                     | names no program
            """)
    void whatCannotBeDoneIsRefused(String line, String expected) {
        RuntimeException refusal = assertThrows(RuntimeException.class, () -> place(line));
        assertTrue(
                refusal instanceof HostException
                        || refusal instanceof UsageException
                        || refusal instanceof ParamException,
                refusal::toString);
        assertTrue(refusal.getMessage().contains(expected), refusal::toString);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -n 1 P                                             | 4
            -n 6 P                                             | 6
            -H a:4,b:3 -n 1 P                                  | 7
            --hostfile <a/b/c slots=5> -n 1 P                  | 13
            PBS_NODEFILE=<a/a/b> -H b P                        | 3
            -n 1 -usize 9 P                                    | 9
            MPIEXEC_UNIVERSE_SIZE=9 -n 1 -usize SYSTEM P       | 4
            MPIEXEC_UNIVERSE_SIZE=9 -n 1 P                     | 9
            OMPI_UNIVERSE_SIZE=9 OMPI_COMM_WORLD_SIZE=2 -n 1 P | 4
            """)
    void theUniverseIsTheSlotsOrWhatTheUserSays(String line, int expected) {
        Lines job = new Lines(line, folder);
        assertEquals(expected, job.options.universeSize() > 0 ? job.options.universeSize() : job.seating.slots());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -H a:2,b:2 -n 1 P    | x=y            | 4 | abba
            -H a,b P             | x=y            | 2 | aa
            -H a,b P             | host=b         | 2 | bb
            -H a,b P             | hosts=c:2,b:2  | 3 | ccb
            -H a,b -n 1 P        | add-host=c     | 2 | bc
            -H a:2,b:2 -n 1 P    | map_by=node    | 3 | abb
            -H a:2,b:2 -n 1 P    | npernode=1     | 2 | ab
            PBS_NODEFILE=<a/b> P | host=c         | 1 | c is not in the PBS allocation
            -n 1 P               | host=192.0.2.1 | 1 | Name both at the start
            """)
    void spawnedRanksFollowTheirHints(String line, String hint, int ranks, String expected) {
        Lines job = new Lines(line, folder);
        List<Seat> first = job.seats.getFirst();
        Map<String, Integer> running = new HashMap<>();
        first.forEach(seat -> running.merge(seat.host().key(), 1, Integer::sum));
        String[] pair = hint.split("=", 2);
        var app = new SpawnRequest.App(
                List.of("P"), ranks, "", pair[0].equals("x") ? Map.of() : Map.of(pair[0], pair[1]));
        try {
            assertEquals(
                    expected,
                    names(job.seating.ofSpawn(
                            List.of(app), first.getFirst().host().name(), running)));
        } catch (HostException e) {
            assertTrue(expected.contains(" ") && e.getMessage().contains(expected), e::toString);
        }
    }

    @Test
    void aFileOfProgramsTakesTheCommandLinesOptionsWhereItHasNone() {
        List<App> apps = new Lines("""
                        OMPI_MCA_mca_base_env_list=A=1;B=2 -n 2 -wdir w -cp c -Dk=v -x B=3 --tool t\
                         --app <-n 1 P "a b" '' \\/  c # d//-wdir own -x A=own Q>""", folder).options.apps();
        assertEquals(List.of("P", "a b", "", "c"), apps.get(0).words());
        assertEquals(List.of(1, 2), apps.stream().map(App::ranks).toList());
        assertEquals(
                List.of("w", "own"),
                apps.stream().map(app -> app.folder().toString()).toList());
        assertEquals(Map.of("k", "v"), apps.get(1).javaOptions().properties());
        assertEquals(
                Map.of("A", "own", "B", "3", Params.COMMAND_LINE_PREFIX + "mpi_tools", "t"),
                apps.get(1).variables());
    }

    private String place(String line) {
        return new Lines(line, folder)
                .seats.stream().map(PlacementOptionsTest::names).collect(Collectors.joining(":"));
    }

    private static String names(List<Seat> seats) {
        return seats.stream().map(seat -> seat.host().name()).collect(Collectors.joining());
    }
}
