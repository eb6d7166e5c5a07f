"""Runs scattered.cl with the given options, and compares each result with numpy's."""

import subprocess
import sys
from pathlib import Path

import numpy as np

folder, options = Path(sys.argv[1]), sys.argv[2:]
folder.mkdir(exist_ok=True)
random = np.random.default_rng(1)


def check(kernel, dtype, size, local, n, model):
    out, data = random.integers(1, np.iinfo(dtype).max, (2, 4096), dtype)
    np.save(folder / "out.npy", out)
    np.save(folder / "in.npy", data)
    command = ["weft", "run", Path(__file__).with_suffix(".cl"), "--kernel", kernel, *options]
    command += ["--global", size, "--local", local, "out=out.npy", "in=in.npy", f"n={n}"]
    subprocess.run([*command, "--save", "out=found.npy"], cwd=folder, check=True)
    model(out, data, n)
    if not np.array_equal(np.load(folder / "found.npy"), out):
        sys.exit(f"{kernel} is wrong with {options}")


def rows(array, n):
    return array[: 70 * n].reshape(70, n)


def row_sums(out, data, n):
    out[:70] = 0
    for column in rows(data, n).T:
        out[:70] = out[:70] * 3 + column


def running_sums_of_bytes(out, data, n):
    rows(out, n)[:] = rows(data, n).cumsum(1)


def some_rows_in_place(out, data, n):
    chosen = data[:70] % 3 != 0
    for k in range(1, n):
        rows(out, n)[chosen, k] = rows(out, n)[chosen, k - 1] * 5 + data[k]


def diagonal_backwards(out, data, n):
    i = np.arange(n)
    out[(n - 1 - i) * n + i] = data[i * (n + 1)]


def fields_in_place(out, data, n):
    own = rows(out, n).T
    own[0] = data[1] + np.arange(70)
    own[2] = own[1] + 7
    own[1] = own[0] + own[3]
    own[3] = own[2] * 2


def butterflies(out, data, n):
    i, gap = np.arange(256), n
    cells = data[i ^ n]
    while gap:
        cells = cells + np.where(cells % 3, 3 * cells, 0)[i ^ gap]
        gap //= 3
    out[:256] = cells


def byte_table(out, data, n):
    out[:70] = np.where(data[:70] % 3, data[n + data[:70].astype(int) - 1], out[:70])


def short_table(out, data, n):
    out[:70] = data[n + data[:70] % 512]


def pixels(out, data, n):
    x, y, _, w = rows(data, 4).T
    rows(out, 4).T[:3] = w, x + y, x


def transpose(out, data, n):
    square = data[: n * n].reshape(n, n)
    out[: 2 * n * n] = np.concatenate([square.T, square.T + 1]).ravel()


def clamped_pairs(out, data, n):
    i = np.flatnonzero(data[:70] % 5)
    pairs = data.reshape(-1, 2)[np.minimum(i + (i < n), 60)]
    out.reshape(-1, 2)[2 * i - i % n] = pairs[:, ::-1]


def short_rows(out, data, n):
    i = np.arange(96)
    row, column = divmod(i, 4)
    triples = data[:1800].reshape(-1, 3)
    sums = triples[row * n + column][:, [2, 0, 1]] + triples[row * 5]
    out[:1800].reshape(-1, 3)[i // 8 * n + i % 8] = sums
    out[2000 + row * n + column] = data[column] + data[row]


check("short_rows", np.uint32, "96", "48", 11, short_rows)
check("clamped_pairs", np.uint32, "70", "70", 32, clamped_pairs)
check("row_sums", np.uint32, "70", "35", 21, row_sums)
check("running_sums_of_bytes", np.uint8, "70", "70", 37, running_sums_of_bytes)
check("some_rows_in_place", np.uint64, "70", "70", 11, some_rows_in_place)
check("diagonal_backwards", np.uint16, "50", "50", 50, diagonal_backwards)
check("fields_in_place", np.uint32, "70", "70", 5, fields_in_place)
for name, dtype in [("bytes", np.uint8), ("words", np.uint32), ("longs", np.uint64)]:
    check(f"butterflies_of_{name}", dtype, "256", "128", 97, butterflies)
check("byte_table", np.uint8, "70", "70", 3, byte_table)
check("short_table", np.uint16, "70", "70", 3, short_table)
check("pixels", np.uint8, "70", "70", 0, pixels)
check("transpose", np.uint32, "40,40", "20,20", 40, transpose)
