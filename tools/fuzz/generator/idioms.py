"""Shapes that real kernels have and random ones rarely would. Weft has fast paths for them."""

from . import indices
from .expressions import bits, cast, integer, members, value
from .scope import Index
from .statements import Rule, Statements
from .storage import Input, fixed_place
from .syntax import INTEGERS, STATEMENT, Level, Node, node


class IdiomaticStatements(Statements):
    def simple_rules(self) -> list[Rule]:
        weight = 4 * ("idioms" in self.scope.features)
        rules = [self.stencil, self.inner_product, self.fill_cells, self.iterate, self.walk]
        rules += [self.recurrence, self.wide_product, self.flat_group, self.block_of_sums]
        rules += [self.neighbours, self.fill_record, self.plain_loop]
        rules += [self.flat_index, self.flat_index, self.shared_range, self.search]
        aliased = (6 * ("aliases" in self.scope.features), self.fill_cells)
        dispatch = (0.6 * ("switches" in self.scope.features), self.dispatch)
        return [*super().simple_rules(), aliased, dispatch, *((weight, rule) for rule in rules)]

    def accumulator(self) -> str:
        places = [p for p in self.writable() if p.type == "uint" and p.level == Level.ITEM]
        return str(self.scope.pick(*places).spell(Level.ITEM))

    def read(self, source: Input, index: Index) -> Node:
        index = indices.non_negative(index)
        text = index.text if index.high < source.count else f"{index.text} % {source.count}"
        element = node(source.type, f"{source.name}[{text}]")
        return cast("uint", bits(self.scope.pick(*members(element))))

    def id(self, type_name: str, *names: str) -> Index:
        name = self.scope.pick(*names)
        known = [index for index in self.scope.atoms if index.text == name]
        found = known[0] if known else indices.atom(self.scope, Level.ITEM)
        return Index(f"({type_name}){found.text}", found.low, found.high, found.level)

    def stencil(self) -> Node:
        """Loads near one another: the fields of an element, or its neighbours in a grid."""
        scope = self.scope
        source, type_name = scope.pick(*self.inputs), scope.pick(*indices.TYPES)
        x, y = self.id(type_name, "gx", "gx", "g", "lx"), self.id(type_name, "gy", "gy", "ly")
        stride, clamped = indices.constant(scope.pick(1, 1, 1, 2, 3, 4, 6, 20)), scope.chance(0.3)
        pitch = scope.pick(indices.constant(0), indices.constant(64), self.id(type_name, "nx", "n"))
        total = node("uint", "0u")
        for _ in range(scope.pick(2, 3, 4, 6)):
            column = indices.combine(x, "*", stride)
            column = indices.combine(column, "+", indices.constant(scope.random.randrange(4)))
            if clamped:
                text = f"({type_name})min(max((int){column.text} - 2, 0), (int)n)"
                column = Index(text, 0, column.high, column.level)
            row = indices.combine(y, "+", indices.constant(scope.pick(0, 0, 1, 2)))
            index = indices.combine(indices.combine(row, "*", pitch), "+", column)
            total = node("uint", "($ * 3 + $)", total, self.read(source, index))
        return node(STATEMENT, f"{self.accumulator()} += $;\n", total)

    def inner_product(self) -> Node:
        """A loop whose loads the items of a row, or of a column, share."""
        scope = self.scope
        type_name, target = scope.pick(*indices.TYPES), self.accumulator()
        name = self.counter(scope.control, 64)
        k, factors = Index(f"({type_name}){name}", 0, 64, scope.control), []
        for axis in ("gy", "gx"):
            ids = [self.id(type_name, axis, axis, axis, "g", "wx"), k]
            major, minor = ids if scope.chance(0.8) == (axis == "gy") else ids[::-1]
            row = indices.combine(major, "*", self.id(type_name, "n", "nx"))
            factors.append(self.read(scope.pick(*self.inputs), indices.combine(row, "+", minor)))
        header = f"{name} = 0; {name} < {scope.pick('n', 'n', '4', '19')}; {name}++"
        return node(STATEMENT, f"for ({header}) {target} += $ * $;\n", *factors)

    def fill_cells(self) -> Node:
        """Writes several of the item's cells in a row, in any order."""
        scope = self.scope
        output = scope.pick(*self.outputs)
        stores: list[Node | str] = []
        for _ in range(output.cells + 1):
            cell = f"{output.first} + {scope.random.randrange(output.cells)} * {output.step}"
            lvalue = f"{scope.pick(*output.names)}[{cell}]"
            stores.append(self.assignment(fixed_place(output.type, lvalue, Level.ITEM, True), 1))
            if len(output.names) > 1:
                again = fixed_place(output.type, f"{scope.pick(*output.names)}[{cell}]", Level.ITEM)
                seen = bits(members(again.spell(Level.ITEM))[0])
                stores.append(node(STATEMENT, f"{self.accumulator()} += $;\n", cast("uint", seen)))
        return Node(STATEMENT, stores)

    def fill_record(self) -> Node:
        """Writes all of the item's cells, which are transposed and prefetched if they are many."""
        scope = self.scope
        output = max(self.outputs, key=lambda each: each.cells)
        stores: list[Node | str] = []
        for index in scope.random.sample(range(output.cells), output.cells):
            lvalue = f"{output.names[0]}[{output.first} + {index} * {output.step}]"
            cell = fixed_place(output.type, lvalue, Level.ITEM, True)
            stored = value(scope, output.type, Level.ITEM, 0)
            stores.append(self.store(cell, cell.spell(Level.ITEM), stored))
        return Node(STATEMENT, stores)

    def iterate(self) -> Node:
        """A long chain of dependent steps, which items may leave at different times."""
        scope = self.scope
        state, i = scope.fresh("x"), self.counter(Level.ITEM, 64)
        type_name = scope.pick(*(name for name in INTEGERS if name.startswith("u")))
        test = scope.pick("", f" && {state} % 16 != 3")
        pattern = (
            f"{{\n{type_name} {state} = $;\nfor ({i} = 0; {i} < n{test}; {i}++)\n"
            f"{state} = ({state} ^ {state} >> 3) * 77u + $;\n"
            f"{self.accumulator()} ^= {state};\n}}\n"
        )
        first = value(scope, type_name, Level.ITEM, 0)
        return node(STATEMENT, pattern, first, integer(scope, "uint", Level.GROUP, 0))

    def dispatch(self) -> Node:
        """A switch of many cases, with gaps, shared targets and falls from one into the next."""
        scope, state = self.scope, self.scope.fresh("x")
        count, step = scope.pick(65, 70, 90, 130), scope.pick(1, 1, 3, 1000)
        span, low = count + scope.pick(0, 20), scope.pick(0, -40, -200)
        labels = [f"case {(low + i) * step}" for i in scope.random.sample(range(span), count)]
        if scope.chance(0.7):
            labels.insert(scope.random.randrange(count), "default")
        cases = ""
        for number, label in enumerate(labels):
            change = f"{state} {scope.pick('+=', '^=', '*=')} {2 * number + 3};\n"
            cases += f"{label}:;\n" + scope.pick("", change, *[f"{change}break;\n"] * 2)
        pattern = (
            f"{{\nuint {state} = $;\nswitch (((int)($ % {span + 2}) + {low - 1}) * {step}) {{\n"
            f"{cases}}}\n{self.accumulator()} += {state};\n}}\n"
        )
        first, key = (integer(scope, "uint", level, 1) for level in (Level.ITEM, scope.any_level()))
        return node(STATEMENT, pattern, first, key)

    def walk(self) -> Node:
        """Pointers that step, and are compared and subtracted."""
        scope = self.scope
        row, at = scope.fresh("row"), scope.fresh("at")
        start, limit = (indices.below(scope, Level.ITEM, 40) for _ in range(2))
        step, first = scope.pick("1", "3", "m + 7", "nx"), indices.natural(scope, scope.any_level())
        pattern = (
            f"{{\nglobal const uint *{row} = words + {first.text};\n"
            f"global const uint *{at} = {row} + {start};\n"
            f"{scope.pick('while', 'if')} ({at} < {row} + {limit}) {{\n"
            f"$ += *{at};\n{at} += {step};\n}}\n$ ^= {at} - {row};\n}}\n"
        )
        return node(STATEMENT, pattern, self.accumulator(), self.accumulator())

    def recurrence(self) -> Node:
        """Each iteration loads what the last one stored, or nearly does."""
        scope = self.scope
        row, i = scope.fresh("row"), self.counter(Level.ITEM, 64)
        header, sign = scope.pick(
            (f"{i} = 2; {i} < n + 2; {i}++", "-"), (f"{i} = n + 1; {i} >= 2; {i}--", "+")
        )
        step = f"{row}[{i}] = {row}[{i} {sign} {scope.pick(1, 1, 1, 2)}] * 5 + words[g + {i}];\n"
        step = scope.pick(
            step, step, f"if ({i} != 5) {step}", f"{step}{row}[words[{i}] % 44] ^= {i};\n"
        )
        pattern = (
            f"{{\nuint {row}[44];\nfor ({i} = 0; {i} < 44; {i}++) {row}[{i}] = words[{i}] + g;\n"
            f"for ({header}) {{\n{step}}}\n{self.accumulator()} += {row}[n] ^ {row}[2];\n}}\n"
        )
        return node(STATEMENT, pattern)

    def wide_product(self) -> Node:
        """Both halves of a product of 128 bits."""
        scope, product = self.scope, self.scope.fresh("x")
        factors = [
            node("ulong", "($ * 0x9E3779B97F4A7C15ul)", integer(scope, "ulong", level, 1))
            for level in (Level.ITEM, scope.any_level())
        ]
        wide, first = "unsigned _BitInt(128)", scope.pick("ulong", "long")
        second = scope.pick(first, first, "long", "uint")
        pattern = (
            f"{{\n{wide} {product} = ({wide})({first})$ * ({second})$;\n"
            f"{self.accumulator()} += ({product} >> 96) ^ ({product} >> 61) ^ {product};\n}}\n"
        )
        return node(STATEMENT, pattern, *factors)

    def flat_group(self) -> Node:
        """A local id that stands for a row and a column."""
        scope = self.scope
        flat = indices.non_negative(self.id(scope.pick("int", "uint", "size_t"), "lx"))
        columns = scope.pick(4, 4, 8, 8, 16, 6, 10, 12)
        row = Index(f"({flat.text} / {columns})", 0, flat.high, flat.level)
        column = Index(f"({flat.text} % {columns})", 0, columns, flat.level)
        scaled = indices.combine(column, "*", indices.constant(scope.pick(1, 1, 4)))
        reads = [self.read(scope.pick(*self.inputs), index) for index in (row, scaled)]
        return node(STATEMENT, f"{self.accumulator()} += $ * 3 + $;\n", *reads)

    def flat_index(self) -> Node:
        """An id that is taken apart, which may be negative or wrap, by any divisor."""
        scope, flat = self.scope, self.scope.fresh("x")
        type_name = scope.pick("int", "int", "uint", "long", "ulong")
        offsets = ["", "", "", " + n", " - 45", " + m * 7"]
        if type_name.startswith("u"):
            offsets += [" - n * 9", f" + (~({type_name})0 / 2 - 50)"]
        index = f"({type_name}){scope.pick('gx', 'gx', 'g', 'lx')}{scope.pick(*offsets)}"
        width = scope.pick(*map(str, (3, 5, 7, 9, 12, 17, 30, 100, -6)), "n", "m", "(n + m)")
        divisor = f"({type_name})({width} == 0 ? 1 : {width})"
        plane = f"({divisor} * {scope.pick(2, 3, 5)})"
        forms = [f"{flat} / {divisor}", f"{flat} % {divisor}", f"{flat} / {divisor} % 3"]
        forms += [f"{flat} / {plane}", f"{flat} % {plane}", f"{flat} % {plane} / {divisor}"]
        forms += [f"{flat} % {plane} % {divisor}", f"(uint){flat} % 10u"]
        total = "0u"
        for form in scope.random.sample(forms, scope.pick(1, 2, 3, 4)):
            total = f"{total} * 3 + " + scope.pick(f"(uint)({form})", f"words[{form} & 1023]")
        start = f"const {type_name} {flat} = {index};\n"
        return node(STATEMENT, f"{{\n{start}{self.accumulator()} += {total};\n}}\n")

    def shared_range(self) -> Node:
        """Items take turns through a range, for a number of steps that constants decide."""
        scope, i = self.scope, self.scope.fresh("i")
        start, step = scope.pick(("lx", "sx"), ("l", "mates"), ("gx", "nx"), ("lx * 2", "64"))
        limit = scope.pick("n", "sx", "nx", "(sx * 3)", "(sx + 1)", "0", "16", "64", "100", "256")
        header = f"{scope.pick('int', 'uint', 'size_t')} {i} = {start}; "
        header += f"{i} {scope.pick('<', '<', '<=')} {limit}; {i} += {step}"
        target = self.accumulator()
        return node(STATEMENT, f"for ({header}) {target} = {target} * 3 + words[{i}];\n")

    def search(self) -> Node:
        """A long search for an extreme and its place, in which updates are rare or are not."""
        scope = self.scope
        best, at, i, v = (scope.fresh("x") for _ in range(4))
        type_name = scope.pick("int", "uint", "float", "short", "ulong")
        element = scope.pick("$ >> 9", "$ >> 9", "$ % 50", f"$ % 64 + {i}")
        element = element.replace("$", f"words[g * {scope.pick(1, 700)} % 9000 + {i}]")
        test = f"{best} {scope.pick('<', '>', '<=', '>=')} {v}"
        update = scope.pick(f"{best} = {v}, {at} = {i}", f"{best} = {v}", f"{at} = {i}")
        also = scope.pick("", "", "", f"if ({v} == 7) {at} = 1;\n", f"{at} += 2;\n")
        header = f"{scope.pick('int', 'uint', 'size_t')} {i} = {scope.pick('0', 'g % 5')}; "
        header += f"{i} < {scope.pick('576', '577', '640', '1000', 'n * 30')}; {i}++"
        step = f"{{\n{type_name} {v} = {element};\nif ({test}) {update};\n{also}}}\n"
        unrolled = f"{i}++;\n".join([step] * scope.pick(1, 1, 2, 8))
        pattern = (
            f"{{\n{type_name} {best} = 30;\nuint {at} = 0;\nfor ({header}) {{\n{unrolled}}}\n"
            f"{self.accumulator()} += (uint){best} * 3 + {at};\n}}\n"
        )
        return node(STATEMENT, pattern)

    def plain_loop(self) -> Node:
        """LLVM unrolls this for an unknown count, and Weft rolls it up again."""
        scope, total = self.scope, self.accumulator()
        i, last = scope.fresh("x"), scope.fresh("x")
        first = scope.pick("0", "1", "g % 3")
        count = scope.pick("n", "n + 3", "n % 5", "(int)(g % 11)")
        index = scope.pick(f"g + {i}", f"g + {i} * 3", f"{i} % 4 * {scope.pick(1, 4)}")
        step = scope.pick(f"{total} * 5 + $", f"({total} >> 1 ^ $) * {last}", f"{total} * $ + {i}")
        step = step.replace("$", f"words[{index}]")
        header = f"{scope.pick('int', 'long')} {i} = {first}; {i} < {count}; {i}++"
        loop = f"for ({header}) {{\n{total} = {step};\n{last} = words[{i}] | 1;\n}}\n"
        return node(STATEMENT, f"{{\nuint {last} = 3;\n{loop}{total} += {last};\n}}\n")

    def neighbours(self) -> Node:
        """Each item takes so many elements in a row, which are transposed and prefetched."""
        count = self.scope.random.randint(3, 16)
        terms = " ^ ".join(f"words[g * {count} + {j}] * {2 * j + 1}" for j in range(count))
        return node(STATEMENT, f"{self.accumulator()} += {terms};\n")

    def block_of_sums(self) -> Node:
        """Sums of neighbouring elements, which may be joined into a vector of the item's own."""
        scope = self.scope
        sums, k = scope.fresh("sums"), self.counter(Level.ITEM, 64)
        elements = range(scope.pick(4, 6, 8))
        steps = "".join(f"{sums}[{j}] += words[(g + {k}) * 8 + {j}] * {k};\n" for j in elements)
        total = " ^ ".join(f"{sums}[{j}] << {j}" for j in elements)
        pattern = (
            f"{{\nuint {sums}[8] = {{0}};\nfor ({k} = 0; {k} < n; {k}++) {{\n{steps}}}\n"
            f"{self.accumulator()} += {total};\n}}\n"
        )
        return node(STATEMENT, pattern)
