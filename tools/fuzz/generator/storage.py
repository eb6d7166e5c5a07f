"""The ids, variables and buffers that a kernel starts with."""

from dataclasses import dataclass

from . import indices
from .expressions import INPUT_BYTES, WORD_COUNT, integer, value
from .launches import MAX_GROUP_ITEMS, MAX_ITEMS, MAX_M, MAX_N, MAX_SMALL_OFFSET, MIN_M, Shape
from .scope import Index, Place, Row, Scope
from .syntax import FENCED, FLOATS, INTEGERS, RECORD, VECTORS, Level, Node, node, size_of

# The size of the buffers `a`, `same` and `b`, as in the runner.
OUTPUT_BYTES = 1 << 16

# The parts of the buffer `sums`, in words. Each of the first cells sees one commutative operation.
SWAPPED, COUNTER, LOCK, FLAGS, TICKETS = 24, 25, 26, 32, 64
BY_GROUP = 128
BY_ITEM = BY_GROUP + MAX_ITEMS
TILES = BY_ITEM + MAX_ITEMS
# Where each item leaves a digest of its variables.
DIGESTS = 4 * MAX_ITEMS
# Twice 16 bytes for each item, in the order of the items.
BUNDLES = [5 * MAX_ITEMS, 9 * MAX_ITEMS]
# A word for each group, which starts as 0.
MAILBOXES = range(16 * MAX_ITEMS, 31 * MAX_ITEMS, MAX_ITEMS)
# A float that starts at 0, as the mailboxes do.
FLOAT_SUM = MAILBOXES.stop

SUB_GROUP_IDS = "get_sub_group_local_id()", "get_sub_group_size()", "get_sub_group_id()"
WARP_IDS = "l % 32", "min(32, (int)mates - (int)warp * 32)", "l / 32"


@dataclass(frozen=True)
class Input:
    """A buffer that nothing writes."""

    name: str
    type: str
    count: int


@dataclass(frozen=True)
class Output:
    """A buffer of which each item owns `cells` elements, `step` apart from `first`."""

    names: tuple[str, ...]
    type: str
    first: str
    step: str
    cells: int


def any_type(scope: Scope, in_memory: bool = False) -> str:
    type_name = scope.weighted(
        (6, scope.pick(*INTEGERS)),
        (3 * ("floats" in scope.features), scope.pick(*FLOATS)),
        (4 * ("vectors" in scope.features), scope.pick(*VECTORS)),
        (3 * ("records" in scope.features), RECORD),
    )
    # Buffers hold no padding, and their first contents are in range only as floats.
    substitutes = {"uint3": "uint4", "double": "float"} if in_memory else {}
    return substitutes.get(type_name, type_name)


def declare_ids(scope: Scope, shape: Shape) -> None:
    id_type = scope.pick("int", "int", "uint", "uint", "size_t")
    # Groups can be merged only in a kernel that does not look at them.
    grouped = bool(scope.features & {"groups", "barriers", "sub_groups"})

    def declare(name: str, text: str, high: int, level: Level, weight: int = 1) -> None:
        own_type = id_type if scope.chance(0.85) else scope.pick("int", "uint", "size_t", "ushort")
        scope.declarations[name] = f"const {own_type} {name} = {text};"
        scope.atoms += [Index(name, 0, high, level)] * weight

    scope.atoms += [Index("n", 0, MAX_N, Level.GROUP), Index("m", MIN_M, MAX_M, Level.GROUP)] * 2
    for dim, axis in enumerate("xyz"):
        used, size, local = dim < shape.dims, shape.max_size[dim], shape.max_local[dim]
        start = f" - get_global_offset({dim})" if shape.offsets != "none" else ""
        as_in_cuda = f"get_group_id({dim}) * get_enqueued_local_size({dim}) + get_local_id({dim})"
        place = as_in_cuda if scope.chance(0.15) else f"get_global_id({dim}){start}"
        declare(f"g{axis}", place, size, Level.ITEM, 3 * used)
        declare(f"l{axis}", f"get_local_id({dim})", local, Level.ITEM, 2 * used * grouped)
        declare(f"w{axis}", f"get_group_id({dim})", size, Level.GROUP, used * grouped)
        declare(f"s{axis}", f"get_local_size({dim})", local, Level.GROUP, used)
        declare(f"n{axis}", f"get_global_size({dim})", size, Level.GROUP, used)
        if used and shape.offsets == "small":
            declare(f"r{axis}", f"get_global_id({dim})", size + MAX_SMALL_OFFSET, Level.ITEM, 2)

    by_hand = shape.dims - 1 if scope.cuda or scope.chance(0.8) else -1
    linear = ["gx", "gy * nx + gx", "(gz * ny + gy) * nx + gx", "get_global_linear_id()"]
    declare("g", linear[by_hand], MAX_ITEMS, Level.ITEM, 2)
    linear = ["lx", "ly * sx + lx", "(lz * sy + ly) * sx + lx", "get_local_linear_id()"]
    declare("l", linear[by_hand], MAX_GROUP_ITEMS, Level.ITEM, 2 * grouped)
    declare("items", "nx * ny * nz", MAX_ITEMS, Level.GROUP)
    declare("mates", " * ".join(["sx", "sy", "sz"][: shape.dims]), MAX_GROUP_ITEMS, Level.GROUP)
    group = "(wz * get_num_groups(1) + wy) * get_num_groups(0) + wx"
    declare("group", group if shape.dims > 1 else "wx", MAX_ITEMS, Level.GROUP, grouped)
    whole = " * ".join(f"get_enqueued_local_size({dim})" for dim in range(shape.dims))
    declare("base", f"group * {whole}", MAX_ITEMS, Level.GROUP, 0)
    if "sub_groups" in scope.features:
        lane, lanes, warp = WARP_IDS if scope.cuda else SUB_GROUP_IDS
        declare("lane", lane, 64, Level.ITEM, 2)
        declare("warp", warp, MAX_GROUP_ITEMS, Level.SUB_GROUP, 3)
        declare("lanes", lanes, 64, Level.SUB_GROUP)


def subscript(scope: Scope, level: Level, limit: int, indirect: float = 0.2) -> Node:
    """An index below the limit, which may depend on data."""
    if scope.chance(indirect):
        # Of a kind of its own, so that the reducer keeps the remainder.
        return node("subscript", f"$ % {limit}", integer(scope, "uint", level, 0))
    return node("subscript", indices.below(scope, level, limit))


def declare_input(scope: Scope, name: str, type_name: str, count: int) -> Input:
    def spell(level: Level) -> Node:
        if level == Level.ITEM and scope.has_ids and count > 4 * MAX_ITEMS and scope.chance(0.1):
            # The last item reads the last element, so a load that is too wide traps.
            stride = scope.pick(1, 2, 3, 4)
            return node(type_name, f"{name}[{count - 1} - (items - 1 - g) * {stride}]")
        return node(type_name, f"{name}[$]", subscript(scope, level, count))

    scope.places.append(Place(type_name, Level.GROUP, spell, writable=False))
    return Input(name, type_name, count)


def declare_inputs(scope: Scope) -> list[Input]:
    """Returns the parameters `in` and `words`."""
    if scope.chance(0.15):
        declare_input(scope, "primes", "uint", 16)
    type_name = any_type(scope, in_memory=True)
    return [
        declare_input(scope, "in", type_name, INPUT_BYTES // size_of(type_name)),
        declare_input(scope, "words", "uint", WORD_COUNT),
    ]


def fixed_place(type_name: str, text: str, level: Level, output: bool = False) -> Place:
    return Place(type_name, level, lambda _: node(type_name, text), output=output)


def declare_variable(scope: Scope, type_name: str, level: Level) -> Place:
    name = scope.fresh("v")
    first = value(scope, type_name, level, 0)
    scope.declarations[name] = node(FENCED, f"{type_name} {name} = $;", first)
    scope.places += [fixed_place(type_name, name, level)] * 2
    return scope.places[-1]


def declare_array(scope: Scope, level: Level) -> Place:
    name, type_name = scope.fresh("array"), any_type(scope)
    length = scope.pick(2, 3, 4, 8, 9, 33)
    declaration = f"{type_name} {name}[{length}]"
    if scope.chance(0.5):
        scope.declarations[name] = f"{declaration} = {{}};"
    else:
        with scope.setting(atoms=[*scope.atoms, *[Index("k", 0, length, Level.GROUP)] * 9]):
            first = value(scope, type_name, level, 0)
        pattern = f"{declaration};\nfor (int k = 0; k < {length}; k++) {name}[k] = $;"
        scope.declarations[name] = node(FENCED, pattern, first)

    def spell(at: Level) -> Node:
        index = subscript(scope, scope.pick(Level.GROUP, at), length)
        return node(type_name, f"{name}[$]", index)

    if level == Level.ITEM:
        scope.rows.append(Row(type_name, length, "", lambda index: f"{name}[{index}]", True))
    scope.places += [Place(type_name, level, spell)] * 2
    return scope.places[-1]


def declare_output(scope: Scope, shape: Shape, names: tuple[str, ...]) -> Output:
    type_name, cells = any_type(scope, in_memory=True), scope.pick(1, 1, 2, 3, 4)
    most = OUTPUT_BYTES // MAX_ITEMS // size_of(type_name)
    if "restrict" in scope.features:
        cells = min(scope.pick(3, 4, 8, 16), most)
    elif scope.chance(0.15):
        cells = min(scope.random.randint(5, 18), most)
    owner = scope.weighted(
        (8, "g"),
        (1, "(items - 1 - g)"),
        (1, "((gx * ny + gy) * nz + gz)"),
        (1, "(base + l)"),
        (0.5, "(g ^ 5)"),
        (2 * shape.few_items, "(uchar)(g + 230)"),
    )
    if scope.chance(0.2 if "restrict" in scope.features else 0.5):
        step = "items" if owner == "g" else str(MAX_ITEMS)
        output = Output(names, type_name, owner, step, cells)
    else:
        output = Output(names, type_name, f"{owner} * {cells}" if cells > 1 else owner, "1", cells)

    def spell(level: Level) -> Node:
        fixed = node("subscript", str(scope.random.randrange(cells)))
        cell = subscript(scope, level, cells) if cells > 1 and scope.chance(0.25) else fixed
        return node(type_name, f"{scope.pick(*names)}[{output.first} + $ * {output.step}]", cell)

    def spell_cell(index: str) -> str:
        return f"{scope.pick(*names)}[{output.first} + ({index}) * {output.step}]"

    scope.rows.append(Row(type_name, cells, "global ", spell_cell, output.step == "1"))
    scope.places += [Place(type_name, Level.ITEM, spell, output=True)] * len(names)
    return output
