"""Every case, by name. A scale of 1 suits two cores, and the data grows with its square."""

from __future__ import annotations

from pathlib import Path
from typing import Callable, Mapping

from case import Case, reseed

from . import applications, basic, chains, images, overheads, programs

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
Suites = dict[str, Mapping[str, Callable[[int], Case]]]
SUITES: Suites = {
    "basic": basic.CASES,
    "applications": applications.CASES,
    "programs": programs.CASES,
    "images": images.CASES,
}
SUITE_OF = {name: suite for suite, cases in SUITES.items() for name in cases}
# These are for experiments of their own.
SPECIAL: Suites = {"chains": chains.CASES, "overheads": overheads.CASES}
# Some cases' kernels are also written in other languages: their folders, by suffix.
PORTS = {"cu": KERNELS / "cuda", "mlir": KERNELS / "mlir"}


def port_of(name: str, suffix: str) -> Path:
    return PORTS[suffix] / f"{name}.{suffix}"


def make_case(name: str, scale: int, suffix: str) -> tuple[Case, str]:
    """A case with fresh data, and the source that has its kernel."""
    reseed()
    folder, cases = next(each for each in (SUITES | SPECIAL).items() if name in each[1])
    case = cases[name](scale)
    file = KERNELS / folder / f"{case.file}.{suffix}"
    if suffix in PORTS and folder != "chains":
        file = port_of(name, suffix)
    return case, case.prefix + file.read_text()
