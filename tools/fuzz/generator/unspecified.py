"""Operations whose result may be any value of its type, and CUDA's conversions, which clamp.

LLVM makes poison of the former, which is worse than any value. Each use here gives the same
result for every value of the type, in a way that no optimizer can see, since `zero` is an argument.
"""

from .expressions import WORD_COUNT, integer
from .idioms import IdiomaticStatements
from .indices import NARROW
from .statements import Rule
from .syntax import FENCED, OPAQUE, STATEMENT, Level, Node, node, size_of

# At and around the ends of the integer types.
EDGES = [256, 1 << 16, 1 << 31, 1 << 31, 1 << 32, 1 << 63, 1 << 64]
WHOLE_TYPES = {"int": "int", "uint": "uint", "ll": "long", "ull": "ulong"}


class UnspecifiedStatements(IdiomaticStatements):
    def simple_rules(self) -> list[Rule]:
        weight = "unspecified" in self.scope.features
        return super().simple_rules() + [
            (14 * weight, self.use_unspecified),
            (3 * weight, self.guarded_cast),
            (20 * (weight and self.scope.cuda), self.clamping_conversion),
        ]

    def wild(self, type_name: str) -> Node:
        """A float of any size, or none."""
        scope = self.scope
        level = scope.pick(Level.GROUP, *[Level.ITEM] * 3)
        word, small = f"words[$ % {WORD_COUNT}]", f"({type_name})(short)$"
        edge = f"({type_name}){scope.pick('', '-')}{scope.pick(*EDGES)}.0"
        if type_name == "float":
            any_bits, special = f"as_float({word})", "as_float($ << 31 | 0x7f800000u | n % 2)"
        else:
            any_bits = f"as_double((ulong){word} << 32)"
            special = "as_double((ulong)$ << 63 | 0x7fful << 52 | n % 2)"
        pattern = scope.pick(
            f"{small} * {scope.pick('0.25f', '100', '1e7f', '1e17f', '1e36f')}",
            f"{small} * {scope.pick('0.5f', '100', '1e7f')}",
            f"{edge} + {small} * {scope.pick('0.5f', '64')}",
            any_bits,
            special,
        )
        return node(OPAQUE, f"({pattern})", integer(scope, "uint", level, 0))

    def unspecified(self, type_name: str) -> Node:
        scope = self.scope
        real = scope.pick("float", "float", "double")
        # Those that are undefined in C++ come last.
        forms = ["cast", "cast", "cast", "constant", "convert", "vector", "quotient", "product"]
        form = scope.pick(*forms[: 4 if scope.cuda else None])
        if form == "constant":
            return node(OPAQUE, scope.pick("1e20f", "-300.0f", "70000.0", "__builtin_nanf(\"\")"))
        if form == "convert":
            rounding = scope.pick("", "_rte", "_rtp", "_rtn")
            return node(OPAQUE, f"convert_{type_name}{rounding}($)", self.wild(real))
        if form == "vector":
            pattern = f"convert_{type_name}2(({real}2)($, $)).s{scope.pick(0, 1)}"
            return node(OPAQUE, pattern, self.wild(real), self.wild(real))
        if form == "cast":
            return self.wild(real)
        operands = [integer(scope, "uint", scope.any_level(), 0) for _ in range(2)]
        if form == "product":
            return node(OPAQUE, "mul24((int)$, (int)$)", *operands)
        divisor = scope.pick("($ & 1)", "($ & zero)", "($ & 0)", "($ | ~0u)")
        dividend = scope.pick("$", "($ << 31)")
        return node(OPAQUE, f"(int){dividend} {scope.pick('/', '%')} (int){divisor}", *operands)

    def use_unspecified(self) -> Node:
        scope, total = self.scope, self.accumulator()
        type_name = scope.pick("uchar", "uchar", *NARROW, *NARROW, *WHOLE_TYPES.values())
        uses = [
            f"{total} += (uint)t - ((uint)t ^ zero) + 1;\n",
            f"{total} += ((uint)t & zero) + 1;\n",
            f"{total} += words[{WORD_COUNT - 10} + min((uint)t, 9u)] & zero;\n",
            f"if (t > 5) {total} += 3 + zero;\nelse {total} += 3;\n",
            f"for (int k = t & 3; k >= 0; k--) {total} += zero + !k;\n",
        ]
        if type_name in NARROW:
            high = NARROW[type_name][1]
            uses += [
                f"{total} += (uint)({high} - t) >> ({8 * size_of(type_name)} + zero);\n",
                f"{total} += words[{WORD_COUNT - 1 - high} + t] & zero;\n",
            ] * 3
        pattern = f"{{\n{type_name} t = UNSPECIFIED({type_name}, $);\n{scope.pick(*uses)}}}\n"
        return node(FENCED, pattern, self.unspecified(type_name))

    def guarded_cast(self) -> Node:
        """Vector code converts in all lanes, and must then drop those that are out of range."""
        scope, real = self.scope, self.scope.pick("float", "double")
        type_name = scope.pick(*NARROW)
        low, high = NARROW[type_name]
        whole = f"f > {low - 1} && f < {high + 1} ? ({type_name})f : 9"
        pattern = f"{{\n{real} f = $;\n{self.accumulator()} += {whole};\n}}\n"
        return node(STATEMENT, pattern, self.wild(real))

    def clamping_conversion(self) -> Node:
        scope = self.scope
        real, (short, type_name) = scope.pick("float", "double"), scope.pick(*WHOLE_TYPES.items())
        rounding = scope.pick("rn", "rz", "ru", "rd")
        whole = scope.pick(f"CAST({type_name}, f)", f"__{real}2{short}_{rounding}(f)")
        use = scope.pick("fold(t)", "fold(t)", f"min(max(t, ({type_name})0), ({type_name})255)")
        pattern = f"{{\n{real} f = $;\n{type_name} t = {whole};\n$ += {use};\n}}\n"
        return node(STATEMENT, pattern, self.wild(real), self.accumulator())
