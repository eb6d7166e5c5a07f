"""Kernels reduced from real programs, of the kinds on which a fixed plan does worst."""

from __future__ import annotations

from typing import Callable

import numpy as np
from case import Case, blank, floats, integers
from numpy import float32, float64, int32, uint8, uint32, uint64
from numpy.lib.stride_tricks import sliding_window_view as windows

CASES: dict[str, Callable[[int], Case]] = {}


def listed(make: Callable[[int], Case]) -> Callable[[int], Case]:
    CASES[make.__name__] = make
    return make


@listed
def attention(s: int) -> Case:
    n = 768 * s
    q, k, v = (floats(n, 64, low=-1) for _ in range(3))

    def expected() -> np.ndarray:
        p = np.exp(q[::7] @ k.T / 8) * (np.arange(n) <= np.arange(0, n, 7)[:, None])
        return p @ v / p.sum(1, keepdims=True)

    args = [blank(n, 64), q, k, v, int32(n)]
    return Case("learning", "attention", args, [n], [32], expected, 7, 1e-4)


@listed
def matmul_generated(s: int) -> Case:
    a, b = floats(512 * s * s, 512, low=-1), floats(512, 512, low=-1)
    args, size = [np.zeros_like(a), a, b], [64, len(a) // 32 * 16]
    return Case("learning", "matmul_generated", args, size, [8, 16], lambda: a[::7] @ b, 7, 1e-4)


@listed
def permute_any(s: int) -> Case:
    x = floats(8 * s * s, 96, 12, 80)
    view = x.transpose(0, 2, 1, 3)
    shape, strides = np.array(view.shape, int32), np.array(view.strides, int32) // 4
    args = [blank(*view.shape), x, shape, strides, int32(4)]
    return Case("learning", "permute_any", args, [x.size], [128], lambda: view)


@listed
def deposit(s: int) -> Case:
    n, at = 8192, floats(262144 * s * s, high=0.999)

    def expected() -> np.ndarray:
        x = at * float32(n - 1)
        cell = x.astype(int)
        return np.bincount(cell, cell + 1 - x, n) + np.bincount(cell + 1, x - cell, n)

    return Case("science", "deposit", [blank(n), at, int32(n)], [len(at)], [256], expected, 1, 1e-3)


@listed
def tridiagonal(s: int) -> Case:
    d = floats(2048 * s * s, 200, dtype=float64)

    def expected() -> np.ndarray:
        matrix = 4 * np.eye(200) - np.eye(200, k=1) - np.eye(200, k=-1)
        return np.linalg.solve(matrix, d[::9].T).T

    args = [np.zeros_like(d), d, np.zeros_like(d), int32(200)]
    return Case("science", "tridiagonal", args, [len(d)], [64], expected, 9, 1e-10)


@listed
def rotate_bilinear(s: int) -> Case:
    n, cos, sin = 768 * s, 0.875, 0.5
    x = integers(n, n, 4, below=256, dtype=uint8)

    def expected() -> np.ndarray:
        v, u = np.meshgrid(np.arange(0, n, 7) - n // 2, np.arange(n) - n // 2, indexing="ij")
        turned = (cos * u - sin * v, sin * u + cos * v)
        (fx, i), (fy, j) = (np.modf((p + n // 2).clip(0, n - 1.5)) for p in turned)
        i, j, fx, fy = i.astype(int), j.astype(int), fx[..., None], fy[..., None]
        top, low = (x[row, i] * (1 - fx) + x[row, i + 1] * fx for row in (j, j + 1))
        return top * (1 - fy) + low * fy

    args = [np.zeros_like(x), x, int32(n), float32(cos), float32(sin)]
    return Case("pictures", "rotate_bilinear", args, [n, n], [16, 16], expected, 7, 0.003)


@listed
def block_match(s: int) -> Case:
    n = 384 * s
    now, before = (integers(n + 16, n + 16, below=256, dtype=uint8) for _ in range(2))

    def expected() -> np.ndarray:
        y, x = np.arange(0, n, 37)[:, None], np.arange(n)
        blocks = windows(now, (16, 16))[y & ~15, x & ~15].astype(int)
        return abs(blocks - windows(before, (16, 16))[y, x]).sum((2, 3))

    args = [blank(n, n, dtype=uint32), now, before, int32(n + 16)]
    return Case("pictures", "block_match", args, [n, n], [16, 16], expected, 37)


@listed
def walk_boxes(s: int) -> Case:
    n, leaves = 256 << (s.bit_length() - 1), 4096
    bits = np.arange(leaves)[:, None] >> np.arange(12) & 1
    corners = np.stack([bits[:, k::2] @ (1 << np.arange(6)) for k in (0, 1)], 1)
    low = corners / 64 + floats(leaves, 2) / 100
    box = blank(2 * leaves, 4)
    box[leaves:] = np.hstack([low, low + floats(leaves, 2) / 40])
    for i in range(leaves - 1, 0, -1):
        box[i] = [*box[2 * i : 2 * i + 2, :2].min(0), *box[2 * i : 2 * i + 2, 2:].max(0)]

    def expected() -> np.ndarray:
        b, x, y = box[leaves:], np.arange(n)[:, None] / n, np.arange(0, n, 7)[:, None] / n
        rows = ((y >= b[:, 1]) & (y <= b[:, 3])).astype(float32)
        return rows @ ((x >= b[:, 0]) & (x <= b[:, 2])).T.astype(float32)

    args = [blank(n, n, dtype=int32), box, int32(leaves), int32(n)]
    return Case("pictures", "walk_boxes", args, [n, n], [8, 8], expected, 7)


@listed
def table_rounds(s: int) -> Case:
    x, t = integers(65536 * s * s, 4, below=1 << 32), integers(4, 256, below=1 << 32)

    def expected() -> np.ndarray:
        v = x[::7]
        for r in range(10):
            looked_up = [t[k][np.roll(v, -k, 1) >> 8 * k & 255] for k in range(4)]
            v = np.bitwise_xor.reduce(looked_up) ^ uint32(r)
        return v

    return Case("integers", "table_rounds", [np.zeros_like(x), x, t], [len(x)], [256], expected, 7)


@listed
def square_mod(s: int) -> Case:
    x, every = integers(32768 * s * s, below=1 << 60, dtype=uint64), 101 * s | 1

    def expected() -> np.ndarray:
        return np.array([pow(int(v), 1 << 64, (1 << 61) - 1) >> 16 for v in x[::every]], uint64)

    args = [np.zeros_like(x), x, int32(64)]
    return Case("integers", "square_mod", args, [len(x)], [64], expected, every)


@listed
def serial_argmax(s: int) -> Case:
    x = integers(2, 1 << 20, below=1 << 30, dtype=int32)
    args = [blank(2, dtype=uint32), x, uint32(x.size)]
    return Case("shapes", "serial_argmax", args, [2], [1], lambda: x.argmax(1) + [0, 1 << 20])


@listed
def strided_groups_of_1(s: int) -> Case:
    n = (1 << 20) * s * s
    b = floats(2, n, dtype=float64)
    args, size = [blank(n, dtype=float64), b, uint32(n), uint32(1), uint32(1)], [128 * s * s]
    return Case("shapes", "strided_sum", args, size, [1], lambda: 2 * b[0] + 3 * b[1], 1, 1e-12)


def convolve(pictures: np.ndarray, taps: np.ndarray) -> np.ndarray:
    patches = windows(pictures, taps.shape[2:], (2, 3))  # type: ignore[call-overload]
    return np.einsum("bcyxvu,fcvu->bfyx", patches, taps, optimize=True)


@listed
def conv_small_batch(s: int) -> Case:
    x, w = floats(4 * s * s, 32, 32, 32), floats(64, 32, 3, 3, low=-1)

    def expected() -> np.ndarray:
        return convolve(np.pad(x[::3], [(0, 0), (0, 0), (1, 1), (1, 1)]), w)

    args, size = [blank(len(x), 64, 32, 32), x, w], [32, 128, len(x)]
    return Case("shapes", "conv_small_batch", args, size, [16, 8, 1], expected, 3, 1e-4)


@listed
def tiles_from_group_x(s: int) -> Case:
    x, w = floats(16 * s * s, 4, 36, 36), floats(8, 4, 5, 5, low=-1)

    def expected() -> np.ndarray:
        return convolve(x[::5], w)

    args, size = [blank(len(x), 8, 32, 32), x, w, *map(int32, (2, 32, 4, 5))], [64, 16 * len(x), 8]
    return Case("shapes", "tiles_from_group_x", args, size, [16, 16, 1], expected, 5, 1e-4)


def gemm(kernel: str, n: int, size: list[int]) -> Case:
    a, b = floats(n, n, low=-1), floats(n, n, low=-1)
    args = [blank(n, n), a, b, int32(n)]
    return Case("shapes", kernel, args, size, [256, 1], lambda: a[::37] @ b, 37, 1e-4)


@listed
def gemm_flat_group(s: int) -> Case:
    n = 512 * s
    return gemm("gemm_flat_group", n, [n // 32 * 256, n // 8])


@listed
def gemm_register_tiles(s: int) -> Case:
    n = 512 * s
    return gemm("gemm_register_tiles", n, [n // 128 * 256, n // 128])
