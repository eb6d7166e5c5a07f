"""Several commands on one in-order queue, as programs make them."""

from __future__ import annotations

from typing import Callable, Sequence

import numpy as np
from case import COPY, Chain, Command, blank, floats, integers
from numpy import float32, int32
from numpy.lib.stride_tricks import sliding_window_view as windows

CASES: dict[str, Callable[[int], Chain]] = {}
# Their kernels are also written in CUDA.
SOLVERS = (
    *("jacobi_steps", "jacobi_and_copy", "maxwell_steps"),
    *("wave_3d", "tiled_diffusion", "periodic_advection"),
)


def listed(make: Callable[[int], Chain]) -> Callable[[int], Chain]:
    CASES[make.__name__] = make
    return make


def chain(
    file: str, commands: Sequence[Command], result: np.ndarray, expected: Callable[[], np.ndarray]
) -> Chain:
    return Chain(file, "", [result], [], None, expected, tolerance=1e-5, commands=commands)


def in_turns(kernel: str, a: np.ndarray, local: Sequence[int], steps: int) -> list[Command]:
    """From `a` to a copy of it and back, over whole groups that cover it."""
    size, b = [-(-len(a) // each) * each for each in local], a.copy()
    pairs = [(b, a), (a, b)] * (steps // 2)
    return [Command(kernel, [*pair, int32(len(a))], size, local) for pair in pairs]


def repeated(step: Callable[[np.ndarray], np.ndarray], v: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        v = step(v)
    return v


def around(v: np.ndarray) -> np.ndarray:
    """The sum of each inner element's neighbours."""
    inner = (slice(1, -1),) * v.ndim
    parts = [
        v[inner[:axis] + (side,) + inner[axis + 1 :]]
        for axis in range(v.ndim)
        for side in (slice(None, -2), slice(2, None))
    ]
    return sum(parts[1:], parts[0])


def relaxed(v: np.ndarray) -> np.ndarray:
    v = v.copy()
    v[1:-1, 1:-1] = around(v) / 4
    return v


@listed
def array_expression(s: int) -> Chain:
    n = (1 << 22) * s * s
    a, b, t, u = floats(n, low=-1), floats(n, low=-1), blank(n), blank(n)
    operators: list[tuple[str, list[object]]] = [
        ("scale", [t, a, float32(2)]),
        ("plus", [t, t, b]),
        ("times", [u, t, a]),
        ("positive", [u, int32(n)]),
        ("scale", [t, b, float32(3)]),
        ("plus", [u, u, t]),
        ("times", [u, u, u]),
        ("plus", [u, u, a]),
    ]
    commands = [Command(name, args, [n]) for name, args in operators]
    return chain("operators", commands, u, lambda: (((2 * a + b) * a).clip(0) + 3 * b) ** 2 + a)


@listed
def jacobi_steps(s: int) -> Chain:
    a = floats(2048 * s, 2048 * s)
    return chain("solvers", in_turns("jacobi", a, [32, 8], 16), a, lambda: repeated(relaxed, a, 16))


@listed
def jacobi_and_copy(s: int) -> Chain:
    a = floats(2000 * s, 2000 * s)
    step = in_turns("jacobi", a, [64, 4], 2)[0]
    commands = [step, Command(COPY, [a, step.args[0]])] * 8
    return chain("solvers", commands, a, lambda: repeated(relaxed, a, 8))


@listed
def maxwell_steps(s: int) -> Chain:
    n = 1536 * s
    ex, ey, hz = floats(n, n), floats(n, n), floats(n, n)

    def expected() -> np.ndarray:
        x, y, z = ex.copy(), ey.copy(), hz.copy()
        for _ in range(8):
            y[1:] -= (z[1:] - z[:-1]) / 2
            x[:, 1:] -= (z[:, 1:] - z[:, :-1]) / 2
            z[:-1, :-1] -= (x[:-1, 1:] - x[:-1, :-1] + y[1:, :-1] - y[:-1, :-1]) / 2
        return z

    step = [("step_ey", [ey, hz]), ("step_ex", [ex, hz]), ("step_hz", [hz, ex, ey])]
    commands = [Command(name, [*args, int32(n)], [n, n], [32, 8]) for name, args in step * 8]
    return chain("solvers", commands, hz, expected)


@listed
def wave_3d(s: int) -> Chain:
    a = floats(*[round(166 * s ** (2 / 3))] * 3)

    def expected() -> np.ndarray:
        now, other, inner = a.copy(), a.copy(), (slice(1, -1),) * 3
        for _ in range(8):
            other[inner] = 2 * now[inner] - other[inner] + (around(now) - 6 * now[inner]) / 8
            now, other = other, now
        return now

    return chain("solvers", in_turns("wave", a, [32, 4, 4], 8), a, expected)


@listed
def tiled_diffusion(s: int) -> Chain:
    a = floats(2100 * s + 1, 2100 * s + 1)

    def step(v: np.ndarray) -> np.ndarray:
        return v / 2 + around(np.pad(v, 1, "edge")) / 8

    return chain("solvers", in_turns("diffuse", a, [32, 16], 8), a, lambda: repeated(step, a, 8))


@listed
def periodic_advection(s: int) -> Chain:
    a = floats(2200 * s, 2200 * s)

    def step(v: np.ndarray) -> np.ndarray:
        return 0.75 * np.roll(v, 1, 0) + 0.25 * np.roll(v, -1, 0)

    return chain("solvers", in_turns("advect", a, [64, 2], 12), a, lambda: repeated(step, a, 12))


@listed
def sharpen_passes(s: int) -> Chain:
    n = 2048 * s
    a, t, u = floats(n, n), blank(n, n), blank(n, n)

    def expected() -> np.ndarray:
        return 2 * a - windows(windows(np.pad(a, 2, "edge"), 5, 1).mean(2), 5, 0).mean(2)

    commands = [
        Command("blur_x", [t, a, int32(n)], [n, n], [16, 16]),
        Command("blur_y", [u, t, int32(n)], [n, n], [16, 16]),
        Command("sharpen", [t, a, u], [n * n], [256]),
    ]
    return chain("filters", commands, t, expected)


# These two have nothing to gain, and must lose nothing.


@listed
def jacobi_small_steps(s: int) -> Chain:
    a = floats(256 * s, 256 * s)
    commands = in_turns("jacobi", a, [32, 8], 200)
    return chain("solvers", commands, a, lambda: repeated(relaxed, a, 200))


@listed
def scattered_steps(s: int) -> Chain:
    n = (1 << 18) * s * s
    a, t, u, index = floats(n), blank(n), blank(n), integers(n, below=n)
    commands = [Command("take", [*pair, index], [n], [256]) for pair in [(t, a), (u, t), (t, u)]]
    return chain("operators", commands, t, lambda: a[index][index][index])
