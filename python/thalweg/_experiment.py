"""What a run of a landscape model leaves to be read."""

import csv
import os
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Summary(NamedTuple):
    """A landscape after a step.

    eroded, deposited, exported  Volumes per unit of time. The first is the sum of the other two, to rounding.
    sediment                     The volume that lies on the land now.
    imbalance                    The mean speed at which the heights changed, over that of the uplift: 0 when steady.
    """

    lowest: float
    highest: float
    mean_height: float
    eroded: float
    deposited: float
    exported: float
    sediment: float
    imbalance: float


class Frame(NamedTuple):
    """Copies in the host's memory, with north up."""

    step: int
    time: float
    heights: NDArray[Any]
    sediment_thickness: NDArray[np.float64]


@dataclass(frozen=True, repr=False)
class Experiment:
    """`series` has an array for step, time, relief and each member of a `Summary`, with one element a step."""

    parameters: dict[str, Any]
    series: dict[str, NDArray[Any]]
    frames: list[Frame]
    is_steady: bool

    def __repr__(self) -> str:
        steady = ", steady" if self.is_steady else ""
        steps = len(self.series["step"])
        return f"Experiment({steps} steps, {len(self.frames)} frames{steady}; {listed(self.parameters)})"

    def write_table(self, path: str | os.PathLike[str]) -> None:
        """The series as CSV."""
        with open(path, "w", newline="") as file:
            table = csv.writer(file)
            table.writerow(self.series)
            table.writerows(zip(*(column.tolist() for column in self.series.values()), strict=True))

    def plot(self) -> Any:
        """A Matplotlib figure of the series."""
        figure = import_module("matplotlib.figure").Figure(figsize=(8, 8), layout="constrained")
        panels = {
            "height": ("relief", "mean_height"),
            "volume per unit of time": ("eroded", "deposited", "exported"),
            "volume": ("sediment",),
        }
        for axes, (caption, names) in zip(figure.subplots(3, sharex=True), panels.items(), strict=True):
            for name in names:
                axes.plot(self.series["time"], self.series[name], label=name.replace("_", " "))
            axes.set_ylabel(caption)
            axes.legend()
        axes.set_xlabel("time")
        return figure

    def animation(self) -> Any:
        """A Matplotlib animation of the frames, on one colour scale. Its `save` writes a GIF or a film."""
        if not self.frames:
            raise ValueError("the experiment has no frames; run it with frames=N")
        figure = import_module("matplotlib.figure").Figure(layout="constrained")
        axes = figure.subplots()
        dx, dy = np.mean(self.parameters.get("row_cell_sizes", [self.parameters.get("cell_size")]), axis=0)
        image = axes.imshow(
            self.frames[0].heights,
            vmin=min(np.nanmin(frame.heights) for frame in self.frames),
            vmax=max(np.nanmax(frame.heights) for frame in self.frames),
            cmap="cividis",
            aspect=dy / dx,
        )
        figure.colorbar(image, label="height")

        def show(frame: Frame) -> None:
            image.set_data(frame.heights)
            axes.set_title(f"time {frame.time:g}")

        return import_module("matplotlib.animation").FuncAnimation(figure, show, self.frames, interval=200)


def listed(parameters: dict[str, Any]) -> str:
    return ", ".join(f"{name}={'<grid>' if np.ndim(value) == 2 else repr(value)}" for name, value in parameters.items())
