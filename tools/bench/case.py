"""What a benchmark case is, and the seeded data that cases are made of."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Callable, Sequence

import numpy as np


@dataclass(frozen=True)
class Local:
    """A `local` pointer argument of this many bytes."""

    size: int


class Image(np.ndarray):
    """An image argument: rows or slices of pixels with 1 or 4 channels. Bytes are normalized."""

    @property
    def channel_format(self) -> tuple[int, int]:
        """The order and the type, which have the same numbers in OpenCL and in Weft."""
        cl_r, cl_rgba, cl_unorm_int8, cl_float = 0x10B0, 0x10B5, 0x10D2, 0x10DE
        order = cl_r if self.shape[-1] == 1 else cl_rgba
        return order, cl_unorm_int8 if self.dtype == np.uint8 else cl_float

    @property
    def region(self) -> tuple[int, ...]:
        """The width, height and depth."""
        return (*self.shape[-2::-1], 1)[:3]


@dataclass
class Case:
    """One launch. Arrays become buffers, and the first argument is the output."""

    file: str  # in its suite's folder under kernels/, without the suffix
    kernel: str
    args: Sequence[object]
    size: Sequence[int]
    local: Sequence[int] | None
    expected: Callable[[], np.ndarray]  # of every `every`-th row of the output
    every: int = 1  # odd, so that the sample meets every lane
    tolerance: float = 0  # relative to the largest expected value
    may_differ: float = 0  # share of elements, where rounding decides a branch
    prefix: str = ""  # goes before the text of the file

    @property
    def output(self) -> np.ndarray:
        """The output buffer as it is before the launch."""
        assert isinstance(self.args[0], np.ndarray)
        return self.args[0]

    @cached_property
    def reference(self) -> np.ndarray:
        return np.asarray(self.expected())

    def accepts(self, output: np.ndarray) -> bool:
        sample = output[:: self.every]
        if self.tolerance:
            bound = self.tolerance * np.abs(self.reference).max()
            right = np.abs(sample.astype(float) - self.reference) <= bound
        else:
            right = sample == self.reference
        return bool(1 - right.mean() <= self.may_differ)


# In place of a kernel's name: copies the second argument to the first.
COPY = "copy a buffer"


@dataclass
class Command:
    kernel: str
    args: Sequence[object]
    size: Sequence[int] = ()
    local: Sequence[int] | None = None


@dataclass
class Chain(Case):
    """Runs `commands` in place of a launch. Its one argument is the output."""

    commands: Sequence[Command] = ()

    @property
    def arrays(self) -> list[np.ndarray]:
        """Each distinct one, from the output on."""
        given = [self.output, *(arg for command in self.commands for arg in command.args)]
        return list({id(a): a for a in given if isinstance(a, np.ndarray)}.values())


_random = np.random.default_rng(1)


def reseed() -> None:
    """Makes the next case's data independent of the cases made before it."""
    _random.bit_generator.state = np.random.PCG64(1).state


def floats(*shape: int, low: float = 0, high: float = 1, dtype: type = np.float32) -> np.ndarray:
    return (_random.random(shape) * (high - low) + low).astype(dtype)


def integers(*shape: int, below: int = 1 << 30, dtype: type = np.uint32) -> np.ndarray:
    return _random.integers(0, below, shape, dtype)


def blank(*shape: int, dtype: type = np.float32) -> np.ndarray:
    return np.zeros(shape, dtype)
