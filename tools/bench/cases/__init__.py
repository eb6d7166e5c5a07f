"""Every case, by name. A scale of 1 suits two cores, and the data grows with its square."""

from __future__ import annotations

from pathlib import Path

from case import Case, reseed

from . import applications, basic, images, overheads

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
SUITES = {"basic": basic.CASES, "applications": applications.CASES, "images": images.CASES}
SUITE_OF = {name: suite for suite, cases in SUITES.items() for name in cases}
# Some cases' kernels are also written in other languages: their folders, by suffix.
PORTS = {"cu": KERNELS / "cuda", "mlir": KERNELS / "mlir"}


def port_of(name: str, suffix: str) -> Path:
    return PORTS[suffix] / f"{name}.{suffix}"


def make_case(name: str, scale: int, suffix: str) -> tuple[Case, str]:
    """A case with fresh data, and the source that has its kernel."""
    reseed()
    folder = SUITE_OF.get(name, "overheads")
    case = SUITES.get(folder, overheads.CASES)[name](scale)
    file = port_of(name, suffix) if suffix in PORTS else KERNELS / folder / f"{case.file}.cl"
    return case, case.prefix + file.read_text()
