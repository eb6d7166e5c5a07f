"""What the kernel being generated has declared, and may do at the present point."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from .syntax import Function, Level, Node

T = TypeVar("T")


@dataclass(frozen=True)
class Index:
    """An integer expression whose value lies in [low, high]."""

    text: str
    low: int
    high: int
    level: Level


@dataclass(frozen=True)
class Place:
    """Storage that no other item touches, unless all only read it."""

    type: str
    level: Level
    # Gives an lvalue whose address is uniform at the given level.
    spell: Callable[[Level], Node]
    writable: bool = True
    # The host compares its bits.
    output: bool = False


@dataclass(frozen=True)
class Row:
    """Cells that no other item touches."""

    type: str
    cells: int
    # The address space, or nothing for private memory.
    space: str
    # Gives the lvalue for an index.
    spell: Callable[[str], str]
    contiguous: bool


@dataclass(frozen=True)
class Reduction:
    """The buffer `b`, if items only update it atomically."""

    type: str
    # The operations, which commute with each other.
    operations: tuple[str, ...]
    # If there are none, what a loop of swaps adds to the cells as floats.
    float_term: str = ""


@dataclass(frozen=True)
class Jump:
    statement: str
    # The most divergent control that may take it.
    level: Level


@dataclass
class Scope:
    random: Random
    features: set[str]
    cuda: bool
    # A helper has no ids, which would force Weft to inline it.
    has_ids: bool = True
    # Whether a warp that runs has all of its 32 lanes.
    full_warps: bool = False
    # The name of the kernel, with which its names at program scope start.
    kernel: str = ""
    # Its helpers and tables, in order.
    definitions: dict[str, Function | str] = field(default_factory=dict)
    # Each name's declaration, in order. Those that the kernel does not use are left out.
    declarations: dict[str, Node | str] = field(default_factory=dict)
    atoms: list[Index] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    reduction: Reduction | None = None
    # Readable places in memory that items share, which depend on the phase.
    shared: list[Place] = field(default_factory=list)
    jumps: list[Jump] = field(default_factory=list)
    control: Level = Level.GROUP
    # How many statements are still to come, and how many hold the present one.
    budget: int = 0
    depth: int = 0
    names: int = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *options: T) -> T:
        return self.random.choice(options)

    def weighted(self, *options: tuple[float, T]) -> T:
        weights, values = zip(*options)
        return self.random.choices(values, weights)[0]

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def fresh_global(self, prefix: str) -> str:
        return self.fresh(f"{self.kernel}_{prefix}")

    def any_level(self) -> Level:
        """A level for new control flow, which cannot be more uniform than the present."""
        sub_groups = "sub_groups" in self.features
        level = self.weighted((4, Level.GROUP), (2 * sub_groups, Level.SUB_GROUP), (5, Level.ITEM))
        return max(level, self.control)

    @contextmanager
    def setting(self, **changes: Any) -> Iterator[None]:
        before = {key: getattr(self, key) for key in changes}
        self.__dict__.update(changes)
        yield
        self.__dict__.update(before)
