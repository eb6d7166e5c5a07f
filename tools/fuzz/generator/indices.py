"""Affine, wrapping and clamped expressions of ids and loop counters, with their intervals."""

from .scope import Index, Scope
from .syntax import Level

TYPES = ["int", "int", "int", "uint", "uint", "size_t", "long"]
NARROW = {"uchar": (0, 255), "char": (-128, 127), "ushort": (0, 65535), "short": (-32768, 32767)}
# Far below what would overflow an int.
LIMIT = 1 << 17


def constant(value: int) -> Index:
    return Index(str(value), value, value, Level.GROUP)


def atom(scope: Scope, level: Level) -> Index:
    """An id, a size, an argument or a counter. The most varying ones are the most likely."""
    usable = [index for index in scope.atoms if index.level <= level]
    return max(scope.pick(*usable), scope.pick(*usable), key=lambda index: index.level)


def combine(left: Index, operator: str, right: Index) -> Index:
    if operator == "+":
        ends = [left.low + right.low, left.high + right.high]
    elif operator == "-":
        ends = [left.low - right.high, left.high - right.low]
    else:
        ends = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    text = f"({left.text} {operator} {right.text})"
    if max(abs(end) for end in ends) >= LIMIT:
        return left
    return Index(text, min(ends), max(ends), max(left.level, right.level))


def non_negative(index: Index) -> Index:
    if index.low >= 0:
        return index
    return Index(f"({index.text} + {-index.low})", 0, index.high - index.low, index.level)


def wrap(scope: Scope, index: Index, type_name: str) -> Index:
    """Passes through a narrow type, often so that neighbouring items lie across its end."""
    narrow = scope.pick("uchar", "uchar", "char", "ushort", "short")
    low, high = NARROW[narrow]
    shift = scope.pick(0, high - scope.random.randrange(40))
    return Index(f"({type_name})({narrow})({index.text} + {shift})", low, high, index.level)


def distort(scope: Scope, index: Index, type_name: str) -> Index:
    """Applies an operator that is not linear."""
    index = non_negative(index)
    x, high, c = index.text, index.high, scope.pick(1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 64)
    text, high = scope.pick(
        (f"({x} / {c})", high // c),
        (f"({x} % {c})", c - 1),
        (f"({x} >> {c % 6})", high >> c % 6),
        (f"({x} & {c})", c),
        (f"({x} & ~{c})", high),
        (f"({x} ^ {c})", high + c),
        (f"({x} | {c})", high + c),
        (f"min(({type_name}){x}, ({type_name}){c})", c),
        (f"max(({type_name}){x}, ({type_name}){c})", max(high, c)),
    )
    return Index(text, 0, high, index.level)


def affine(scope: Scope, level: Level, type_name: str, depth: int) -> Index:
    """An expression of one type. If that is unsigned, the interval holds modulo its range."""
    if depth <= 0:
        leaf = atom(scope, level)
        return Index(f"({type_name}){leaf.text}", leaf.low, leaf.high, leaf.level)
    left = affine(scope, level, type_name, depth - 1)
    form = scope.weighted(
        (3, "offset"), (3, "scale"), (4, "sum"), (2, "pitch"), (1.5, "wrap"), (2, "distort")
    )
    if form == "offset":
        return combine(left, scope.pick("+", "-"), constant(scope.pick(1, 1, 2, 3, 5, 16, 33)))
    if form == "scale":
        return combine(left, "*", constant(scope.pick(2, 2, 3, 4, 5, 8, 17, -1, -2)))
    if form == "sum":
        return combine(left, scope.pick("+", "+", "-"), affine(scope, level, type_name, depth - 2))
    if form == "pitch":
        return combine(left, "*", affine(scope, Level.GROUP, type_name, 0))
    if form == "wrap":
        return wrap(scope, left, type_name)
    other = scope.pick(type_name, *TYPES)
    result = distort(scope, left, type_name)
    return Index(f"({type_name})({other}){result.text}", result.low, result.high, result.level)


def natural(scope: Scope, level: Level) -> Index:
    """An expression that is not negative."""
    return non_negative(affine(scope, level, scope.pick(*TYPES), scope.pick(0, 1, 1, 2, 2, 3)))


def below(scope: Scope, level: Level, limit: int) -> str:
    index = natural(scope, level)
    return index.text if index.high < limit else f"({index.text} % {limit})"


def unbounded(scope: Scope, level: Level, type_name: str) -> str:
    """A linear expression that may wrap in its type anywhere between two items."""
    if level == Level.ITEM and scope.has_ids and scope.chance(0.15):
        return f"({type_name})get_global_id({scope.pick(0, 0, 1)})"
    wide = scope.pick("uint", "uint", "ulong")
    text = affine(scope, level, wide, scope.pick(0, 0, 1, 2)).text
    edge = scope.pick(0, 0, 0, 1 << 7, 1 << 8, 1 << 15, 1 << 31, 1 << 32)
    shift = (edge - scope.random.randrange(24)) % (1 << 32)
    return f"({type_name})({text}{scope.pick('', '', f' + {shift}u', ' - n')})"


def guard(scope: Scope, level: Level) -> str:
    """A comparison of the kind that can become a loop bound."""
    operator = scope.pick("<", "<", "<", "<=", ">", ">=", "==", "!=")
    if scope.chance(0.3):
        type_name = scope.pick("int", "uint", "uint", "uchar", "char", "short", "long", "ulong")
        left = unbounded(scope, level, type_name)
    else:
        type_name = scope.pick(*TYPES)
        left = affine(scope, level, type_name, scope.pick(0, 0, 0, 1, 2)).text
    right = scope.weighted(
        (4, f"({type_name}){scope.pick(0, 0, 1, 2, 3, 5, 8, 15, 16, 17, 31, 40, 100, -1)}"),
        (5, affine(scope, Level.GROUP, "int", scope.pick(0, 0, 1)).text),
        (1, affine(scope, level, "int", 1).text),
    )
    sides = [left, f"({type_name}){right}"]
    return f"({f' {operator} '.join(sides[:: scope.pick(1, 1, 1, -1)])})"


def id_guard(scope: Scope) -> str:
    """An id, plus or minus a little, against a uniform limit, mostly in their own types."""
    ids = [index.text for index in scope.atoms if index.level == Level.ITEM]
    left = scope.pick(*ids) + scope.pick("", "", "", " + 1", " - 1", " + m", " - m", " - n")
    if scope.chance(0.2):
        left = f"({scope.pick('int', 'uint', 'long')})({left})"
    limit = scope.pick(atom(scope, Level.GROUP).text, "n", "m", "n * 4 - 7", "0", "1", "5", "20")
    return f"({left} {scope.pick('<', '<', '<', '<=', '>', '>=', '==')} {limit})"
