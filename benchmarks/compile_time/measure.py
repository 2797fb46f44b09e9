#!/usr/bin/env python3
"""Prints the CPU seconds that each source in calls/ takes to compile, over a source with Kokkos_Core.hpp alone.

The compiler and its flags are those of a build tree that was configured with -DTHALWEG_BUILD_BENCHMARKS=ON.
The calls of the MPI module are left out if that build found no MPI.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
BASELINE = HERE / "baseline.cpp"


def compile_command(build: Path) -> list[str]:
    """The baseline's command, without its source and output."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if Path(entry["file"]).resolve() == BASELINE:
            words = shlex.split(entry["command"])
            return words[: words.index("-o")]
    raise SystemExit(f"{build} was configured without -DTHALWEG_BUILD_BENCHMARKS=ON")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_to_compile(command: list[str], source: Path) -> float:
    before = children_seconds()
    subprocess.run([*command, "-o", os.devnull, "-c", str(source)], check=True)
    return children_seconds() - before


def main() -> None:
    calls = sorted(source.stem for source in (HERE / "calls").glob("*.cpp"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build tree")
    parser.add_argument("--only", nargs="+", choices=calls, default=calls, metavar="CALL", help=", ".join(calls))
    parser.add_argument("--repeats", type=int, default=3, help="each figure is the least of so many")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")

    command = compile_command(arguments.build)
    has_mpi = "-DOMPI_SKIP_MPICXX" in command
    chosen = [call for call in arguments.only if has_mpi or not call.startswith("mpi")]
    sources = [BASELINE, *(HERE / "calls" / f"{call}.cpp" for call in chosen)]
    # Whole rounds, so that a slow spell of the machine does not hit all repeats of one source.
    rounds = [[seconds_to_compile(command, source) for source in sources] for _ in range(arguments.repeats)]
    baseline, *least = (min(times) for times in zip(*rounds, strict=True))

    print(f"Kokkos_Core.hpp alone: {baseline:.1f} s\n\n| Call | Seconds more |\n|---|--:|")
    for call, seconds in zip(chosen, least, strict=True):
        print(f"| {call} | {seconds - baseline:.1f} |")


if __name__ == "__main__":
    main()
