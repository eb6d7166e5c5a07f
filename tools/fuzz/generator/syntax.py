"""Types, and the tree of text from which the reducer can drop parts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar


class Level(IntEnum):
    """Among which items a value, or the path through the code, is the same."""

    GROUP = 0
    SUB_GROUP = 1
    ITEM = 2


BYTES = {"char": 1, "short": 2, "int": 4, "long": 8}
INTEGERS = ["uint"] * 5 + ["int"] * 3 + ["uchar", "char", "ushort", "short", "ulong", "long"]
FLOATS = ["float", "float", "double"]
# A vector type's element and length. Signed elements could overflow.
VECTORS = {
    "uint2": ("uint", 2),
    "uint3": ("uint", 3),
    "uint4": ("uint", 4),
    "uchar2": ("uchar", 2),
    "uchar4": ("uchar", 4),
    "ushort8": ("ushort", 8),
    "ulong2": ("ulong", 2),
    "float2": ("float", 2),
    "float4": ("float", 4),
}
RECORD = "record"
RECORD_FIELDS = {"a": "uint", "b": "ushort", "c[0]": "uchar", "c[1]": "uchar", "d": "int"}

STATEMENT = "statement"
# A statement that is valid only where it stands, or inside the statement that holds it.
FENCED = "fenced"
CONDITION = "condition"
# An expression that is valid only where it stands, and that nothing may replace.
OPAQUE = "opaque"

WORD = re.compile(r"\w+")
T = TypeVar("T")


def is_float(type_name: str) -> bool:
    return type_name.startswith(("float", "double"))


def size_of(type_name: str) -> int:
    if type_name in VECTORS:
        element, length = VECTORS[type_name]
        return size_of(element) * (length + length % 2)
    return {RECORD: 12, "float": 4, "double": 8, **BYTES}[type_name.removeprefix("u")]


@dataclass(eq=False)
class Node:
    """A piece of a kernel.

    `kind` is STATEMENT, FENCED, CONDITION, OPAQUE or a type. The kernel stays valid if a statement
    is deleted, or if a node is replaced by one of its kind from within it, but not from within a
    FENCED one.
    """

    kind: str
    parts: list["Node | str"]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def children(self) -> list["Node"]:
        return [part for part in self.parts if isinstance(part, Node)]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children():
            yield from child.walk()


def node(kind: str, pattern: str, *holes: "Node | str | int") -> Node:
    """Fills each `$` of the pattern."""
    first, *rest = pattern.split("$")
    parts: list[Node | str] = [first]
    for hole, text in zip(holes, rest, strict=True):
        parts += [hole if isinstance(hole, Node) else str(hole), text]
    return Node(kind, parts)


def needed(named: dict[str, T], user: str) -> list[T]:
    """Those that the text uses, directly or through later ones, in order."""
    found, used = [], set(WORD.findall(user))
    for name, each in reversed(named.items()):
        if name in used:
            found.append(each)
            used.update(WORD.findall(str(each)))
    return found[::-1]


@dataclass
class Function:
    header: str
    # Those that the body does not use are left out.
    declarations: dict[str, Node | str]
    body: Node

    def __str__(self) -> str:
        body = str(self.body)
        declarations = "".join(f"{each}\n" for each in needed(self.declarations, body))
        return f"{self.header} {{\n{declarations}{body}}}\n"

    def roots(self) -> list[Node]:
        declarations = needed(self.declarations, str(self.body))
        return [self.body, *(each for each in declarations if isinstance(each, Node))]
