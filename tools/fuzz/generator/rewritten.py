"""Accesses that Weft replaces with others, and near misses that it has to leave alone.

They are windows (lib/CPU/Plan/Windows.cpp), collected atomics (lib/CPU/Prepare/Reductions.cpp) and
short vectors that stay in memory's order (lib/CPU/Vectorize/MemoryOrder.cpp).
"""

from . import indices
from .expressions import INPUT_BYTES, condition, integer
from .idioms import IdiomaticStatements
from .scope import Index, Scope, Reduction
from .statements import Rule
from .storage import BUNDLES, OUTPUT_BYTES, subscript
from .syntax import FENCED, OPAQUE, STATEMENT, VECTORS, Level, Node, is_float, node, size_of

ELEMENTS = ["uchar", "char", "ushort", "short", "uint", "uint"]


def define_swap_loop(scope: Scope, type_name: str, update: str) -> str:
    """Returns the name of a helper that replaces `old` by `update`, given a `v`."""
    name = scope.fresh_global("swap")
    scope.definitions[name] = (
        f"static void {name}(global uint *p, {type_name} v) {{\n"
        "uint seen = *(volatile global uint *)p, old;\n"
        f"do old = seen, seen = atomic_cmpxchg(p, old, {update});\n"
        "while (seen != old);\n}\n"
    )
    return name


def choose_reduction(scope: Scope) -> Reduction:
    if scope.chance(0.3):
        return Reduction("uint", (), f"{scope.random.uniform(0.01, 9):.5f}f")
    wide = [] if scope.cuda else ["ulong", "long"]
    operations = scope.pick(*[("add", "sub")] * 3, ("min",), ("max",), ("and",), ("or",), ("xor",))
    return Reduction(scope.pick("uint", "uint", "int", *wide), operations)


class RewrittenStatements(IdiomaticStatements):
    bundle_type = ""

    def simple_rules(self) -> list[Rule]:
        features = self.scope.features
        return super().simple_rules() + [
            (16 * ("windows" in features), self.window),
            (8 * ("windows" in features), self.look_up),
            (22 * ("reductions" in features), self.count),
            (22 * ("components" in features), self.components),
        ]

    def slow_index(self) -> Index:
        """Changes by little from one item to the next, or in some launches by too much."""
        scope = self.scope
        index = self.id(scope.pick("int", "uint", "size_t"), "gx", "gx", "g", "lx")
        if scope.chance(0.2):
            index = indices.combine(indices.constant(index.high), "-", index)
        index = indices.combine(index, "+", indices.constant(scope.pick(0, 0, 1, 7)))
        index = indices.non_negative(index)
        x, high, by = index.text, index.high, scope.pick(2, 3, 4, 5, 16)
        factor = scope.pick("0.3f", "0.75f", "1.5f", "(n * 0.125f)")
        text, high = scope.pick(
            (f"{x} / {by}", high),
            (f"{x} >> {by % 3 + 1}", high),
            (f"{x} * {scope.pick(3, 5, 7)} / {by}", 4 * high),
            (f"{x} * (n % 8) / (m + 4)", 7 * high),
            (f"(int)((float){x} * {factor})", 5 * high),
            (f"min((int){x} / 2, (int)n)", high),
            (f"{x} & ~{by}", high),
        )
        return Index(f"({text})", 0, high, Level.ITEM)

    def window(self) -> Node:
        """Up to either end of a buffer, where a load that is too wide traps."""
        scope, element = self.scope, self.scope.pick(*ELEMENTS)
        count, stride = INPUT_BYTES // size_of(element), scope.pick(1, 1, 1, 2, 3)
        index = f"{self.slow_index().text} * {stride}"
        row = scope.pick("0", "0", "gy * n", "n")
        total = "0u"
        for field in scope.random.sample(range(stride + 1), scope.pick(1, 1, 2)):
            total = f"({total} * 3 + from[{index} + {field}])"
        start = f"global const {element} *from = (global const {element} *)words + {row};\n"
        if scope.chance(0.3):
            total = total.replace("from[", "from[-(long)(").replace("])", ")])")
            start = start.replace(f"+ {row};", f"+ {count - 1};")
        return node(STATEMENT, f"{{\n{start}{self.accumulator()} += {total};\n}}\n")

    def look_up(self) -> Node:
        """A constant table of about the size that registers can hold."""
        scope, element = self.scope, self.scope.pick(*ELEMENTS)
        rows, fields = scope.pick(2, 3, 5, 8, 9, 16, 17, 32, 33, 64, 65), scope.pick(1, 1, 2, 3)
        rows *= scope.pick(1, 4 // size_of(element))
        name, bits = scope.fresh_global("table"), 8 * size_of(element)
        entries = ", ".join(str(scope.random.getrandbits(bits)) for _ in range(rows * fields))
        scope.definitions[name] = f"static constant {element} {name}[] = {{{entries}}};\n"
        chosen = scope.random.sample(range(fields), scope.random.randint(1, fields))
        total = " ^ ".join(f"(uint){name}[k * {fields} + {field}] << {field}" for field in chosen)
        pattern = f"{{\nint k = $;\n{self.accumulator()} += {total};\n}}\n"
        return node(STATEMENT, pattern, subscript(scope, Level.ITEM, rows, indirect=0.7))

    def count(self) -> Node:
        """Cells 4,096 apart take each other's place in the table that collects updates."""
        scope, reduction = self.scope, self.scope.reduction
        assert reduction
        prefix = "atom" if size_of(reduction.type) == 8 else "atomic"
        half = OUTPUT_BYTES // size_of(reduction.type) // 2
        operand = integer(scope, reduction.type, scope.pick(Level.GROUP, Level.ITEM, Level.ITEM), 1)
        if reduction.float_term:
            return self.add_float(reduction.float_term, half, operand)
        if scope.chance(0.12):
            # Each item has a cell in the second half, where order matters.
            call = f"{prefix}_{scope.pick(*reduction.operations, 'xor', 'max')}(&b[{half} + g], $)"
            use = scope.pick("", f"{self.accumulator()} += ")
            return node(STATEMENT, f"{use}{call};\n", operand)
        cells, step = scope.pick((1, 1), (4, 1), (256, 1), (half, 1), (2, half // 2), (8, 512))
        cell = subscript(scope, scope.pick(Level.GROUP, *[Level.ITEM] * 4), cells, indirect=0.6)
        call = f"{prefix}_{scope.pick(*reduction.operations)}(&b[($) * {step}], $)"
        if reduction == Reduction("uint", ("max",)) and scope.chance(0.5):
            call = call.replace("atomic_max", define_swap_loop(scope, "uint", "old > v ? old : v"))
        return node(STATEMENT, f"{call};\n", cell, operand)

    def add_float(self, term: str, half: int, operand: Node) -> Node:
        """Shared cells all get one term, whose sum rounds alike in any order but no other way."""
        scope = self.scope
        add = define_swap_loop(scope, "float", "as_uint(as_float(old) + v)")
        if scope.chance(0.3):
            return node(STATEMENT, f"{add}(&b[{half} + g], ($) % 9999 * 0.37f);\n", operand)
        cells, step = scope.pick((1, 1), (4, 1), (256, 1), (half, 1), (2, half // 2))
        cell = subscript(scope, scope.pick(Level.GROUP, *[Level.ITEM] * 4), cells, indirect=0.6)
        return node(STATEMENT, f"{add}(&b[($) * {step}], {term});\n", cell)

    def component_step(self, type_name: str) -> Node:
        """Changes each component of `v` in one way, which may involve the vector `w`."""
        scope, (element, length) = self.scope, VECTORS[type_name]
        scalar = integer(scope, "uchar", scope.pick(Level.GROUP, Level.ITEM), 0)
        numbers = ", ".join(str(scope.random.randrange(1, 99)) for _ in range(length))
        other = scope.pick(
            *[node(OPAQUE, "w")] * 3,
            node(OPAQUE, f"({type_name})({numbers})"),
            node(OPAQUE, f"({type_name})(({element})$)", scalar),
            node(OPAQUE, f"w.s{'0' * length}"),
            node(OPAQUE, f"v.s{'1234567'[: length - 1]}0"),
        )
        if is_float(element):
            forms = ["v = (v - $) * 0.499f;", "v = v * 0.25f + $ * 0.5f;", "w = -$;"]
        else:
            forms = ["v += $;", "v = v * $ + w;", "v ^= v >> $;", "w -= v ^ $;"]
        form = scope.pick(*forms, *forms, "v = v < w ? v : $;", "swap")
        if form == "swap":
            return node(STATEMENT, f"{{\n{type_name} u = v;\nv = w;\nw = u;\n}}\n")
        return node(STATEMENT, f"{form}\n", other)

    def component_steps(self, type_name: str) -> Node:
        scope, step = self.scope, self.component_step(type_name)
        level = scope.pick(Level.GROUP, Level.GROUP, Level.GROUP, Level.ITEM)
        form = scope.pick("plain", "loop", "loop", "branch", "switch")
        if form == "loop":
            limit = scope.pick("n", indices.below(scope, level, 6))
            second = self.component_step(type_name) if scope.chance(0.5) else Node(STATEMENT, [])
            return node(STATEMENT, f"for (int k = 0; k < {limit}; k++) {{\n$$}}\n", step, second)
        if form == "branch":
            return node(STATEMENT, "if ($) {\n$}\n", condition(scope, level), step)
        if form == "switch":
            cases = "case 0:\ncase 3:\nbreak;\ncase 1:\n$break;\ndefault:;\n$"
            pattern = f"switch ({indices.below(scope, level, 5)}) {{\n{cases}}}\n"
            return node(STATEMENT, pattern, step, self.component_step(type_name))
        return step

    def components(self) -> Node:
        """Loads short vectors in the order of the items, and stores them so."""
        scope = self.scope
        # In `sums`, the bundles of different types would overlap.
        type_name = self.bundle_type = self.bundle_type or scope.pick(*VECTORS)
        element, length = VECTORS[type_name]
        # `in` holds floats, whatever its type is.
        load = f"((global const {type_name} *)in)[g + %s]"
        store = f"((global {type_name} *)(sums + %d))[g] = %s;\n"
        if type_name in ("uint2", "uint3"):
            load = f"vload{length}(g + %s, words)"
            store = f"vstore{length}(%s, g, sums + %d);\n"
        parts: list[Node | str] = [
            f"{{\n{type_name} v = {load % 0}, w = {load % scope.pick(1, 'n', 'items')};\n",
            *(self.component_steps(type_name) for _ in range(scope.pick(1, 1, 2, 3))),
        ]
        for name, start in zip(scope.pick("v", "v", "vw"), scope.random.sample(BUNDLES, 2)):
            parts.append(store.replace("%d", str(start)) % name)
        if not is_float(element) and scope.chance(0.2):
            parts.append(f"{self.accumulator()} += v.s1;\n")
        return Node(FENCED, [*parts, "}\n"])
