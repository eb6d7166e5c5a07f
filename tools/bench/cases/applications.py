"""Kernels of the kinds that applications have, written as they usually are for a GPU."""

from __future__ import annotations

import zlib
from functools import partial
from typing import Callable

import numpy as np
from case import Case, Local, blank, floats, integers
from numpy import float32, float64, int8, int32, uint8, uint32, uint64
from numpy.lib.stride_tricks import sliding_window_view

CASES: dict[str, Callable[[int], Case]] = {}


def listed(make: Callable[[int], Case]) -> Callable[[int], Case]:
    CASES[make.__name__] = make
    return make


def as_complex(pairs: np.ndarray) -> np.ndarray:
    return pairs[..., 0] + 1j * pairs[..., 1]


def as_pairs(values: np.ndarray) -> np.ndarray:
    return np.stack([values.real, values.imag], -1)


@listed
def fft_pass(s: int) -> Case:
    n, p = (1 << 18) * s * s, 64
    x = floats(n, 2, low=-1)

    def expected() -> np.ndarray:
        even, odd = as_complex(x).reshape(2, -1, p)
        odd = odd * np.exp(-1j * np.pi * np.arange(p) / p)
        return as_pairs(np.hstack([even + odd, even - odd]).ravel())

    return Case("fft", "fft_pass", [blank(n, 2), x, int32(p)], [n // 2], [256], expected, 1, 1e-5)


@listed
def fft_local(s: int) -> Case:
    x = floats(512 * s * s, 256, 2, low=-1)
    roots = as_pairs(np.exp(-1j * np.pi * np.arange(128) / 128)).astype(float32)

    def expected() -> np.ndarray:
        return as_pairs(np.fft.fft(as_complex(x[::7])))

    return Case(
        "fft", "fft_local", [np.zeros_like(x), x, roots], [len(x) * 128], [128], expected, 7, 1e-5
    )


@listed
def cheapest_path(s: int) -> Case:
    columns, rows = 100_000 * s * s, 20
    wall = integers(rows, columns, below=10, dtype=int32)

    def expected() -> np.ndarray:
        cost = wall[0]
        for row in wall[1:]:
            padded = np.pad(cost, 1, "edge")
            cost = np.minimum(np.minimum(padded[:-2], padded[2:]), cost) + row
        return cost

    args = [blank(columns, dtype=int32), wall, int32(columns), int32(rows)]
    groups = -(-columns // (256 - 2 * (rows - 1)))
    return Case("dynamic_programming", "cheapest_path", args, [groups * 256], [256], expected)


def alignment_score(
    a: np.ndarray, b: np.ndarray, match: int, mismatch: int, gap: int
) -> np.ndarray:
    """The best global alignment of each row of `a` with that of `b`."""
    row = np.tile(-gap * np.arange(b.shape[1] + 1)[:, None], len(a))
    for i, letter in enumerate(a.T):
        above, row = row, np.full_like(row, -gap * (i + 1))
        for j, other in enumerate(b.T):
            paired = above[j] + np.where(letter == other, match, mismatch)
            row[j + 1] = np.maximum(paired, np.maximum(row[j], above[j + 1]) - gap)
    return row[-1]


@listed
def align_wavefront(s: int) -> Case:
    a, b = integers(2, 1024 * s * s, 32, below=4, dtype=uint8)
    args = [blank(len(a), dtype=int32), a, b, int32(2)]
    expected = partial(alignment_score, a[::7], b[::7], 2, -1, 2)
    return Case("dynamic_programming", "align_wavefront", args, [a.size], [32], expected, 7)


@listed
def edit_distance(s: int) -> Case:
    words, query = integers(8192 * s * s, 24, below=4, dtype=uint8), integers(
        1, 30, below=4, dtype=uint8
    )

    def expected() -> np.ndarray:
        return -alignment_score(words[::7], query, 0, -1, 1)

    args = [blank(len(words), dtype=int32), words, query, int32(query.size)]
    return Case("dynamic_programming", "edit_distance", args, [len(words)], [64], expected, 7)


@listed
def move_particles(s: int) -> Case:
    n = 200_000 * s * s
    particles = np.hstack([floats(n, 6, low=-1), floats(n, 1, low=1, high=2)])

    def expected() -> np.ndarray:
        p = particles[::7].astype(float)
        p[:, 4] -= 9.8 * 0.125 / p[:, 6]
        p[:, :3] += p[:, 3:6] * 0.125
        p[:, [0, 3]] *= np.where(p[:, :1] < 0, -1, 1)
        return p

    args = [blank(n, 7), particles, float32(0.125), int32(n)]
    return Case("particles", "move_particles", args, [-(-n // 256) * 256], [256], expected, 7, 1e-5)


@listed
def neighbour_forces(s: int) -> Case:
    n, count = 12288 * s * s, 64
    position, neighbours = floats(n, 4, high=4), integers(count, n, below=n, dtype=int32)

    def expected() -> np.ndarray:
        d = position[::31, :3].astype(float) - position[neighbours[:, ::31], :3]
        r2 = (d * d).sum(2, keepdims=True) + 0.5
        return np.pad((d * (r2 < 16) * r2**-4 * (1.5 * r2**-3 - 2)).sum(0), [(0, 0), (0, 1)])

    args = [blank(n, 4), position, neighbours, int32(count), float32(16)]
    return Case("particles", "neighbour_forces", args, [n], [128], expected, 31, 1e-4)


@listed
def coulomb_grid(s: int) -> Case:
    n, atoms = 128 * s, floats(400, 4, low=0.5, high=16)

    def expected() -> np.ndarray:
        y, x = np.mgrid[0:n:17, 0:n][..., None] / 8
        ax, ay, az, charge = atoms.T
        return (charge / np.sqrt((x - ax) ** 2 + (y - ay) ** 2 + az**2)).sum(2)

    args = [blank(n, n), atoms, int32(len(atoms)), float32(0.125)]
    return Case("particles", "coulomb_grid", args, [n, n], [16, 8], expected, 17, 1e-4)


@listed
def transform_vertices(s: int) -> Case:
    vertices, matrix = floats((1 << 18) * s * s, 4, low=0.5), floats(4, 4, low=0.5)

    def expected() -> np.ndarray:
        p = vertices[::7] @ matrix
        return p / p[:, 3:]

    args = [np.zeros_like(vertices), vertices, matrix]
    return Case("graphics", "transform_vertices", args, [len(vertices)], None, expected, 7, 1e-5)


@listed
def trace_spheres(s: int) -> Case:
    n = 384 * s
    spheres = np.hstack(
        [floats(32, 2, low=-3, high=3), floats(32, 1, low=6, high=9), floats(32, 1, low=0.3)]
    )

    def expected() -> np.ndarray:
        y, x = np.mgrid[0:n:17, 0:n] / n - 0.5
        ray = np.stack([x, y, np.ones_like(x)], -1)
        ray /= np.linalg.norm(ray, axis=-1, keepdims=True)
        centre, radius = spheres[:, :3].astype(float), spheres[:, 3]
        along = ray @ centre.T
        depth = along**2 - (centre**2).sum(1) + radius**2
        root = np.sqrt(np.maximum(depth, 0))
        nearest = np.where(depth < 0, np.inf, along - root).argmin(-1)[..., None]
        facing = np.take_along_axis(root / radius, nearest, -1)[..., 0]
        return (depth >= 0).any(-1) * (0.1 + 0.6 * facing + 0.3 * facing**8.5)

    args = [blank(n, n), spheres, int32(len(spheres)), int32(n)]
    return Case("graphics", "trace_spheres", args, [n, n], [8, 8], expected, 17, 2e-3, 0.005)


def stencil(kernel: str, local: list[int], s: int) -> Case:
    n = 32 * round(4 * s ** (2 / 3))
    x = floats(n, n, n)

    def expected() -> np.ndarray:
        around = sum(np.roll(x, step, axis) for step in (-1, 1) for axis in range(3))
        return np.pad((0.4 * x + 0.1 * around)[1:-1, 1:-1, 1:-1], 1)

    return Case(
        "stencils",
        kernel,
        [blank(n, n, n), x, int32(n)],
        [n] * len(local),
        local,
        expected,
        1,
        1e-5,
    )


CASES["stencil_3d"] = partial(stencil, "stencil_3d", [8, 8, 4])
CASES["stencil_marching"] = partial(stencil, "stencil_marching", [32, 4])


@listed
def life_tiled(s: int) -> Case:
    n = 800 * s
    x = integers(n, n, below=2, dtype=int32)

    def expected() -> np.ndarray:
        around = sliding_window_view(np.pad(x, 1), (3, 3))[::7].sum((2, 3)) - x[::7]
        return (around == 3) | (around == 2) & (x[::7] == 1)

    return Case(
        "stencils", "life_tiled", [np.zeros_like(x), x, int32(n)], [n, n], [16, 16], expected, 7
    )


@listed
def lattice_boltzmann(s: int) -> Case:
    n = 320 * s
    cells = floats(9, n, n, low=0.5)

    def expected() -> np.ndarray:
        steps = np.array([[0, 1, 0, -1, 0, 1, -1, -1, 1], [0, 0, 1, 0, -1, 1, 1, -1, -1]])
        weight = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36
        f = np.stack([np.roll(plane, step, (1, 0)) for plane, step in zip(cells, steps.T)])
        velocity = np.tensordot(steps, f, 1) / f.sum(0)
        u = np.tensordot(steps.T, velocity, 1)
        balance = weight * f.sum(0) * (1 + 3 * u + 4.5 * u * u - 1.5 * (velocity**2).sum(0))
        return f + 1.25 * (balance - f)

    args = [blank(9, n, n), cells, float32(1.25), int32(n)]
    return Case("stencils", "lattice_boltzmann", args, [n, n], [64, 1], expected, 1, 1e-5)


@listed
def fir_groups_of_100(s: int) -> Case:
    n, taps = 400_000 * s * s, floats(21)
    x = floats(n + 20)
    args = [blank(n), x, taps, int32(21), Local(480)]
    return Case(
        "filters", "fir_groups_of_100", args, [n], [100], lambda: np.correlate(x, taps), 1, 1e-5
    )


@listed
def sobel_rgba(s: int) -> Case:
    n = 512 * s
    x = integers(n, n, 4, below=256, dtype=uint8)

    def expected() -> np.ndarray:
        p = x.astype(float32)
        down, across = p[:-2] + 2 * p[1:-1] + p[2:], p[:, :-2] + 2 * p[:, 1:-1] + p[:, 2:]
        edge = np.hypot(down[:, 2:] - down[:, :-2], across[2:] - across[:-2]) / 2
        return np.pad(np.minimum(edge, 255).astype(int), [(1, 1), (1, 1), (0, 0)])

    return Case(
        "filters", "sobel_rgba", [np.zeros_like(x), x], [n, n], [16, 16], expected, 1, 0.004
    )


@listed
def dct_8x8(s: int) -> Case:
    n, k = 640 * s, np.arange(8)
    x, basis = floats(n, n), np.cos(np.pi * np.outer(k, k + 0.5) / 8).astype(float32)

    def expected() -> np.ndarray:
        blocks = x.reshape(n // 8, 8, n // 8, 8).swapaxes(1, 2)
        return (basis @ blocks @ basis.T).swapaxes(1, 2).reshape(n, n)

    return Case(
        "filters", "dct_8x8", [blank(n, n), x, basis, int32(n)], [n, n], [8, 8], expected, 1, 1e-5
    )


@listed
def max_pool(s: int) -> Case:
    side = 560 * s
    x = floats(2 * side, 2 * side)

    def expected() -> np.ndarray:
        return x.reshape(side, 2, side, 2)[::7].max((1, 3))

    return Case(
        "filters",
        "max_pool",
        [blank(side, side), x, int32(2 * side)],
        [side**2],
        [256],
        expected,
        7,
    )


@listed
def gemv_transposed(s: int) -> Case:
    n = 1280 * s
    a, x = floats(n, n, low=-1), floats(n, low=-1)
    return Case(
        "algebra", "gemv_transposed", [blank(n), a, x, int32(n)], [n], [32], lambda: x @ a, 1, 1e-4
    )


@listed
def gemv_row_per_group(s: int) -> Case:
    n = 1500 * s
    a, x = floats(n, n, low=-1), floats(n, low=-1)
    args = [blank(n), a, x, int32(n)]
    return Case("algebra", "gemv_row_per_group", args, [n * 64], [64], lambda: a @ x, 1, 1e-4)


@listed
def syrk(s: int) -> Case:
    n = 224 * s
    a = floats(n, n, low=-1)
    return Case(
        "algebra",
        "syrk",
        [blank(n, n), a, int32(n)],
        [n, n],
        [32, 8],
        lambda: a[::7] @ a.T,
        7,
        1e-4,
    )


@listed
def dot_product(s: int) -> Case:
    groups = 64 * s * s
    a, b = floats(2, 48, groups, 256, dtype=float64)
    args = [blank(groups, dtype=float64), a, b, uint32(a.size), Local(2048)]
    return Case(
        "algebra", "dot_product", args, [groups * 256], [256], lambda: (a * b).sum((0, 2)), 1, 1e-12
    )


@listed
def lu_blocks(s: int) -> Case:
    x = floats(2048 * s * s, 16, 16) + 8 * np.eye(16, dtype=float32)

    def expected() -> np.ndarray:
        a = x[::7].astype(float)
        for k in range(15):
            a[:, k + 1 :, k] /= a[:, k, k, None]
            a[:, k + 1 :, k + 1 :] -= a[:, k + 1 :, k, None] * a[:, None, k, k + 1 :]
        return a

    return Case(
        "algebra", "lu_blocks", [np.zeros_like(x), x], [len(x) * 16], [16], expected, 7, 1e-5
    )


@listed
def eliminate_by_columns(s: int) -> Case:
    n, pivot = 800 * s, 5
    a = floats(n, n, low=0.5)

    def expected() -> np.ndarray:
        rest = a[pivot:, pivot:]
        return np.pad(rest[1:] - rest[1:, :1] / rest[0, 0] * rest[0], [(pivot + 1, 0), (pivot, 0)])

    args = [blank(n, n), a, int32(n), int32(pivot)]
    return Case("algebra", "eliminate_by_columns", args, [n, n], [16, 16], expected, 1, 1e-5)


@listed
def radix_split(s: int) -> Case:
    x = integers(1024 * s * s, 128)

    def expected() -> np.ndarray:
        return np.take_along_axis(x, (x & 15).argsort(kind="stable"), 1)

    return Case("sorting", "radix_split", [np.zeros_like(x), x], [x.size], [128], expected)


@listed
def radix_count(s: int) -> Case:
    x = integers(16384 * s * s, 64)

    def expected() -> np.ndarray:
        digits = x >> 8 & 15
        return np.stack([(digits == digit).sum(1) for digit in range(16)])

    return Case(
        "sorting",
        "radix_count",
        [blank(16, len(x), dtype=uint32), x, int32(8)],
        [len(x)],
        [64],
        expected,
    )


@listed
def scan_up_down(s: int) -> Case:
    x = integers(1024 * s * s, 512, below=1000, dtype=int32)
    args = [np.zeros_like(x), x, Local(2048)]
    return Case("sorting", "scan_up_down", args, [x.size // 2], [256], lambda: x.cumsum(1) - x)


@listed
def bfs_level(s: int) -> Case:
    n = (1 << 18) * s * s
    degree = 1 + integers(n, below=11, dtype=int32)
    nodes = np.stack([degree.cumsum() - degree, degree], 1).astype(int32)
    edges, level = integers(degree.sum(), below=n, dtype=int32), integers(n, below=8)

    def expected() -> np.ndarray:
        return (np.bincount(edges[np.repeat(level == 2, degree)], minlength=n) > 0) & (level > 2)

    args = [
        blank(n, dtype=int8),
        (level == 2).astype(int8),
        (level <= 2).astype(int8),
        nodes,
        edges,
        int32(n),
    ]
    return Case("graphs", "bfs_level", args, [n], [256], expected)


@listed
def shortest_paths(s: int) -> Case:
    n = 1024 * s
    d = integers(n, n, below=200)

    def expected() -> np.ndarray:
        return np.minimum(d, d[:, 9, None] + d[9])

    return Case("graphs", "shortest_paths", [d, uint32(n), uint32(9)], [n, n], [16, 16], expected)


@listed
def monte_carlo(s: int) -> Case:
    seeds, steps = integers(8192 * s * s), 32

    def expected() -> np.ndarray:
        state, draws = seeds[::7], []
        for _ in range(2 * steps):
            state = state * uint32(1664525) + uint32(1013904223)
            draws.append(((state >> 8) + 1) / 2**24)
        normal = np.sqrt(-2 * np.log(draws[::2])) * np.cos(2 * np.pi * np.array(draws[1::2]))
        return np.maximum(100 * np.exp((0.001 + 0.02 * normal).cumsum(0)).mean(0) - 100, 0)

    args = [blank(len(seeds)), seeds, int32(steps)]
    return Case("random", "monte_carlo", args, [len(seeds)], [128], expected, 7, 1e-4)


@listed
def crc32_records(s: int) -> Case:
    records = integers(16384 * s * s, 100, below=256, dtype=uint8)
    table = np.array([zlib.crc32(bytes([byte])) ^ zlib.crc32(b"\0") for byte in range(256)], uint32)

    def expected() -> np.ndarray:
        return np.array([zlib.crc32(record) for record in records[::7]])

    args = [blank(len(records), dtype=uint32), records, table, int32(100)]
    return Case("hashes", "crc32_records", args, [len(records)], [64], expected, 7)


@listed
def hash_64(s: int) -> Case:
    x = integers(65536 * s * s, below=1 << 63, dtype=uint64)

    def expected() -> np.ndarray:
        h = x[::7]
        for _ in range(32):
            h = h + uint64(0x9E3779B97F4A7C15)
            h = (h ^ h >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
            h = (h ^ h >> uint64(27)) * uint64(0x94D049BB133111EB)
            h ^= h >> uint64(31)
        return h

    return Case("hashes", "hash_64", [np.zeros_like(x), x, int32(32)], [x.size], [256], expected, 7)


@listed
def find_pattern(s: int) -> Case:
    n, pattern = (1 << 20) * s * s, integers(6, below=4, dtype=uint8)
    text = integers(n + 5, below=4, dtype=uint8)

    def expected() -> np.ndarray:
        return (sliding_window_view(text, 6) == pattern).all(1).sum()

    return Case(
        "hashes",
        "find_pattern",
        [blank(1, dtype=uint32), text, pattern, int32(6)],
        [n],
        [256],
        expected,
    )
