"""Saving a plot for the manual."""

from matplotlib import pyplot

from benchmarks.reference import ROOT


def save(name: str) -> None:
    """Write the current figure to docs/images. The same data gives the same file."""
    pyplot.rcParams.update({"svg.hashsalt": name, "svg.fonttype": "none"})
    for axes in pyplot.gcf().axes:
        axes.grid(alpha=0.25)
    pyplot.tight_layout()
    pyplot.savefig(ROOT / "docs" / "images" / f"{name}.svg", metadata={"Date": None, "Creator": None})
    pyplot.close()
