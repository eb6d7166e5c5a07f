"""Kernels that read and write OpenCL's images."""

from __future__ import annotations

from itertools import product
from typing import Callable

import numpy as np
from case import Case, Image, blank, floats, integers
from numpy import float32, int32, uint8
from numpy.lib.stride_tricks import sliding_window_view

# Of a byte, this lets a rounding go either way.
ONE_STEP = 1.01 / 255
EVERY = 31


def photo(*shape: int) -> Image:
    return integers(*shape, below=256, dtype=uint8).view(Image)


def canvas(*shape: int, dtype: type = uint8) -> Image:
    return blank(*shape, dtype=dtype).view(Image)


def centres(side: int) -> list[np.ndarray]:
    """The y and x of the pixels that are compared."""
    return np.meshgrid(np.arange(0, side, EVERY) + 0.5, np.arange(side) + 0.5, indexing="ij")


def interpolate(pixels: Image, place: list[np.ndarray], has_border: bool = False) -> np.ndarray:
    """The linear filter. `place` has the coordinates last first."""
    margins = [(1, 1)] * len(place) + [(0, 0)]
    padded = np.pad(pixels, margins, "constant" if has_border else "edge")
    total = np.zeros(())
    for corner in product((0, 1), repeat=len(place)):
        taps = [np.floor(u - 0.5) + step for u, step in zip(place, corner)]
        weight = np.prod([1 - abs(u - 0.5 - tap) for u, tap in zip(place, taps)], axis=0)
        index = [np.clip(tap, -1, size).astype(int) + 1 for tap, size in zip(taps, pixels.shape)]
        total = total + weight[..., None] * padded[tuple(index)]
    return total


def image_box(s: int) -> Case:
    n = 1024 * s
    x = photo(n, n, 4)

    def expected() -> np.ndarray:
        padded = np.pad(x, [(1, 1), (1, 1), (0, 0)], "edge")
        windows = sliding_window_view(padded, (3, 3), (0, 1))  # type: ignore[call-overload]
        return windows[::EVERY].mean((-1, -2))

    args = [canvas(n, n, 4), x]
    return Case("filters", "image_box", args, [n, n], None, expected, EVERY, ONE_STEP)


def image_blur_rows(s: int) -> Case:
    n, radius = 1000 * s, 5
    x, weights = floats(n, n, 4).view(Image), floats(2 * radius + 1)

    def expected() -> np.ndarray:
        padded = np.pad(x[::EVERY], [(0, 0), (radius, radius), (0, 0)], "edge")
        return sliding_window_view(padded, len(weights), 1) @ weights.astype(float)

    args = [canvas(n, n, 4, dtype=float32), x, weights, int32(radius)]
    return Case("filters", "image_blur_rows", args, [1008 * s] * 2, [16, 16], expected, EVERY, 1e-5)


def image_edges(s: int) -> Case:
    width, height = 1920 * s, 1080 * s
    x = photo(height, width, 1)

    def expected() -> np.ndarray:
        windows = sliding_window_view(np.pad(x[..., 0], 1), (3, 3))[::EVERY]
        across = np.outer([1, 2, 1], [-1, 0, 1])
        dx, dy = ((windows * weights).sum((-1, -2)) for weights in (across, across.T))
        return np.minimum(np.hypot(dx, dy) / 4, 255)[..., None]

    args = [canvas(height, width, 1), x]
    return Case("filters", "image_edges", args, [width, height], None, expected, EVERY, ONE_STEP)


def image_resize(s: int) -> Case:
    n, source = 1024 * s, 720 * s
    x = photo(source, source, 4)

    def expected() -> np.ndarray:
        return interpolate(x, [u * source / n for u in centres(n)])

    args = [canvas(n, n, 4), x]
    return Case("resampling", "image_resize", args, [n, n], None, expected, EVERY, 2 * ONE_STEP)


def image_rotate(s: int) -> Case:
    n, cosine, sine = 1024 * s, float32(np.cos(0.5)), float32(np.sin(0.5))
    x = photo(n, n, 4)

    def expected() -> np.ndarray:
        v, u = (each - n / 2 for each in centres(n))
        place = [u * sine + v * cosine + n / 2, u * cosine - v * sine + n / 2]
        return interpolate(x, place, has_border=True)

    args = [canvas(n, n, 4), x, cosine, sine]
    return Case("resampling", "image_rotate", args, [n, n], [16, 16], expected, EVERY, 2 * ONE_STEP)


def image_rays(s: int) -> Case:
    n, side, steps = 256 * s, 64, 32
    x = floats(side, side, side, 1).view(Image)

    def expected() -> np.ndarray:
        v, u = (each / n for each in centres(n))
        depths = (np.arange(steps) + 0.5) / steps
        places = ([0 * u + z * side, (v + 0.1 * z) * side, (u + 0.2 * z) * side] for z in depths)
        return np.max([interpolate(x, place) for place in places], axis=0)

    args = [canvas(n, n, 1, dtype=float32), x, int32(steps)]
    return Case("resampling", "image_rays", args, [n, n], None, expected, EVERY, 1e-2)


CASES: dict[str, Callable[[int], Case]] = {
    make.__name__: make
    for make in (image_box, image_blur_rows, image_edges, image_resize, image_rotate, image_rays)
}
