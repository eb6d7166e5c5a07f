"""Functions of the kernel's own, and their calls: `restrict` ones, and ones that stay calls."""

from dataclasses import dataclass

from . import indices, storage
from .cooperation import CooperativeStatements
from .expressions import WORD_COUNT, bits, cast, condition, integer, members, value
from .launches import MAX_M, MAX_N, MIN_M
from .scope import Index, Jump, Place, Row, Scope
from .statements import Rule, Statements
from .storage import any_type, fixed_place
from .syntax import FENCED, INTEGERS, OPAQUE, STATEMENT, Function, Level, Node, is_float, node

NOINLINE = "__attribute__((noinline)) "
INHERITED = {"loops", "switches", "gotos", "calls", "floats", "vectors", "records"}
# Every helper ends its parameters with these, which are what expressions need.
CONTEXT = "int x, global const uint *words, uint n, int m, uint zero"
MAX_X = 255
# As in prelude.h.
SHEET_CELLS = 4200


def helper_scope(caller: Scope) -> Scope:
    features = caller.features & INHERITED
    scope = Scope(caller.random, features, caller.cuda, has_ids=False, control=Level.ITEM)
    scope.atoms = [Index("n", 0, MAX_N, Level.GROUP), Index("m", MIN_M, MAX_M, Level.GROUP)]
    scope.atoms += [Index("x", 0, MAX_X, Level.ITEM)] * 2
    storage.declare_input(scope, "words", "uint", WORD_COUNT)
    return scope


def context(scope: Scope, level: Level = Level.ITEM) -> str:
    return f"{indices.below(scope, level, MAX_X + 1)}, words, n, m, zero"


def combined(scope: Scope, type_name: str, target: str, source: str) -> Node:
    """An assignment whose result depends on the source."""
    if is_float(type_name):
        return node(STATEMENT, f"{target} = ({target} - {source}) * 0.499f + 0;\n")
    if type_name.startswith("u") or type_name in INTEGERS:
        operator = scope.pick("=", "+=" if type_name.startswith("u") else "^=", "^=")
        return node(STATEMENT, f"{target} {operator} {source};\n")
    return node(STATEMENT, f"{target} = {source};\n")


def absorb(scope: Scope, target: Place, source: Place) -> Node:
    """Makes a part of one place depend on a part of another."""
    part, other = (scope.pick(*members(place.spell(Level.ITEM))) for place in (target, source))
    if is_float(part.kind):
        return node(STATEMENT, f"{part} = ({part} + (short)$) * 0.499f;\n", bits(other))
    return node(STATEMENT, f"{part} ^= $;\n", bits(other))


def declare_sheet(scope: Scope) -> Place:
    """Only four cells of the large variable are set, which are far apart."""
    cell = f"(x * 5 + $ * 997) % {SHEET_CELLS}"
    pattern = f"sheet large;\nfor (int k = 0; k < 4; k++) large.cells[{cell}] = $ + k;"
    scope.declarations["large"] = node(FENCED, pattern, "k", integer(scope, "uint", Level.ITEM, 0))

    def at() -> Node:
        return node(OPAQUE, cell, indices.below(scope, Level.ITEM, 4))

    scope.places += [Place("uint", Level.ITEM, lambda _: node("uint", "large.cells[$]", at()))] * 2
    if scope.chance(0.6):
        return scope.places[-1]
    return fixed_place("uint", f"read_copy(large, {at()}, x)", Level.ITEM)


@dataclass(frozen=True)
class Restricted:
    """A helper that accesses `span` elements at each of two pointers, which must not overlap."""

    name: str
    span: int


class CallStatements(CooperativeStatements):
    def simple_rules(self) -> list[Rule]:
        features, control = self.scope.features, self.scope.control
        together = control == Level.GROUP and "barriers" in features
        on_tile = together and bool(self.tile_type) and not self.in_phase
        return super().simple_rules() + [
            (12 * ("restrict" in features), self.restricted_calls),
            (8 * ("restrict" in features), self.restricted_loop),
            (12 * ("restrict" in features and on_tile), self.restricted_tile),
            (14 * ("helpers" in features), self.call),
            (2 * ("helpers" in features), self.pass_bits),
        ]

    def define_restricted(self, type_name: str, space: str, span: int, writes: bool) -> Restricted:
        """If it `writes`, it does so through both pointers."""
        scope, name = helper_scope(self.scope), self.scope.fresh_global("update")
        body: list[Node | str] = []
        for cell in range(span):
            to, source = f"to[{cell}]", f"from[{scope.random.randrange(span)}]"
            body.append(combined(scope, type_name, to, source))
            scope.places.append(fixed_place(type_name, to, Level.ITEM, output=True))
            other = fixed_place(type_name, source, Level.ITEM)
            scope.places.append(Place(type_name, Level.ITEM, other.spell, writes, output=True))
        scope.budget = scope.pick(0, 0, 0, 0, 1, 2)
        statements = Statements(scope, [], [])
        while scope.budget > 0:
            body.insert(scope.pick(0, len(body)), statements.statement())

        element = scope.pick(space, space, "") + "%s" + type_name
        header = (
            f"static {NOINLINE * scope.chance(0.1)}void {name}({element % ''} *restrict to, "
            f"{element % ('' if writes else 'const ')} *restrict from, {CONTEXT})"
        )
        self.scope.definitions[name] = Function(header, scope.declarations, Node(STATEMENT, body))
        return Restricted(name, span)

    def restricted_on_row(self) -> tuple[Row, Restricted]:
        scope = self.scope
        row = scope.pick(*scope.rows)
        span = scope.pick(1, 1, 2) if row.contiguous and row.cells >= 4 else 1
        return row, self.define_restricted(row.type, row.space, span, scope.chance(0.3))

    def update(self, helper: Restricted, to: str, source: str) -> str:
        return f"{helper.name}(&{to}, &{source}, {context(self.scope)});\n"

    def maybe_barrier(self) -> str:
        together = self.scope.control == Level.GROUP and "barriers" in self.scope.features
        return self.barrier() * (together and self.scope.chance(0.3))

    def plain_access(self, row: Row, cell: int) -> Node:
        scope = self.scope
        one, other = row.spell(str(cell)), row.spell(str(scope.random.randrange(row.cells)))
        if scope.chance(0.5):
            return combined(scope, row.type, other, one)
        if scope.chance(0.4):
            return self.assignment(fixed_place(row.type, one, Level.ITEM, output=True), 0)
        seen = cast("uint", bits(scope.pick(*members(node(row.type, one)))))
        return node(STATEMENT, f"{self.accumulator()} += $;\n", seen)

    def restricted_calls(self) -> Node:
        """What one call may take to be apart, the next call or a plain access makes meet."""
        scope, (row, helper) = self.scope, self.restricted_on_row()
        starts = range(0, min(row.cells, 4) - helper.span + 1, helper.span)
        to, source = scope.random.sample(starts, 2)
        parts: list[Node | str] = []
        for _ in range(scope.pick(1, 2, 2, 3)):
            # Only what no analysis can tell apart depends on the promise.
            hidden = scope.pick(to, to, to, source, source, None)
            cells = (row.spell(str(i) + " + zero" * (i == hidden)) for i in (to, source))
            parts += [node(STATEMENT, self.update(helper, *cells)), self.maybe_barrier()]
            for _ in range(scope.pick(0, 0, 1, 2)):
                parts.append(self.plain_access(row, scope.pick(to, to, source)))
            to, source = scope.pick(source, source, *(i for i in starts if i != to)), to
        return Node(STATEMENT, parts)

    def restricted_loop(self) -> Node:
        """Each round reads what the last one wrote, or writes what it read."""
        scope, (row, helper) = self.scope, self.restricted_on_row()
        span, count = helper.span, min(row.cells, 16) // helper.span
        varying = f"{count} - {indices.below(scope, scope.any_level(), 2)}"
        end = scope.pick(str(count), f"{count} + (int)zero", varying, *[f"n % {count + 1}"] * 3)
        header = scope.pick(f"t = 1; t < {end}; t++", f"t = {end} - 1; t > 0; t--")
        cells = [row.spell(f"t * {span}"), row.spell(f"(t - 1) * {span}")]
        if header.endswith("--") == scope.chance(0.8):
            cells.reverse()
        pragma = scope.pick("", "", "", "#pragma unroll\n", "#pragma unroll 2\n")
        body = self.update(helper, *cells) + self.maybe_barrier() * (end != varying)
        access = self.plain_access(row, 0) if scope.chance(0.2) else Node(STATEMENT, [])
        return node(STATEMENT, f"{pragma}for (int {header}) {{\n{body}$}}\n", access)

    def restricted_tile(self) -> Node:
        """Other items write, beyond a barrier, what a `restrict` pointer has read."""
        scope, barrier, element = self.scope, self.barrier(), self.tile_type
        form, other = scope.pick("tree", "around", "within"), self.slot_index(Level.ITEM)
        if form == "within":
            name = scope.fresh_global("rotate")
            header = f"static void {name}({element} *restrict slots, int own, int other)"
            step = f"{barrier}kept = slots[other];\n{barrier}slots[own] = kept;\n"
            body = node(STATEMENT, f"{element} kept;\n{step * 2}")
            scope.definitions[name] = Function(header, {}, body)
            return node(STATEMENT, f"{name}(tile, l, {other});\n")
        helper = self.define_restricted(element, "", 1, writes=False)
        if form == "tree":
            step = f"if (l < d) {self.update(helper, 'tile[l]', 'tile[l + d]')}{barrier}"
            return node(STATEMENT, f"{barrier}for (int d = mates / 2; d; d /= 2) {{\n{step}}}\n")
        step = (
            f"{barrier}{self.update(helper, 'kept', f'tile[{other}]')}"
            f"{barrier}{self.update(helper, 'tile[l]', 'kept')}"
        )
        return node(STATEMENT, f"{{\n{element} kept = tile[l];\n{step * scope.pick(1, 2)}}}\n")

    def define_callee(self, result: str, parameters: list[str], callees: list[str]) -> str:
        """A function that is not inlined. It may call those of the same type, and itself."""
        scope, name = helper_scope(self.scope), self.scope.fresh_global("function")
        names = [f"p{number}" for number in range(len(parameters))]
        own = [fixed_place(*each, Level.ITEM) for each in zip(parameters, names)]
        scope.places += own * 2
        if scope.chance(0.7):
            own.append(storage.declare_array(scope, Level.ITEM))
        kept = storage.declare_variable(scope, result, Level.ITEM)
        answer = str(kept.spell(Level.ITEM))
        scope.jumps = [Jump(f"return {answer}", Level.ITEM)]

        statements = Statements(scope, [], [])
        body: list[Node | str] = [statements.assignment(own[-1])]
        if scope.chance(0.15):
            own.append(declare_sheet(scope))
        scope.budget = scope.pick(0, 1, 2, 3)
        while scope.budget > 0:
            body.append(statements.statement())
        # OpenCL C has no recursion.
        if callee := scope.pick("", *callees, *[name] * scope.cuda):
            call = f"{callee}({', '.join(names)}, x / 8, words, n, m, zero)"
            body.append(node(STATEMENT, f"if (x) {answer} = {call};\n"))
        body += [absorb(scope, kept, place) for place in own]

        declared = "".join(f"{type_name} {each}, " for type_name, each in zip(parameters, names))
        header = f"static {NOINLINE}{result} {name}({declared}{CONTEXT})"
        whole = Node(STATEMENT, [*body, f"return {answer};\n"])
        self.scope.definitions[name] = Function(header, scope.declarations, whole)
        return name

    def call(self) -> Node:
        """Passes and returns scalars, vectors and structs by value."""
        scope = self.scope
        place = scope.pick(*self.writable())
        parameters = [any_type(scope) for _ in range(scope.pick(1, 2, 3))]
        callee = self.define_callee(place.type, parameters, [])
        at = scope.pick(place.level, place.level, Level.GROUP)
        holes = [value(scope, type_name, at, 1) for type_name in parameters]
        if scope.chance(0.35):
            first, callee = callee, self.define_callee(place.type, parameters, [callee])
            if scope.cuda:
                callee, holes = f"($ ? {first} : {callee})", [condition(scope, at), *holes]
        pattern = f"{callee}({'$, ' * len(parameters)}{context(scope, at)})"
        return self.store(place, place.spell(place.level), node(place.type, pattern, *holes))

    def pass_bits(self) -> Node:
        """Floats of any bits through a call, signalling NaNs among them."""
        scope = self.scope
        words = [integer(scope, "uint", Level.ITEM, 0) for _ in range(3)]
        pattern = (
            "{\npoint q = {as_float($ | 0x7f800001u), as_float($ | 0xff800000u), as_float($)};\n"
            "q = turn(q);\n$ += as_uint(q.x) + as_uint(q.y) * 3 + as_uint(q.z) * 5;\n}\n"
        )
        return node(FENCED, pattern, *words, self.accumulator())
