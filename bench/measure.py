"""Times a command, with the CPU and memory of all its processes."""

import resource
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.1
TIME_LIMIT_SECONDS = 600


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """The largest sum of resident memory over the command's processes."""


def measure(command: list[str]) -> Cost:
    cpu_before, started, peak = _children_cpu(), time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        family, samples = [process], 0
        while True:
            with suppress(psutil.TimeoutExpired):
                code = process.wait(SAMPLE_SECONDS)
                break
            if time.perf_counter() - started > TIME_LIMIT_SECONDS:
                process.kill()
            with suppress(psutil.NoSuchProcess):
                if samples % 10 == 0 or samples < 20:  # Listing children reads the whole process table.
                    family = [process, *process.children(recursive=True)]
                samples += 1
                peak = max(peak, sum(member.memory_info().rss for member in family))
    if code:
        raise SystemExit(f"{' '.join(command)} ended with status {code}")
    return Cost(time.perf_counter() - started, _children_cpu() - cpu_before, peak)


def wall_seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
