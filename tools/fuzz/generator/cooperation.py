"""Barriers, shared memory, atomics and collectives."""

from . import indices
from .expressions import condition, integer, value
from .launches import MAX_GROUP_ITEMS
from .idioms import IdiomaticStatements
from .scope import Jump, Place, Scope
from .statements import Rule
from .storage import (
    BY_GROUP,
    BY_ITEM,
    COUNTER,
    FLAGS,
    FLOAT_SUM,
    LOCK,
    MAILBOXES,
    SWAPPED,
    TICKETS,
    TILES,
)
from .storage import Input, Output, any_type, fixed_place
from .syntax import FENCED, INTEGERS, STATEMENT, Level, Node, node

OPERATIONS = ["add", "xor", "min", "max", "or", "and"]
# OpenCL promises no progress to an item that waits for one of its own sub-group.
IN_LOCK_STEP = {"sub_groups", "collectives"}


class CooperativeStatements(IdiomaticStatements):
    """Adds the statements in which items meet.

    They share `tile`, which has a slot for each. Outside a phase an item may touch only its own
    slot. A phase lies between two barriers, and lets items read, or update atomically, any slot.
    """

    def __init__(self, scope: Scope, inputs: list[Input], outputs: list[Output]) -> None:
        super().__init__(scope, inputs, outputs)
        self.tile_type = ""
        self.fence = "CLK_LOCAL_MEM_FENCE"
        self.leader = scope.pick("l == 0", "l == 0", "l == mates - 1", "lx + ly + lz == 0")
        self.in_phase = False
        # What the present phase does to slots atomically.
        self.tile_operation = ""
        self.mailboxes = list(MAILBOXES)
        if scope.features & {"barriers", "sub_groups"} and scope.chance(0.8):
            self.declare_tile()

    def declare_tile(self) -> None:
        scope = self.scope
        self.tile_type = any_type(scope)
        declaration = f"local {self.tile_type} tile[{MAX_GROUP_ITEMS}];"
        if scope.chance(0.35):
            self.tile_type = "uint"
            declaration = "local uint *tile = scratch;"
            if scope.chance(0.5):
                self.fence = "CLK_GLOBAL_MEM_FENCE"
                declaration = f"global uint *tile = sums + {TILES} + base;"
        first = value(scope, self.tile_type, Level.ITEM, 1)
        scope.declarations["tile"] = node(FENCED, f"{declaration}\ntile[l] = $;", first)
        scope.shared = [fixed_place(self.tile_type, "tile[l]", Level.ITEM)]

    def simple_rules(self) -> list[Rule]:
        features, control = self.scope.features, self.scope.control
        together = control == Level.GROUP and "barriers" in features
        foldable = together and self.tile_type in INTEGERS and not self.in_phase
        runs_once = self.scope.depth == 0
        return super().simple_rules() + [
            (5 * together, lambda: node(STATEMENT, self.barrier())),
            (2 * foldable, self.fold),
            (5 * foldable, self.exchange),
            (7 * (control == Level.GROUP and "collectives" in features), self.group_collective),
            (9 * (control <= Level.SUB_GROUP and "sub_groups" in features), self.sub_collective),
            (6 * ("atomics" in features), self.global_atomic),
            (20 * bool(self.tile_operation), self.tile_atomic),
            (12 * (runs_once and "waits" in features), self.message),
            (1, self.leader_store),
            (0.4, self.raise_flag),
        ]

    def compound_rules(self) -> list[Rule]:
        features, control = self.scope.features, self.scope.control
        can_start = bool(self.tile_type) and not self.in_phase
        together = can_start and control == Level.GROUP and "barriers" in features
        in_step = can_start and control <= Level.SUB_GROUP and "sub_groups" in features
        return super().compound_rules() + [
            (12 * together, self.read_phase),
            (4 * (control == Level.GROUP and "barriers" in features), self.guarded_region),
            (5 * (together and self.tile_type == "uint"), self.atomic_phase),
            (4 * in_step, self.sub_group_phase),
        ]

    def barrier(self) -> str:
        return f"barrier({self.fence});\n"

    def guarded_region(self) -> Node:
        return node(STATEMENT, f"{self.barrier()}${self.barrier()}", self.guarded())

    def slot_index(self, level: Level) -> str:
        scope = self.scope
        index = f"{indices.natural(scope, level).text} % mates"
        if level == Level.ITEM and scope.chance(0.6):
            row = f"l - lx + {indices.natural(scope, Level.GROUP).text} % sx"
            neighbours = ["l > 0 ? l - 1 : 0", "min((uint)l + 1, (uint)mates - 1)", "l / 2"]
            index = scope.pick("mates - 1 - l", "(lx * sy + ly) * sz + lz", row, *neighbours)
        return scope.pick(index, index, index, "0")

    def any_slot(self, level: Level) -> Node:
        return node(self.tile_type, f"tile[{self.slot_index(level)}]")

    def returns(self) -> list[Jump]:
        """The only jumps that leave nobody waiting at a barrier that follows."""
        return [jump for jump in self.scope.jumps if jump.statement == "return"]

    def phase(self, barrier: str, shared: list[Place], closed: bool = True) -> Node:
        scope = self.scope
        self.in_phase = True
        with scope.setting(shared=shared, jumps=self.returns()):
            body = self.block(scope.control)
        self.in_phase = False
        return node(FENCED, f"{barrier}${barrier * closed}", body)

    def read_phase(self, closed: bool = True) -> Node:
        slots = Place(self.tile_type, Level.GROUP, self.any_slot, writable=False)
        return self.phase(self.barrier(), [slots] * 2, closed)

    def atomic_phase(self) -> Node:
        self.tile_operation = self.scope.pick("add", *OPERATIONS)
        result = self.phase(self.barrier(), [])
        self.tile_operation = ""
        return result

    def sub_group_phase(self) -> Node:
        def slot(level: Level) -> Node:
            index = indices.natural(self.scope, level).text
            return node(self.tile_type, f"tile[l - lane + {index} % lanes]")

        slots = Place(self.tile_type, Level.SUB_GROUP, slot, writable=False)
        return self.phase(f"sub_group_barrier({self.fence});\n", [slots] * 2)

    def fold(self) -> Node:
        """A tree reduction or a scan of the tile."""
        scope, barrier = self.scope, self.barrier()
        loop = f"for ({scope.pick('int', 'uint', 'size_t')} d = "
        doubling, add = f"{loop}1; d < mates; d *= 2) {{\n", "tile[l] ^= tile[l + d] >> 1;\n"
        text = scope.pick(
            f"{barrier}{loop}mates / 2; d > 0; d >>= 1) {{\nif (l < d) {add}{barrier}}}\n",
            f"{barrier}{doubling}if (l % (2 * d) == 0 && l + d < mates) {add}{barrier}}}\n",
            f"{doubling}{barrier}uint left = l >= d ? tile[l - d] : 0;\n"
            f"{barrier}tile[l] ^= left * 3;\n}}\n",
        )
        return node(STATEMENT, text)

    def exchange(self) -> Node:
        """Keeps what another item's slot held, which that item then overwrites."""
        barrier, kept = self.barrier(), self.scope.fresh("kept")
        slot, new = self.any_slot(Level.ITEM), value(self.scope, self.tile_type, Level.ITEM, 1)
        pattern = (
            f"{{\n{barrier}{self.tile_type} {kept} = {slot};\n{barrier}tile[l] = $;\n"
            f"{barrier * self.scope.pick(0, 1)}{self.accumulator()} += {kept};\n}}\n"
        )
        return node(STATEMENT, pattern, new)

    def tile_atomic(self) -> Node:
        slot = self.any_slot(self.scope.pick(Level.GROUP, Level.ITEM, Level.ITEM))
        operand = integer(self.scope, "uint", self.scope.any_level(), 1)
        return node(STATEMENT, f"atomic_{self.tile_operation}(&{slot}, $);\n", operand)

    def keep(self, level: Level, pattern: str, *operands: Node) -> Node:
        """Stores the result of a call that is uniform at `level`."""
        places = [p for p in self.writable() if p.type in INTEGERS and p.level >= level]
        place = self.scope.pick(*places)
        call = pattern.replace("$", "(uint)$") if "(int)$" not in pattern else pattern
        return node(STATEMENT, f"{place.spell(place.level)} ^= {call};\n", *operands)

    def global_atomic(self) -> Node:
        scope = self.scope
        operand = integer(scope, "uint", scope.pick(Level.GROUP, Level.ITEM), 1)
        which = scope.random.randrange(len(OPERATIONS))
        call = f"atomic_{OPERATIONS[which]}"
        may_wait = scope.cuda or not scope.features & IN_LOCK_STEP
        form = scope.weighted(
            (4, "common"), (1, "own"), (1, "ticket"), (1, "swap"), (may_wait, "lock")
        )
        if form == "own":
            return self.keep(Level.ITEM, f"{call}(&sums[{BY_ITEM} + g], $)", operand)
        if form == "ticket":
            # Who gets which ticket is open, but not how often each is given.
            ticket = f"atomic_inc(&sums[{COUNTER}]) % 61"
            return node(STATEMENT, f"atomic_inc(&sums[{TICKETS} + {ticket}]);\n")
        if form == "swap" and which % 2:
            return node(STATEMENT, f"count_by_swapping(&sums[{FLOAT_SUM}], $);\n", operand)
        if form == "swap":
            return node(STATEMENT, f"add_by_swapping(&sums[{SWAPPED}], $);\n", operand)
        if form == "lock":
            pointer = "(zero ? add_by_swapping : add_under_lock)"
            add = scope.pick("add_under_lock", "add_in_call", *[pointer] * scope.cuda)
            return node(STATEMENT, f"{add}(&sums[{LOCK}], $);\n", operand)
        cell = scope.pick("0", indices.below(scope, Level.ITEM, 4))
        return node(STATEMENT, f"{call}(&sums[{4 * which} + {cell}], $);\n", operand)

    def message(self) -> Node:
        """Some items wait for one of their group, which may come later in every order."""
        scope = self.scope
        mailbox = f"&sums[{self.mailboxes.pop()} + group]"
        sender = f"l == {scope.pick('mates - 1', 'mates / 2', 'n % mates', '0')}"
        send = f"if ({sender}) atomic_xchg({mailbox}, $ | 1);\n"
        receive = f"{self.accumulator()} += {scope.pick('receive', 'receive_in_call')}({mailbox});"
        test, message = condition(scope, Level.ITEM), integer(scope, "uint", Level.ITEM, 1)
        if scope.chance(0.6):
            return node(STATEMENT, f"if (!({sender}) && $) {receive}\n{send}", test, message)
        return node(STATEMENT, f"{send}{scope.pick('', 'else ')}if ($) {receive}\n", message, test)

    def collective(self, prefix: str, level: Level, *more: tuple[Level, str]) -> Node:
        scope = self.scope
        operation, sign = scope.pick("add", "add", "min", "max"), scope.pick("", "", "(int)")
        sign *= operation != "add"
        scan = scope.pick("inclusive", "exclusive")
        result, pattern = scope.pick(
            (level, f"reduce_{operation}({sign}$)"),
            (Level.ITEM, f"scan_{scan}_{operation}({sign}$)"),
            (level, "vote"),
            *more,
        )
        at = scope.pick(Level.GROUP, *[Level.ITEM] * 4)
        if pattern == "vote":
            vote = f"({prefix}_{scope.pick('any', 'all')}((int)$) != 0)"
            return self.keep(result, vote, condition(scope, at))
        return self.keep(result, f"{prefix}_{pattern}", integer(scope, "uint", at, 1))

    def group_collective(self) -> Node:
        source = "n % sx, n % sy, n % sz"
        return self.collective("work_group", Level.GROUP, (Level.GROUP, f"broadcast($, {source})"))

    def sub_collective(self) -> Node:
        source = indices.natural(self.scope, Level.ITEM).text
        return self.collective(
            "sub_group",
            Level.SUB_GROUP,
            (Level.SUB_GROUP, "broadcast($, n % lanes)"),
            (Level.ITEM, f"shuffle($, {source} % lanes)"),
        )

    def leader_store(self) -> Node:
        operand = integer(self.scope, "uint", Level.ITEM, 1)
        return node(STATEMENT, f"if ({self.leader}) sums[{BY_GROUP} + group] += $;\n", operand)

    def raise_flag(self) -> Node:
        """Any number of items store one value, which nothing reads."""
        test, flag = condition(self.scope, Level.ITEM), FLAGS + self.scope.random.randrange(32)
        return node(STATEMENT, f"if ($) sums[{flag}] = n;\n", test)
