"""Builds a Java program and its C twin, runs them in turns on Verba and on its peers, and compares their times.

The peers are Debian's Open MPI (openmpi-bin, libopenmpi-dev), and any conda-forge prefix of openmpi or mpich
named in the colon-separated variable PEERS.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Iterator, NamedTuple, Optional, Sequence

BENCHMARKS = Path(__file__).resolve().parent.parent
BIN = BENCHMARKS.parent / "bin"
DEBIAN = "openmpi-debian"
# Open MPI 5 will not start with loopback alone.
NETWORK = ("ip link set lo up && ip link add v0 type veth peer name v1 && ip link set v1 up"
           " && ip address add 198.51.100.1/24 dev v0 && ip link set v0 up")
# Java never fuses a multiplication with an addition, so a twin that did would get other results.
C_OPTIONS = ["-O3", "-march=native", "-ffp-contract=off", f"-I{BENCHMARKS}/timing"]
LINES_BYTES = 4096


class Batch(NamedTuple):
    """A line of the stopwatch: a time, and how far apart the two cores were before and after."""
    figure: float
    before: float = 1
    after: float = 1

    def placed_like(self, other: "Batch") -> bool:
        distances = (self.before, self.after, other.before, other.after)
        return max(distances) < 2 * min(distances)


class Ratio(NamedTuple):
    """One that is not of batches placed alike is shown with a "?"."""
    value: float
    alike: bool

    def __str__(self) -> str:
        return f"{self.value:7.2f}{'' if self.alike else '?'}"


Commands = dict[str, list[str]]
# By case, and then by library.
Times = dict[str, dict[str, list[Batch]]]


def options(description: Optional[str], rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"benchmarks/run {Path(sys.argv[0]).name}", description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=rounds)
    return parser


def isolate() -> None:
    """Builds the library, and starts this script again in a private network namespace."""
    if not os.environ.get("BENCHMARK_ISOLATED"):
        _verba_info("--classpath")
        os.environ["BENCHMARK_ISOLATED"] = "1"
        os.execvp("unshare", ["unshare", "--net", "sh", "-c", NETWORK + ' && exec "$@"', "sh", *sys.argv])


@contextmanager
def workspace() -> Iterator[Path]:
    """A folder for the compiled programs, which is also the working folder meanwhile."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as work:
        Path(work, "lines").write_bytes(bytes(LINES_BYTES))
        os.chdir(work)
        try:
            yield Path(work)
        finally:
            os.chdir(before)


def compile_java(main: str, work: Path) -> None:
    subprocess.run([BIN / "mpijavac", "-d", work, "-sourcepath", BENCHMARKS, _source(main, ".java")], check=True)


def verba(main: str, transport: str, ranks: int, work: Path, extra: Sequence[str] = ()) -> list[str]:
    """The command that runs a compiled program, with some more options of mpiexec."""
    return [*_with_lines(ranks, work), str(BIN / "mpiexec"), "-n", str(ranks), "--mca", "btl", "self," + transport,
            *extra, "-cp", str(work), main]


def commands(main: str, transport: str, ranks: int, work: Path, *, warm_up: Optional[float] = None,
             plain: bool = False, mpich: bool = True, tolerant: bool = False) -> Commands:
    """Compiles a Java program and its twin, whose name is in lower case. Returns each library's command, Verba's first."""
    compile_java(main, work)
    java_options = [] if warm_up is None else [f"-Dbenchmark.warmUp={warm_up}"]
    tolerance = ["--with-ft", "ulfm"] if tolerant else []
    source = _source(main.lower(), ".c")
    peers = {}
    if not tolerant:
        program = str(work / DEBIAN)
        subprocess.run(["mpicc.openmpi", *C_OPTIONS, "-o", program, source, "-lm"], check=True)
        peers[DEBIAN] = open_mpi("mpirun.openmpi", "vader", transport, ranks) + [program]
    for prefix in (Path(p) for p in os.environ.get("PEERS", "").split(":") if p):
        is_open_mpi = (prefix / "bin/ompi_info").exists()
        if not (is_open_mpi or mpich and transport == "shm" and not _crowded(ranks)):  # MPICH never gives up its core.
            continue
        program = str(work / prefix.name)
        subprocess.run(["gcc", *C_OPTIONS, "-o", program, source, f"-I{prefix}/include", f"-L{prefix}/lib",
                        f"-Wl,-rpath,{prefix}/lib", "-lmpi", "-lm"], check=True)
        if is_open_mpi:
            peers[prefix.name] = open_mpi(f"{prefix}/bin/mpirun", "sm", transport, ranks) + [*tolerance, program]
        else:
            peers[prefix.name] = ["env", "UCX_TLS=sm,self", f"{prefix}/bin/mpiexec", "-iface", "lo",
                                  "-bind-to", "core", "-n", str(ranks), program]
    return {"verba": (_plain_java if plain else verba)(main, transport, ranks, work, [*tolerance, *java_options]),
            **{name: _with_lines(ranks, work) + command for name, command in peers.items()}}


def take_turns(jobs: Commands, rounds: int, *arguments: str) -> Times:
    """Runs each job once a round. A job prints lines of a case's name and a Batch."""
    times: Times = defaultdict(lambda: defaultdict(list))
    for number in range(1, rounds + 1):
        for name, command in jobs.items():
            _show_progress(f"round {number} of {rounds}: {name}")
            for case, *figures in map(str.split, output_of([*command, *arguments]).splitlines()):
                times[case][name].append(Batch(*map(float, figures)))
    _show_progress("")
    return times


def output_of(command: list[str]) -> str:
    job = subprocess.run(["timeout", "900", *command], capture_output=True, text=True, check=False)
    if job.returncode != 0:
        sys.exit(f"{job.stderr}{' '.join(command)} ended with status {job.returncode}")
    return job.stdout


def typical(batches: list[Batch]) -> float:
    return median(batch.figure for batch in batches)


def ratio(by_library: dict[str, list[Batch]], own: str = "verba") -> Ratio:
    """The median of each of our batches over the fastest peer's batches that found the cores as far apart.

    With too few such batches, it is the ratio of the plain medians.
    """
    ours, peers = by_library[own], [batches for name, batches in by_library.items() if name != own]
    best = min(map(typical, peers))
    rivals = [batches for batches in peers if min(batches).figure < 2 * best]
    ratios = []
    for batch in ours:
        alike = [[other for other in batches if other.placed_like(batch)] for batches in rivals]
        if all(alike):
            ratios.append(batch.figure / min(map(typical, alike)))
    return Ratio(median(ratios), True) if 4 * len(ratios) >= len(ours) else Ratio(typical(ours) / best, False)


def print_ratios(times: Times, unit: str = "µs") -> dict[str, float]:
    """Prints a table of the cases that Verba has run, and returns the ratio of each."""
    ratios = {case: ratio(by_library) for case, by_library in times.items() if "verba" in by_library}
    if not ratios:
        sys.exit("No case has such a name.")
    libraries = list(dict.fromkeys(name for case in ratios for name in times[case]))
    print(f"{'median ' + unit:20}", *(f"{name:>15}" for name in libraries), f"{'ratio':>7}")
    for case, found in ratios.items():
        print(f"{case:20}", *(f"{typical(times[case][name]):15.3f}" if name in times[case] else " " * 15
                              for name in libraries), found)
    return {case: found.value for case, found in ratios.items()}


def _source(main: str, ending: str) -> Path:
    return BENCHMARKS / (main.replace(".", "/") + ending)


def _verba_info(flag: str) -> str:
    return subprocess.check_output([BIN / "verba-info", flag], text=True).strip()


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


def _crowded(ranks: int) -> bool:
    return ranks > len(os.sched_getaffinity(0))


def _with_lines(ranks: int, work: Path) -> list[str]:
    """Two ranks spin to measure their distance, so they must not share a core."""
    return [] if _crowded(ranks) else ["env", f"BENCHMARK_LINES={work}/lines"]


def _plain_java(main: str, transport: str, ranks: int, work: Path, extra: Sequence[str]) -> list[str]:
    return [*_with_lines(ranks, work), "mpiexec.hydra", "-iface", "lo", "-n", str(ranks), _verba_info("--java"),
            "--enable-native-access=ALL-UNNAMED", f"-Dmca.btl=self,{transport}", *extra,
            "-cp", f"{_verba_info('--classpath')}:{work}", main]


def open_mpi(mpirun: str, shm: str, transport: str, ranks: int) -> list[str]:
    crowding = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"] if _crowded(ranks) else []
    return [mpirun, "--allow-run-as-root", "-n", str(ranks), *crowding, "--mca", "pml", "ob1",
            "--mca", "btl_tcp_if_include", "lo", "--mca", "osc", "^sm,ucx" if transport == "tcp" else "^ucx",
            "--mca", "btl", "self," + (shm if transport == "shm" else "tcp")]
