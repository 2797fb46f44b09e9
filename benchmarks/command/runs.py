"""Terrains of any size on disk, and timed runs of the command on them. Needs NumPy alone."""

import argparse
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

PROGRAMS = Path(__file__).parents[2] / "build/openmp/bin"
NORTH_WEST = (25_000, 4_000_000)


def parser_for(description: str | None, program: str = "thalweg") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("terrain", type=Path, help="a square .npy array, which is mirrored to any size")
    parser.add_argument("--thalweg", type=Path, default=PROGRAMS / program)
    parser.add_argument("--repeats", type=int, default=3, help="keep each job's best of this many runs")
    return parser


def write_mirrored(terrain: Path, dem: Path, rows: int, columns: int) -> Path:
    """An ENVI file of 30 m cells, written a row at a time."""
    heights = np.load(terrain, mmap_mode="r")
    across, down = (np.pad(np.arange(len(heights)), (0, side), "symmetric")[:side] for side in (columns, rows))
    with dem.open("wb") as file:
        for row in down:
            file.write(heights[row, across].astype("<f4").tobytes())
    dem.with_suffix(".hdr").write_text(
        f"ENVI\nsamples = {columns}\nlines = {rows}\nbands = 1\ndata type = 4\nbyte order = 0\n"
        f"map info = {{UTM, 1, 1, {NORTH_WEST[0]}, {NORTH_WEST[1]}, 30, 30, 16, North, WGS-84}}\n"
    )
    return dem


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    stages: dict[str, float]
    parts: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s (" + ", ".join(f"{name} {time:.2f}" for name, time in self.stages.items()) + ")"


def run(*command: object) -> Run:
    start = time.perf_counter()
    with TemporaryFile() as output, TemporaryFile() as messages:
        process = subprocess.Popen([*map(str, command), "--json"], stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        messages.seek(0)
        if status != 0:
            raise RuntimeError(messages.read().decode())
        summary = json.load(output)
    return Run(seconds, 1024 * usage.ru_maxrss, summary["seconds"], summary.get("parts", 1))


def best_of(repeats: int, *command: object) -> Run:
    return min((run(*command) for _ in range(repeats)), key=lambda each: each.seconds)
