"""Plots the stage times in bench_flow's JSON reports, one panel a report.

Usage: plot.py OUTPUT.png TITLE=REPORT.json...
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

STAGES = {"fill": "#0b6fa4", "route": "#66a182", "accumulate": "#edae49"}


def draw(axes: Any, title: str, rows: list[dict[str, Any]]) -> None:
    names = [row["name"].split("/")[0].replace("given", "fractal").replace("_", " ") for row in rows]
    ends = [0.0] * len(rows)
    for stage, colour in STAGES.items():
        times = [row[f"{stage}_ms"] for row in rows]
        bars = axes.barh(names, times, left=ends, color=colour, label=stage)
        ends = [end + time for end, time in zip(ends, times, strict=True)]
    axes.bar_label(bars, [f" {end / ends[0]:.1f}" for end in ends])
    axes.set(title=title, xlabel="time, as a multiple of the fractal terrain's", xlim=(0, 1.15 * max(ends)), xticks=[])
    axes.invert_yaxis()


def main(output: str, *reports: str) -> None:
    figure, panels = plt.subplots(1, len(reports), figsize=(5 * len(reports), 3), squeeze=False, layout="constrained")
    for axes, argument in zip(panels[0], reports, strict=True):
        title, path = argument.split("=", 1)
        draw(axes, title, json.loads(Path(path).read_text())["benchmarks"])
    panels[0][-1].legend(loc="upper right")
    figure.savefig(output, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
