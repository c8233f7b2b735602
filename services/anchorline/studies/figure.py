"""Draws a topology as the paper's figure: each curve with its fit, and the exponents in an inset."""

from pathlib import Path

from anchorline.errors import AnchorlineError, InputError
from anchorline.studies.topology import MIN_LINKED_PAIRS, Topology

FORMATS = ".png", ".svg", ".pdf"


def check(path: Path) -> None:
    """Before the work, not after it."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"the figure's name must end in one of {', '.join(FORMATS)}")
    if not path.parent.is_dir():
        raise AnchorlineError(f"there is no folder {path.parent}")


def draw(found: Topology, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 5), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="lexical distance $\\rho$", ylabel="$\\Pr(\\rho \\mid \\lambda)$")
    axes.set_title(f"{sum(found.pairs):,} pairs of {found.pages:,} pages", fontsize=10)
    for number, curve in enumerate(found.curves):
        points = [point for point in zip(found.distances, curve.probabilities, curve.linked, strict=True) if point[2]]
        label = f"$\\lambda$ = {curve.threshold:g}" + (f", $\\alpha$ = {curve.exponent:.2f}" if curve.scale else "")
        axes.plot([x for x, _, _ in points], [y for _, y, _ in points], "o", color=f"C{number}", ms=4, label=label)
        if curve.scale and curve.exponent is not None:
            tail = [x for x, _, linked in points if x >= found.tail_from and linked >= MIN_LINKED_PAIRS]
            axes.plot(tail, [curve.scale * x**-curve.exponent for x in tail], color=f"C{number}", lw=1)
    figure.legend(loc="outside right upper", frameon=False, fontsize=9)
    if fitted := [curve for curve in found.curves if curve.scale]:
        inset = axes.inset_axes((0.12, 0.12, 0.28, 0.26), xlabel="$\\lambda$", ylabel="$\\alpha$")
        inset.plot([curve.threshold for curve in fitted], [curve.exponent or 0 for curve in fitted], "ko-", ms=3, lw=1)
        inset.tick_params(labelsize=8)
    figure.savefig(path, dpi=110)
