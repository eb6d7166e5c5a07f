"""CUDA's warp functions and barriers, with the freedom that threads have had since Volta."""

from collections.abc import Callable
from dataclasses import dataclass

from . import indices
from .cooperation import CooperativeStatements
from .expressions import condition, integer
from .statements import MAX_DEPTH, Rule
from .syntax import FENCED, STATEMENT, Level, Node, node

WHOLE_WARP = "~0u"
EXISTING_LANES = "(~0u >> (32 - lanes))"
# The lane that each shuffle reads, for the operand `by`, in parts of `w` lanes.
SOURCES = {
    "": "(lane & -{w}) + by % {w}",
    "up_": "lane % {w} >= by ? lane - by : lane",
    "down_": "lane % {w} + by < {w} ? lane + by : lane",
    "xor_": "(lane ^ by) / {w} > lane / {w} ? lane : lane ^ by",
}

# Each call gives another statement, with the same instructions and the same mask.
Meeting = Callable[[], Node]


@dataclass(frozen=True)
class Party:
    """The lanes of a mask, which all run the statements at one depth, unless they have returned."""

    mask: str
    depth: int


class WarpStatements(CooperativeStatements):
    party: Party | None = None

    def mask(self) -> str:
        """A mask whose lanes all come here, or nothing."""
        scope = self.scope
        if "sub_groups" not in scope.features:
            return ""
        if scope.control <= Level.SUB_GROUP:
            return scope.pick(WHOLE_WARP, WHOLE_WARP, EXISTING_LANES)
        return self.party.mask if self.party and self.party.depth == scope.depth else ""

    def simple_rules(self) -> list[Rule]:
        scope, warps = self.scope, "sub_groups" in self.scope.features
        in_party = scope.control == Level.ITEM and bool(self.mask())
        can_part = bool(self.mask()) and scope.depth < MAX_DEPTH - 1
        together = scope.control == Level.GROUP and "barriers" in scope.features
        return super().simple_rules() + [
            (20 * in_party, self.sub_collective),
            (1.5 * warps, self.aggregated_atomic),
            (7 * can_part, self.partial_mask),
            (9 * can_part, self.meet_apart),
            (12 * (can_part and together), self.barriers_apart),
        ]

    def shuffle(self, mask: str) -> Meeting:
        scope = self.scope
        mode, width = scope.pick(*SOURCES), scope.pick(32, 32, 32, 16, 8, 2)
        type_name = scope.pick("uint", "uint", "int", "ulong")
        # What is read from a lane that takes no part is undefined, and so is dropped.
        is_whole = scope.full_warps and mask in (WHOLE_WARP, EXISTING_LANES)
        census = "" if is_whole else f"uint present = __ballot_sync({mask}, 1);\n"
        guard = "" if is_whole else f"if (present >> ({SOURCES[mode].format(w=width)}) & 1) "

        def statement() -> Node:
            anywhere = indices.below(scope, scope.pick(Level.GROUP, Level.ITEM), 32)
            pattern = (
                f"{{\n{census}uint by = {scope.pick(1, 2, 16, anywhere, anywhere)};\n"
                f"{type_name} got = __shfl_{mode}sync({mask}, ({type_name})$, by, {width});\n"
                f"{guard}{self.accumulator()} += fold(got);\n}}\n"
            )
            return node(FENCED, pattern, integer(scope, type_name, Level.ITEM, 1))

        return statement

    def meeting(self, mask: str) -> Meeting:
        scope = self.scope
        form = scope.weighted((5, "shuffle"), (2, "vote"), (2, "reduce"), (1, "match"), (1, "wait"))
        # Only lanes that have met may follow a result that is the same for the warp.
        level = Level.SUB_GROUP if scope.control <= Level.SUB_GROUP else Level.ITEM
        if form == "shuffle":
            return self.shuffle(mask)
        if form == "wait":
            return lambda: node(STATEMENT, f"__syncwarp({mask});\n")
        if form == "vote":
            vote = scope.pick("ballot", "ballot", "any", "all")
            call = f"{'!!' * (vote != 'ballot')}__{vote}_sync({mask}, $)"
            return lambda: self.keep(level, call, condition(scope, Level.ITEM))
        if form == "match":
            call, level = f"__match_any_sync({mask}, $ % {scope.pick(2, 3, 50)})", Level.ITEM
        else:
            operation = scope.pick("add", "add", "min", "max", "and", "or", "xor")
            sign = scope.pick("", "(int)") * (operation in ("add", "min", "max"))
            call = f"__reduce_{operation}_sync({mask}, {sign}$)"
        return lambda: self.keep(level, call, integer(scope, "uint", Level.ITEM, 1))

    def sub_collective(self) -> Node:
        return self.meeting(self.mask())()

    def group_collective(self) -> Node:
        vote = self.scope.pick("count", "count", "and", "or")
        call = f"{'!!' * (vote != 'count')}__syncthreads_{vote}($)"
        return self.keep(Level.GROUP, call, condition(self.scope, Level.ITEM))

    def aggregated_atomic(self) -> Node:
        """The sum is the same whichever lanes happen to be together."""
        pattern = (
            "{\nuint x = $, active = __activemask();\nx = __reduce_add_sync(active, x);\n"
            "if (lane == __ffs(active) - 1) atomic_add(&sums[0], x);\n}\n"
        )
        return node(FENCED, pattern, integer(self.scope, "uint", Level.ITEM, 1))

    def party_block(self, mask: str) -> Node:
        scope, outer = self.scope, self.party
        self.party = Party(mask, scope.depth + 1)
        with scope.setting(jumps=self.returns()):
            with scope.setting(control=Level.ITEM):
                first = self.meeting(mask)()
            rest = self.block(Level.ITEM)
        self.party = outer
        return Node(STATEMENT, [first, rest])

    def partial_mask(self) -> Node:
        """Some lanes meet among themselves, and maybe the others too."""
        scope, outer, mask = self.scope, self.mask(), self.scope.fresh("mask")
        size = scope.pick(2, 4, 8, 16)
        pattern = scope.pick("0xffffu", "0xaaaaaaaau", "0x7ffffff0u", "1u", "~0u << n % 32")
        key = integer(scope, "uint", Level.ITEM, 0)
        # In the last two, each lane names a mask of its own.
        members = scope.pick(
            node(FENCED, f"__ballot_sync({outer}, $)", condition(scope, Level.ITEM)),
            node(FENCED, f"__ballot_sync({outer}, $)", condition(scope, Level.ITEM)),
            node(FENCED, f"{outer} & {pattern}"),
            node(FENCED, f"{outer} & {(1 << size) - 1}u << (lane & -{size})"),
            node(FENCED, f"__match_any_sync({outer}, $ % 3)", key),
        )
        parts = [f"{{\nconst uint {mask} = ", *members.parts, f";\nif ({mask} >> lane & 1) {{\n"]
        parts.append(self.party_block(mask))
        if scope.chance(0.4):
            parts += ["} else {\n", self.party_block(f"({outer} & ~{mask})")]
        return Node(FENCED, [*parts, "}\n}\n"])

    def apart(self, level: Level, meetings: list[Meeting]) -> Node:
        """Branches in each of which the same meetings happen, between statements of its own."""
        scope = self.scope
        rounds = scope.pick("", "", "2", "n % 3")

        def own() -> list[Node | str]:
            return [self.block(level)] if scope.budget > 0 and scope.chance(0.4) else []

        def one_round() -> list[Node | str]:
            parts = own()
            for meeting in meetings:
                # As plain text, so that the reducer cannot take it from only one branch.
                parts += [*meeting().parts, *own()]
            return parts

        def arm() -> list[Node | str]:
            if not rounds:
                return one_round()
            if rounds == "2" and scope.chance(0.5):
                return one_round() + one_round()
            return [f"for (int r = 0; r < {rounds}; r++) {{\n", *one_round(), "}\n"]

        tests = [condition(scope, level) for _ in range(scope.pick(1, 1, 2))]
        unit = "lane" if level == Level.ITEM else "warp"
        parts: list[Node | str] = []
        with scope.setting(control=level, depth=scope.depth + 1, jumps=self.returns()):
            for test in tests:
                simple = scope.pick(f"{unit} & 1", f"{unit} < {16 if unit == 'lane' else 1}")
                parts += ["if (", test if scope.chance(0.4) else simple, ") {\n", *arm(), "} else "]
            return Node(FENCED, [*parts, "{\n", *arm(), "}\n"])

    def meet_apart(self) -> Node:
        """The lanes of one mask meet at warp functions in different branches."""
        scope, mask = self.scope, self.mask()
        if mask == WHOLE_WARP and self.tile_type and not self.in_phase and scope.chance(0.4):
            return self.apart(Level.ITEM, [self.sub_group_phase])
        with scope.setting(control=Level.ITEM):
            meetings = [self.meeting(mask) for _ in range(scope.pick(1, 1, 2))]
        return self.apart(Level.ITEM, meetings)

    def barriers_apart(self) -> Node:
        """Whole warps meet at different calls of __syncthreads."""
        if self.tile_type and not self.in_phase:
            return self.apart(Level.SUB_GROUP, [self.read_phase])
        return self.apart(Level.SUB_GROUP, [lambda: node(STATEMENT, self.barrier())])
