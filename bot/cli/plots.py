"""Pictures of an evaluation."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from engine.scores import Evaluation

BLUE, ORANGE, GREY = "#1466c4", "#c85000", "#8a949e"


def draw_plots(measured: Evaluation, folder: Path) -> list[Path]:
    note = "" if measured.observed else "\nConsistency of written cases, not field accuracy"
    accuracy = plot(f"Accuracy against questions{note}", "Questions allowed")
    calibration = plot(f"Calibration{note}", "Stated confidence")
    calibration.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="Perfect")
    for score, label, colour, marker in (
        (measured.clean, "Clean", BLUE, "o"),
        (measured.noisy, "Noisy", ORANGE, "s"),
    ):
        summary = f"{label}: {score.right:.1%} in {score.questions:.1f} on average"
        accuracy.plot(score.right_after, color=colour, marker=marker, markersize=4, label=summary)
        points = [(part.confidence, part.right) for part in score.calibration]
        calibration.plot(*zip(*points, strict=True), color=colour, marker=marker, label=label)
    accuracy.xaxis.set_major_locator(MaxNLocator(integer=True))
    calibration.xaxis.set_major_formatter(PercentFormatter(1))
    folder.mkdir(parents=True, exist_ok=True)
    return [save(accuracy, folder / "accuracy.png"), save(calibration, folder / "calibration.png")]


def plot(title: str, across: str) -> Axes:
    """Empty axes for the share of dialogs that end right."""
    axes = Figure(figsize=(6.4, 4.4), dpi=120, layout="constrained").subplots()
    axes.set(title=title, xlabel=across, ylabel="Right", ylim=(0, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def save(axes: Axes, path: Path) -> Path:
    axes.legend(loc="lower right", frameon=False)
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    figure.savefig(path)
    return path
