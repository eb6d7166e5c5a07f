"""Awkward NDRanges, within bounds that the kernel's indices rely on."""

from dataclasses import dataclass, replace
from math import prod
from random import Random

from case import Launch, Size3, triple

# Counting edge groups as whole ones. The runner's buffers are sized for these.
MAX_ITEMS = 1024
MAX_GROUP_ITEMS = 256
MAX_N = 40
MIN_M, MAX_M = -3, 9
MAX_SMALL_OFFSET = 40

ROW_SIZES = [1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 24, 32, 33, 37, 48, 64, 100, 128, 256]
ROW_SIZES += [8, 16, 16, 32, 64]
COLUMN_SIZES = [1, 2, 2, 3, 4, 4, 5, 8, 8, 9, 16]
HUGE_OFFSETS = [(1 << 31) - 20, (1 << 32) - 20, (1 << 31) - (1 << 16) - 9, 1 << 40, 0]


@dataclass(frozen=True)
class Shape:
    """The launches of a kernel, and what its code may assume of them."""

    launches: tuple[Launch, ...]
    dims: int
    # "none", "small" or "huge".
    offsets: str
    max_size: Size3
    max_local: Size3
    # Whether no launch has more than 256 items.
    few_items: bool
    # Whether each group is a multiple of 32 items.
    whole_warps: bool


def choose_launch(random: Random, dims: int, offsets: str, unit: int, ragged: bool) -> Launch:
    while True:
        local = [random.choice(COLUMN_SIZES if dim else ROW_SIZES) for dim in range(dims)]
        groups = [
            random.choice([1, 2, 3] if dim else [1, 2, 3, 4, 5, 9, 17]) for dim in range(dims)
        ]
        fits = prod(local) <= MAX_GROUP_ITEMS and prod(local + groups) <= MAX_ITEMS
        if fits and prod(local) % unit == 0:
            break
    size = [count * each - ragged * random.randrange(each) for count, each in zip(groups, local)]
    choices = {"none": [0], "small": list(range(MAX_SMALL_OFFSET)), "huge": HUGE_OFFSETS}[offsets]
    offset = [random.choice(choices) for _ in range(dims)]
    n, m = random.randint(0, MAX_N), random.randint(MIN_M, MAX_M)
    return Launch(dims, triple(size, 1), triple(local, 1), triple(offset, 0), n, m, False)


def choose_shape(random: Random, cuda: bool, aliasing: float) -> Shape:
    """`aliasing` is the share of launches that pass one buffer twice."""
    dims = random.choice([1, 1, 1, 2, 2, 2, 3])
    offsets = "none" if cuda else random.choice(["none"] * 6 + ["small", "small", "huge"])
    unit = random.choice([1, 32, 32]) if cuda else 1
    launches = tuple(
        replace(
            choose_launch(random, dims, offsets, unit, ragged=not cuda and random.random() < 0.3),
            aliased=random.random() < aliasing,
        )
        for _ in range(3)
    )
    if random.random() < 0.1:
        launches = launches[:1]
    return Shape(
        launches,
        dims,
        offsets,
        triple([max(launch.size[dim] for launch in launches) for dim in range(3)], 1),
        triple([max(launch.local[dim] for launch in launches) for dim in range(3)], 1),
        all(prod(launch.size) <= 256 for launch in launches),
        unit == 32,
    )
