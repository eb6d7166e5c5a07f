"""The building blocks of GPU programming: streams, reductions, matrices and images."""

from __future__ import annotations

from functools import partial
from math import erf
from typing import Callable

import numpy as np
from case import Case, Local, blank, floats, integers
from numpy import float32, int32, uint8, uint32
from numpy.lib.stride_tricks import sliding_window_view


def add(kernel: str, n: int, items: Callable[[int], int], local: int, s: int) -> Case:
    n *= s * s
    a, b = integers(n, dtype=int32), integers(n, dtype=int32)
    return Case(
        "streams",
        kernel,
        [blank(n, dtype=int32), a, b, int32(n)],
        [items(n)],
        [local],
        lambda: a + b,
    )


def few_items(n: int) -> int:
    return n // 2_000_000 * 4096


def reduce_tree(s: int) -> Case:
    x = integers(8192 * s * s, 256)
    args = [blank(len(x), dtype=uint32), x, Local(1024)]
    return Case("reduce", "reduce_tree", args, [x.size], [256], lambda: x.sum(1, dtype=uint32))


def scan_groups(s: int) -> Case:
    x = integers(4096 * s * s, 256)
    return Case(
        "scan",
        "scan_groups",
        [np.zeros_like(x), x],
        [x.size],
        [256],
        lambda: x.cumsum(1, dtype=uint32),
    )


def bitonic_groups(s: int) -> Case:
    x = integers(1024 * s * s, 256)
    return Case(
        "bitonic", "bitonic_groups", [np.zeros_like(x), x], [x.size], [256], lambda: np.sort(x)
    )


def histogram(s: int) -> Case:
    x = integers(4_000_000 * s * s, below=256, dtype=uint8)
    args = [blank(256, dtype=uint32), x, int32(x.size)]
    return Case("histogram", "histogram", args, [16384 * s * s], [256], lambda: np.bincount(x))


def transpose_tiled(s: int) -> Case:
    n = 1200 * s
    x = floats(n, n)
    return Case(
        "transpose", "transpose_tiled", [blank(n, n), x, int32(n)], [n, n], [16, 16], lambda: x.T
    )


def gemm(kernel: str, per_item: int, s: int) -> Case:
    n = 576 * s
    a, b = floats(n, n, low=-1), floats(n, n, low=-1)
    size = [n // per_item] * 2
    return Case(
        "matrix",
        kernel,
        [blank(n, n), a, b, int32(n)],
        size,
        [16, 16],
        lambda: a[::37] @ b,
        37,
        1e-4,
    )


def gemv_row_per_item(s: int) -> Case:
    n = 1600 * s
    a, x = floats(n, n, low=-1), floats(n, low=-1)
    return Case(
        "matrix", "gemv_row_per_item", [blank(n), a, x, int32(n)], [n], [64], lambda: a @ x, 1, 1e-4
    )


def nbody_tiled(s: int) -> Case:
    n, every = 4096 * s, 97 * s | 1
    body = floats(n, 4)

    def expected() -> np.ndarray:
        d = body[None, :, :3].astype(float) - body[::every, None, :3]
        weight = body[:, 3] * ((d * d).sum(2) + 0.01) ** -1.5
        return np.pad((d * weight[..., None]).sum(1), [(0, 0), (0, 1)])

    return Case(
        "nbody",
        "nbody_tiled",
        [blank(n, 4), body, int32(n), Local(2048)],
        [n],
        [128],
        expected,
        every,
        1e-3,
    )


def softmax_rows(s: int) -> Case:
    x = floats(1024 * s * s, 1000, low=-4, high=4)

    def expected() -> np.ndarray:
        e = np.exp(x[::7].astype(float))
        return e / e.sum(1, keepdims=True)

    return Case(
        "softmax",
        "softmax_rows",
        [np.zeros_like(x), x, int32(1000)],
        [len(x) * 128],
        [128],
        expected,
        7,
        1e-4,
    )


def heat_step(local: list[int] | None, s: int) -> Case:
    n = 1200 * s
    x = floats(n, n)

    def expected() -> np.ndarray:
        return np.pad(
            0.6 * x[1:-1, 1:-1] + 0.1 * (x[1:-1, :-2] + x[1:-1, 2:] + x[:-2, 1:-1] + x[2:, 1:-1]), 1
        )

    return Case("images", "heat_step", [blank(n, n), x, int32(n)], [n, n], local, expected, 1, 1e-5)


def convolve_clamped(s: int) -> Case:
    n = 800 * s
    x, taps = floats(n, n), floats(5, 5)

    def expected() -> np.ndarray:
        return np.einsum(
            "yxij,ij->yx", sliding_window_view(np.pad(x, 2, "edge"), (5, 5))[::17], taps
        )

    args = [blank(n, n), x, taps, int32(2), int32(n)]
    return Case("images", "convolve_clamped", args, [n, n], [16, 16], expected, 17, 1e-5)


def median_3x3(s: int) -> Case:
    n = 1600 * s
    x = integers(n, n, below=256, dtype=uint8)

    def expected() -> np.ndarray:
        rows = np.median(sliding_window_view(np.pad(x, 1), (3, 3))[::101], axis=(2, 3))
        rows[np.arange(0, n, 101) % (n - 1) == 0] = rows[:, 0] = rows[:, -1] = 0
        return rows

    return Case(
        "images", "median_3x3", [np.zeros_like(x), x, int32(n)], [n, n], [32, 8], expected, 101
    )


def rgba_to_gray(s: int) -> Case:
    x = integers((1 << 21) * s * s, 4, below=256, dtype=uint8)
    args = [blank(len(x), dtype=uint8), x]
    return Case(
        "images",
        "rgba_to_gray",
        args,
        [len(x)],
        None,
        lambda: np.rint(x[::7] @ [0.25, 0.625, 0.125, 0]),
        7,
    )


def mandelbrot(s: int) -> Case:
    n, every = 768 * s, 29 * s * s | 1

    def expected() -> np.ndarray:
        c = (3 * np.arange(n) / n - 2.25)[None] + 1j * (3 * np.arange(0, n, every) / n - 1.5)[
            :, None
        ]
        z, steps = np.zeros_like(c), np.zeros(c.shape)
        for _ in range(256):
            inside = np.abs(z) <= 2
            steps += inside
            z = np.where(inside, z * z + c, z)
        return steps

    args = [blank(n, n, dtype=int32), int32(n), int32(256)]
    return Case("mandelbrot", "mandelbrot", args, [n, n], [16, 16], expected, every, 0, 0.01)


def binary_search(s: int) -> Case:
    table, keys = np.sort(integers(100_000)), integers((1 << 18) * s * s)
    args = [blank(keys.size, dtype=int32), table, keys, int32(table.size)]
    return Case(
        "irregular",
        "binary_search",
        args,
        [keys.size],
        [128],
        lambda: table.searchsorted(keys[::7]),
        7,
    )


def spmv_csr(s: int) -> Case:
    rows = 65536 * s * s
    starts = np.concatenate([[0], (1 + integers(rows, below=31)).cumsum()]).astype(int32)
    columns, values, x = (
        integers(starts[-1], below=rows, dtype=int32),
        floats(starts[-1]),
        floats(rows),
    )

    def expected() -> np.ndarray:
        return np.add.reduceat(values * x[columns], starts[:-1])

    return Case(
        "irregular",
        "spmv_csr",
        [blank(rows), starts, columns, values, x],
        [rows],
        [128],
        expected,
        1,
        1e-5,
    )


def nearest_centre(s: int) -> Case:
    n, every = 256 * 250 * s * s, 31 * s * s | 1
    features, centres = floats(16, n), floats(32, 16)

    def expected() -> np.ndarray:
        return ((features.T[::every, None] - centres) ** 2).sum(2).argmin(1)

    args = [blank(n, dtype=int32), features, centres, int32(n), int32(16), int32(32)]
    return Case("kmeans", "nearest_centre", args, [n], [256], expected, every, 0, 0.002)


def black_scholes(s: int) -> Case:
    n, every = (1 << 20) * s * s, 101 * s * s | 1
    spot, strike, years = (
        floats(n, low=5, high=30),
        floats(n, low=1, high=100),
        floats(n, low=0.25, high=10),
    )

    def expected() -> np.ndarray:
        p, k, t = (column[::every].astype(float) for column in (spot, strike, years))
        cdf = np.vectorize(lambda x: 0.5 + 0.5 * erf(x / 2**0.5))
        d = (np.log(p / k) + 0.065 * t) / (0.3 * t**0.5)
        return p * cdf(d) - k * np.exp(-0.02 * t) * cdf(d - 0.3 * t**0.5)

    args = [blank(n), spot, strike, years, float32(0.02), float32(0.3)]
    return Case("black_scholes", "black_scholes", args, [n], [128], expected, every, 1e-5)


def fourier_double(s: int) -> Case:
    n, every = 4096 * s * s, 13 * s * s | 1
    times, values = floats(256, high=20, dtype=np.float64), floats(256, dtype=np.float64)

    def expected() -> np.ndarray:
        phase = 0.001 * np.arange(0, n, every)[:, None] * times
        return np.stack([np.cos(phase) @ values, np.sin(phase) @ values], 1)

    args = [blank(n, 2, dtype=np.float64), times, values, int32(256)]
    return Case("fourier", "fourier_double", args, [n], [64], expected, every, 1e-11)


def mix_rounds(s: int) -> Case:
    x, every = integers((1 << 18) * s * s), 61 * s * s | 1

    def expected() -> np.ndarray:
        a, d = x[::every].copy(), np.arange(0, x.size, every, dtype=uint32)
        b, c = np.full_like(a, 0x9E3779B9), np.full_like(a, 0x7F4A7C15)
        for first, second in [(16, 12), (8, 7)] * 64:
            a += b
            d = (d ^ a) << uint32(first) | (d ^ a) >> uint32(32 - first)
            c += d
            b = (b ^ c) << uint32(second) | (b ^ c) >> uint32(32 - second)
        return a ^ b ^ c ^ d

    return Case(
        "mix", "mix_rounds", [np.zeros_like(x), x, int32(64)], [x.size], [256], expected, every
    )


CASES: dict[str, Callable[[int], Case]] = {
    "add_in_memory": partial(add, "vector_add", 1 << 24, lambda n: n, 128),
    "add_in_cache": partial(add, "vector_add", 1 << 17, lambda n: n, 128),
    "add_groups_of_1": partial(add, "vector_add", 1 << 17, lambda n: n, 1),
    "add_16_per_item": partial(add, "add_16_per_item", 1 << 20, lambda n: n // 16, 64),
    "add_chunked": partial(add, "add_chunked", 2_000_000, few_items, 128),
    "add_grid_stride": partial(add, "add_grid_stride", 2_000_000, few_items, 128),
    "gemm_naive": partial(gemm, "gemm_naive", 1),
    "gemm_tiled": partial(gemm, "gemm_tiled", 1),
    "gemm_blocked": partial(gemm, "gemm_blocked", 4),
    "heat_step_8x8": partial(heat_step, [8, 8]),
    "heat_step_any": partial(heat_step, None),
} | {
    make.__name__: make
    for make in (
        gemv_row_per_item,
        reduce_tree,
        scan_groups,
        bitonic_groups,
        histogram,
        transpose_tiled,
        nbody_tiled,
        softmax_rows,
        convolve_clamped,
        median_3x3,
        rgba_to_gray,
        mandelbrot,
        binary_search,
        spmv_csr,
        nearest_centre,
        black_scholes,
        fourier_double,
        mix_rounds,
    )
}
