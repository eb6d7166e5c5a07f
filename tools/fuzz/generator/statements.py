"""Assignments and control flow."""

from collections.abc import Callable

from . import indices
from .expressions import condition, integer, members, value
from .scope import Index, Jump, Place, Scope
from .storage import Input, Output, fixed_place
from .syntax import CONDITION, FENCED, INTEGERS, STATEMENT, VECTORS, Level, Node, is_float, node

MAX_DEPTH = 4
Rule = tuple[float, Callable[[], Node]]


class Statements:
    """The statements of an item that never meets another."""

    def __init__(self, scope: Scope, inputs: list[Input], outputs: list[Output]) -> None:
        self.scope = scope
        self.inputs = inputs
        self.outputs = outputs

    def simple_rules(self) -> list[Rule]:
        scope = self.scope
        can_jump = any(jump.level >= scope.control for jump in scope.jumps)
        return [
            (10, self.assignment),
            (4 * can_jump, self.jump),
            (3 * ("pointers" in scope.features), self.pointer_use),
        ]

    def compound_rules(self) -> list[Rule]:
        features = self.scope.features
        return [
            (5, self.branch),
            (1, self.guarded),
            (6 * ("loops" in features), self.loop),
            (2 * ("loops" in features and bool(self.outputs)), self.sweep),
            (4 * ("switches" in features), self.switch),
            (3 * ("gotos" in features), self.forward_goto),
            (3 * ("gotos" in features), self.irreducible_loop),
        ]

    def statement(self) -> Node:
        scope = self.scope
        scope.budget -= 1
        rules = self.simple_rules()
        if scope.budget > 0 and scope.depth < MAX_DEPTH:
            rules += self.compound_rules()
        return scope.weighted(*rules)()

    def block(self, level: Level, *jumps: Jump) -> Node:
        scope = self.scope
        with scope.setting(control=level, depth=scope.depth + 1, jumps=[*scope.jumps, *jumps]):
            body = [self.statement()]
            while scope.budget > 0 and scope.chance(0.55):
                body.append(self.statement())
        return Node(STATEMENT, [*body])

    def breakable_block(self, level: Level, *keywords: str) -> Node:
        """The body of a loop or a switch, which hides the enclosing ones' keywords."""
        visible = [jump for jump in self.scope.jumps if jump.statement not in keywords]
        with self.scope.setting(jumps=visible):
            return self.block(level, *(Jump(keyword, level) for keyword in keywords))

    def writable(self) -> list[Place]:
        scope = self.scope
        places = scope.places + scope.shared * 2
        return [place for place in places if place.writable and place.level >= scope.control]

    def assignment(self, place: Place | None = None, depth: int = 3) -> Node:
        scope = self.scope
        place = place or scope.pick(*self.writable())
        target = place.spell(place.level)
        if target.kind in VECTORS and scope.chance(0.15) and VECTORS[target.kind][1] == 4:
            half = VECTORS[target.kind][0] + "2"
            target = node(half, f"$.{scope.pick('lo', 'odd', 's30')}", str(target))
        elif scope.chance(0.3):
            target = scope.pick(*members(target))
        source = value(scope, target.kind, place.level, min(depth, scope.pick(0, 1, 1, 2, 2, 3)))
        return self.store(place, target, source)

    def store(self, place: Place, target: Node, source: Node) -> Node:
        """Assigns to, or updates, all or part of a place."""
        scope = self.scope
        if is_float(target.kind):
            pattern = "$ = $ + 0;\n" if place.output else "$ = $;\n"
        elif target.kind.startswith("u"):
            pattern = f"$ {scope.pick('=', '=', '+=', '+=', '^=', '-=')} $;\n"
        else:
            pattern = f"$ {scope.pick('=', '^=') if target.kind in INTEGERS else '='} $;\n"
        return node(STATEMENT, pattern, Node("lvalue", target.parts), source)

    def pointer_use(self) -> Node:
        """Aims `p`, a generic pointer, at storage of the item's own, or writes through it."""
        scope = self.scope
        targets = [p for p in scope.places if (p.type, p.level) == ("uint", Level.ITEM)]
        if scope.chance(0.5):
            target = scope.pick(*(place for place in targets if place.writable))
            return node(STATEMENT, f"p = &{target.spell(Level.ITEM)};\n")
        return node(STATEMENT, "bump(p, $);\n", integer(scope, "uint", Level.ITEM, 1))

    def jump(self) -> Node:
        scope = self.scope
        jump = scope.pick(*(jump for jump in scope.jumps if jump.level >= scope.control))
        test = condition(scope, scope.pick(jump.level, jump.level, Level.GROUP))
        with scope.setting(control=jump.level):
            first = self.assignment() if scope.chance(0.4) else Node(STATEMENT, [])
        return node(STATEMENT, f"if ($) {{\n${jump.statement};\n}}\n", test, first)

    def test_level(self, control: Level) -> Level:
        """Uniform branches within divergent code matter as much as divergent ones."""
        return Level.GROUP if self.scope.control == control and self.scope.chance(0.3) else control

    def branch(self) -> Node:
        level = self.scope.any_level()
        test, taken = condition(self.scope, self.test_level(level)), self.block(level)
        if self.scope.chance(0.6):
            return node(STATEMENT, "if ($) {\n$}\n", test, taken)
        return node(STATEMENT, "if ($) {\n$} else {\n$}\n", test, taken, self.block(level))

    def guarded(self) -> Node:
        """Most of a region under a test of the ids, as in `if (i < n)`."""
        scope = self.scope
        tests = [node(CONDITION, indices.id_guard(scope)) for _ in range(scope.pick(1, 1, 2, 3))]
        pattern = scope.pick(" && ", " && ", " && ", " || ").join("$" * len(tests))
        return node(STATEMENT, f"if ({pattern}) {{\n$}}\n", *tests, self.block(Level.ITEM))

    def counter(self, level: Level, high: int) -> str:
        """A variable that only one loop changes. It stays visible after the loop."""
        scope = self.scope
        name = scope.fresh("i")
        scope.declarations[name] = f"{scope.pick('int', 'int', 'uint', 'size_t')} {name} = 0;"
        scope.atoms += [Index(name, 0, high, level)] * 4
        return name

    def loop(self) -> Node:
        scope = self.scope
        level = scope.any_level()
        at, most = scope.pick(level, level, Level.GROUP), scope.pick(2, 3, 4, 6)
        limit = scope.pick(f"{indices.below(scope, at, most + 1)}", str(most), f"n % {most + 1}")
        start, test = indices.below(scope, at, 8), condition(scope, at)
        i = self.counter(level, 64)
        body = self.breakable_block(level, "break", "continue")
        form = scope.weighted((5, "up"), (1, "down"), (2, "from"), (2, "while"), (2, "do"))
        if form == "while":
            return node(STATEMENT, f"{i} = 0;\nwhile ({i}++ < {most} && $) {{\n$}}\n", test, body)
        if form == "do":
            pattern = f"{i} = 0;\ndo {{\n$}} while (++{i} < {most} && $);\n"
            return node(STATEMENT, pattern, body, condition(scope, at))
        header = {
            "up": f"{i} = 0; {i} < {limit}; {i}++",
            "down": f"{i} = {limit}; {i} > 0; {i}--",
            "from": f"{i} = {start}; {i} < n; {i} += {scope.pick(7, 8, 'm + 11')}",
        }[form]
        return node(STATEMENT, f"for ({header}) {{\n$}}\n", body)

    def sweep(self) -> Node:
        """A grid-stride or chunk loop over the cells that the item owns."""
        scope = self.scope
        output = scope.pick(*self.outputs)
        end = f"{output.first} + {output.cells} * {output.step}"
        if output.step == "items":
            end = f"{output.cells} * items - min((uint)items, n)"
        elif scope.chance(0.5):
            end = f"min((uint)({end}), n * 20)"
        i = self.counter(Level.ITEM, 1 << 15)
        cell = fixed_place(output.type, f"{scope.pick(*output.names)}[{i}]", Level.ITEM, True)
        with scope.setting(places=[*scope.places, cell], control=Level.ITEM):
            body = [self.assignment(cell), self.breakable_block(Level.ITEM, "break", "continue")]
        header = f"{i} = {output.first}; {i} < {end}; {i} += {output.step}"
        return node(FENCED, f"for ({header}) {{\n$$}}\n", *body)

    def switch(self) -> Node:
        scope = self.scope
        level = scope.any_level()
        parts: list[Node | str] = ["switch (", integer(scope, "uint", level, 1), " % 6) {\n"]
        labels = [f"case {number}" for number in range(5)] + ["default"]
        for label in scope.random.sample(labels, scope.pick(2, 3, 3, 4)):
            ending = scope.pick("break;\n", "break;\n", "")
            parts += [f"{label}:;\n", self.breakable_block(level, "break"), ending]
        return Node(STATEMENT, [*parts, "}\n"])

    def forward_goto(self) -> Node:
        level, label = self.scope.any_level(), self.scope.fresh("past")
        body = self.block(level, *[Jump(f"goto {label}", level)] * 3)
        return node(STATEMENT, f"${label}:;\n", body)

    def irreducible_loop(self) -> Node:
        scope = self.scope
        level, top, middle = scope.any_level(), scope.fresh("top"), scope.fresh("middle")
        entry = condition(scope, self.test_level(level))
        i = self.counter(level, 4)
        first, second = self.block(level, Jump(f"goto {middle}", level)), self.block(level)
        pattern = (
            f"{i} = 0;\nif ($) goto {middle};\n{top}:;\n${middle}:;\n$"
            f"if (++{i} < 4 && $) goto {top};\n"
        )
        return node(STATEMENT, pattern, entry, first, second, condition(scope, level))
