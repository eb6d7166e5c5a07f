"""Launches that measure the compiler and the runtime, not the code that they run."""

from __future__ import annotations

from functools import partial
from typing import Callable

import numpy as np
from case import Case, blank, integers
from numpy import int32, uint32


def empty(s: int) -> Case:
    return Case("empty", "nothing", [blank(1, dtype=int32)], [1024], [64], lambda: np.zeros(1))


def conditional_barriers(steps: int, s: int) -> Case:
    x, taken = integers(2, 32), 0xAAAAAAAB

    def expected() -> np.ndarray:
        y = x
        for k in range(steps):
            if taken >> k % 32 & 1:
                y = y * uint32(3) + np.roll(y, -k, 1)
            y = y ^ y >> uint32(11)
        return y

    args = [np.zeros_like(x), x, uint32(taken)]
    prefix = "#define STEPS " + " ".join(f"STEP({k})" for k in range(steps)) + "\n"
    return Case("barriers", "conditional_barriers", args, [x.size], [32], expected, prefix=prefix)


CASES: dict[str, Callable[[int], Case]] = {
    "empty": empty,
    "barriers_1x": partial(conditional_barriers, 64),
    "barriers_10x": partial(conditional_barriers, 640),
}
