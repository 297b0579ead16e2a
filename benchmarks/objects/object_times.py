"""The twin of ObjectTimes.java, on mpi4py. Its arguments are "objects" or "pool", and which way of mpi4py's to use."""
import sys
import time
from dataclasses import dataclass
from typing import Any, Callable

import numpy
from mpi4py import MPI
from mpi4py.futures import MPICommExecutor
from mpi4py.util import pkl5

TASKS = 2000


@dataclass
class Sample:
    id: int
    x: float
    y: float
    name: str


def sample(number: int) -> Sample:
    return Sample(number, number + 0.5, number + 1.5, f"sample {number}")


def arrays(count: int, length: int) -> dict[str, Any]:
    return {f"field {i}": numpy.random.default_rng(i).random(length) for i in range(count)}


def same(item: int) -> int:
    return item


def measure(comm: MPI.Intracomm, name: str, operations: int, step: Callable[[], Any]) -> None:
    def seconds(steps: int) -> float:
        comm.Barrier()
        start = time.perf_counter()
        for _ in range(steps):
            step()
        return float(comm.allreduce(time.perf_counter() - start, MPI.MAX))

    count = 1
    while seconds(count) < 0.05:
        count *= 2
    for _ in range(5):
        micros = seconds(count) * 1e6 / (count * operations)
        if comm.rank == 0:
            print(name, micros)


def time_objects(comm: MPI.Intracomm) -> None:
    def to_and_fro(value: Any) -> None:
        if comm.rank == 0:
            comm.send(value, 1)
            comm.recv(source=1)
        else:
            comm.send(comm.recv(source=0), 0)

    cases = {"record": sample(7), "plain-class": sample(7), "1000-records": [sample(i) for i in range(1000)],
             "map-1000x8KiB": arrays(1000, 1 << 10), "map-8x256KiB": arrays(8, 1 << 15), "map-8x8MiB": arrays(8, 1 << 20)}
    for name, value in cases.items():
        measure(MPI.COMM_WORLD, name, 2, lambda: to_and_fro(value))


def time_tasks(tuned: bool) -> None:
    """Tuned, idle workers never sleep, and a map's items go in chunks."""
    with MPICommExecutor(**({"backoff": 0} if tuned else {})) as pool:
        if pool is not None:
            items = range(TASKS)
            measure(MPI.COMM_SELF, "submit", TASKS, lambda: [f.result() for f in [pool.submit(same, x) for x in items]])
            measure(MPI.COMM_SELF, "map", TASKS, lambda: list(pool.map(same, items, chunksize=250 if tuned else 1)))
            measure(MPI.COMM_SELF, "one-at-a-time", 1, lambda: pool.submit(same, 0).result())


if __name__ == "__main__":
    if sys.argv[1] == "pool":
        time_tasks(sys.argv[2] == "tuned")
    else:
        time_objects(pkl5.Intracomm(MPI.COMM_WORLD) if sys.argv[2] == "pkl5" else MPI.COMM_WORLD)
