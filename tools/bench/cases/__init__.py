"""Every case, by name. A scale of 1 suits two cores, and the data grows with its square."""

from __future__ import annotations

from pathlib import Path

from case import Case, reseed

from . import applications, basic, overheads

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
SUITES = {"basic": basic.CASES, "applications": applications.CASES}
SUITE_OF = {name: suite for suite, cases in SUITES.items() for name in cases}


def make_case(name: str, scale: int) -> tuple[Case, str]:
    """A case with fresh data, and the source that has its kernel."""
    reseed()
    folder = SUITE_OF.get(name, "overheads")
    case = SUITES.get(folder, overheads.CASES)[name](scale)
    return case, case.prefix + (KERNELS / folder / f"{case.file}.cl").read_text()
