"""Expressions without side effects, of any type, that are uniform at a given level."""

from . import indices
from .cuda import PTX_NAMES
from .scope import Place, Scope
from .syntax import CONDITION, INTEGERS, RECORD, RECORD_FIELDS, VECTORS
from .syntax import Level, Node, is_float, node, size_of

# The sizes of the read-only buffers, as in the runner.
INPUT_BYTES = 1 << 21
WORD_COUNT = INPUT_BYTES // 4
CONSTANTS = [0, 1, 1, 2, 3, 5, 7, 16, 31, 127, 128, 255, 65535, 0x7FFFFFFF, 0x80000000, 0x9E3779B9]


def value(scope: Scope, type_name: str, level: Level, depth: int) -> Node:
    if type_name == RECORD:
        return record(scope, level)
    if type_name in VECTORS:
        return vector(scope, type_name, level, depth)
    if is_float(type_name):
        return real(scope, type_name, level, depth)
    return integer(scope, type_name, level, depth)


def pick_readable(scope: Scope, level: Level, type_name: str | None = None) -> Place | None:
    places = [
        place
        for place in scope.places + scope.shared * 3
        if place.level <= level and type_name in (None, place.type)
    ]
    return scope.pick(*places) if places else None


def members(whole: Node) -> list[Node]:
    """The scalars within an lvalue."""
    if whole.kind == RECORD:
        return [node(kind, f"$.{name}", str(whole)) for name, kind in RECORD_FIELDS.items()]
    if whole.kind in VECTORS:
        element, length = VECTORS[whole.kind]
        return [node(element, f"$.s{lane}", str(whole)) for lane in range(length)]
    return [whole]


def bits(scalar: Node) -> Node:
    """A scalar as an integer. fmin and fmax may give either zero, so the sign of one is dropped."""
    if not is_float(scalar.kind):
        return scalar
    result = "uint" if scalar.kind == "float" else "ulong"
    return node(result, f"as_{result}($ + 0)", scalar)


def cast(type_name: str, operand: Node) -> Node:
    if operand.kind == type_name:
        return operand
    return node(type_name, f"({type_name})($)", operand)


def guarded_load(scope: Scope, level: Level) -> Node:
    """A load whose address is wild in the items that skip it."""
    type_name = scope.pick("uint", "uint", "ulong", "uchar", "ushort")
    index = indices.unbounded(scope, level, type_name)
    other = f"sum_bytes(words, {index})" if type_name == "ushort" else "3u"
    return node("uint", f"({index} < {scope.pick('n', 9, 100, 200)} ? words[{index}] : {other})")


def leaf(scope: Scope, level: Level) -> Node:
    form = scope.weighted(
        (9, "place"), (3, "atom"), (2, "constant"), (1, "index"), (1, "guarded"), (0.5, "disguised")
    )
    if form == "place" and (place := pick_readable(scope, level)):
        return bits(scope.pick(*members(place.spell(level))))
    if form == "constant":
        return node("uint", f"{scope.pick(*CONSTANTS)}u")
    if form == "index":
        type_name = scope.pick(*INTEGERS)
        return node(type_name, indices.unbounded(scope, level, type_name))
    if form == "guarded":
        return guarded_load(scope, level)
    if form == "disguised":
        # Uniform, though no analysis can tell.
        return node("uint", f"(n + ((uint){indices.atom(scope, Level.ITEM).text} & zero))")
    return node("uint", f"(uint){indices.atom(scope, level).text}")


def integer(scope: Scope, type_name: str, level: Level, depth: int) -> Node:
    if depth <= 0 or scope.chance(0.15):
        return cast(type_name, leaf(scope, level))
    wide = "ulong" if size_of(type_name) == 8 else "uint"
    # OpenCL C takes the low bits of a shift's count by itself.
    count = f"($ & {63 if wide == 'ulong' else 31})" if scope.cuda else "$"
    kind, pattern = scope.weighted(
        (10, (wide, f"($ {scope.pick('+', '+', '-', '*', '^', '^', '&', '|')} $)")),
        (2, (wide, f"($ * {scope.pick(3, 5, 31)} + $)")),
        (1, (wide, f"($ << {count})")),
        (1, (type_name, f"({type_name})($ >> {count})")),
        (1, (type_name, f"({type_name})($ {scope.pick('/', '%')} (($ & 63) + 1))")),
        (0.5, ("uint", "quotient($, $)")),
        (2, (type_name, f"{scope.pick('min', 'max')}($, $)")),
        (1, ("uint", f"{scope.pick('rotate', 'mul_hi', 'add_sat', 'abs_diff')}($, $)")),
        (0.5, ("uint", f"({scope.pick('popcount', 'clz')}($) + $)")),
        (1.0 * ("calls" in scope.features), ("uint", "scramble($, $)")),
        (2, (type_name, "select")),
        (3.0 * ("floats" in scope.features), ("float", "bits")),
        (2.0 * scope.cuda, ("uint", "assembly")),
    )
    if pattern == "bits":
        return cast(type_name, bits(real(scope, kind, level, depth - 1)))
    operands = [integer(scope, kind, level, depth - 1), integer(scope, kind, level, depth - 2)]
    if pattern == "assembly":
        operands.append(integer(scope, kind, level, 0))
        pattern = f"ptx_{scope.pick(*PTX_NAMES)}($, $, $)"
    if pattern == "select":
        return node(kind, f"({kind})($ ? $ : $)", condition(scope, level, depth - 1), *operands)
    return cast(type_name, node(kind, pattern, *operands))


def fraction(scope: Scope, type_name: str, level: Level) -> Node:
    """A float of magnitude at most 1."""
    return node(type_name, f"(({type_name})$ * 0x1p-7f)", integer(scope, "char", level, 0))


def real(scope: Scope, type_name: str, level: Level, depth: int) -> Node:
    """A float of magnitude at most 2^16, made by operations that IEEE 754 defines exactly."""
    if depth <= 0:
        if scope.chance(0.7) and (place := pick_readable(scope, level, type_name)):
            return place.spell(level)
        return cast(type_name, integer(scope, scope.pick("short", "ushort", "char"), level, 0))
    a, b = real(scope, type_name, level, depth - 1), real(scope, type_name, level, depth - 2)
    form = scope.pick("sum", "sum", "product", "fma", "binary", "unary", "select")
    if form == "sum":
        return node(type_name, f"(($ {scope.pick('+', '-')} $) * 0.499f)", a, b)
    if form in ("product", "fma"):
        pattern = "(($ * $ + $) * 0.5f)" if form == "product" else "(fma($, $, $) * 0.5f)"
        return node(type_name, pattern, a, fraction(scope, type_name, level), b)
    if form == "binary":
        return node(type_name, f"{scope.pick('fmin', 'fmax')}($, $)", a, b)
    if form == "unary":
        return node(type_name, f"({scope.pick('fabs', 'floor', '-')}($))", a)
    return node(type_name, "($ ? $ : $)", condition(scope, level, depth - 1), a, b)


def vector(scope: Scope, type_name: str, level: Level, depth: int) -> Node:
    element, length = VECTORS[type_name]
    if depth <= 0:
        if scope.chance(0.7) and (place := pick_readable(scope, level, type_name)):
            return place.spell(level)
        if element == "uint" and scope.chance(0.5):
            index = indices.below(scope, level, WORD_COUNT // 8)
            return node(type_name, f"vload{length}({index}, words + {scope.pick(0, 1)})")
        lanes = [value(scope, element, level, 0) for _ in range(scope.pick(1, min(length, 4)))]
        pattern = ", ".join(["$"] * len(lanes) + ["9"] * (length - 4) * (len(lanes) > 1))
        return node(type_name, f"(({type_name})({pattern}))", *lanes)
    a, b = vector(scope, type_name, level, depth - 1), vector(scope, type_name, level, depth - 2)
    form = scope.pick("arithmetic", "arithmetic", "swizzle", "blend", "select")
    if form == "swizzle":
        order = "".join(str(scope.random.randrange(length)) for _ in range(length))
        return node(type_name, f"($).s{order}", a)
    if form == "blend":
        return node(type_name, f"($ < ({type_name})(100) ? $ : ({type_name})(5))", a, b)
    if form == "select":
        return node(type_name, "($ ? $ : $)", condition(scope, level, depth - 1), a, b)
    if is_float(element):
        return node(type_name, "(($ - $) * 0.499f)", a, b)
    return node(type_name, f"($ {scope.pick('+', '-', '*', '^', '>>')} $)", a, b)


def record(scope: Scope, level: Level) -> Node:
    if scope.chance(0.6) and (place := pick_readable(scope, level, RECORD)):
        return place.spell(level)
    fields = [integer(scope, kind, level, 0) for kind in RECORD_FIELDS.values()]
    return node(RECORD, "((record){$, $, {$, $}, $})", *fields)


def condition(scope: Scope, level: Level, depth: int = 1) -> Node:
    form = scope.weighted(
        (5, "guard"),
        (3, "bits"),
        (2, "compare"),
        (2 * (depth > 0), "logic"),
        (1 * ("floats" in scope.features), "real"),
    )
    if form == "guard":
        return node(CONDITION, indices.guard(scope, level))
    if form == "bits":
        test = scope.pick("& 1", "& 2", "& 6", "% 3", "% 8 == 0", "% 64 == 5")
        return node(CONDITION, f"(($ {test}) != 0)", integer(scope, "uint", level, depth))
    if form == "logic":
        sides = [condition(scope, level, depth - 1) for _ in range(2)]
        return node(CONDITION, f"($ {scope.pick('&&', '&&', '||', '&', '!=')} $)", *sides)
    type_name = "float" if form == "real" else scope.pick(*INTEGERS)
    sides = [value(scope, type_name, level, depth - side) for side in range(2)]
    return node(CONDITION, f"($ {scope.pick('<', '>', '<=', '>=')} $)", *sides)
