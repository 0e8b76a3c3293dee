"""Time and memory of processes."""

import contextlib
import os
import re
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# A section yields the heading of its table, then the rows.
Table = Iterator[list[str]]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


def cost(work: Callable[[], object], rounds: int = 1) -> Cost:
    """The median seconds that `work` takes, and that the programs it runs spend on a CPU."""

    def clocks() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    walls, cpus = [], []
    for _ in range(rounds):
        before = clocks()
        work()
        after = clocks()
        walls.append(after[0] - before[0])
        cpus.append(after[1] - before[1])
    return Cost(statistics.median(walls), statistics.median(cpus))


def cpu_seconds(pids: list[int]) -> float:
    """Of these running processes and their children."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            _state, parent, *rest = path.read_text().rpartition(")")[2].split()
            if int(path.parent.name) in pids or int(parent) in pids:
                ticks += int(rest[9]) + int(rest[10])
    return ticks / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
