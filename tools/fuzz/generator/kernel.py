"""A whole kernel from a seed."""

import re
from dataclasses import dataclass
from random import Random

from case import RETURNS_ARRIVE, Case, Launch

from . import indices, storage
from .cooperation import CooperativeStatements
from .expressions import bits, members
from .launches import MAX_ITEMS, choose_shape
from .scope import Jump, Place, Scope
from .syntax import INTEGERS, STATEMENT, Level, Node, node

# How often each feature is on. A few at a time meet each other more than all at once would.
FEATURES = {
    "idioms": 0.4,
    "loops": 0.5,
    "switches": 0.15,
    "gotos": 0.2,
    "returns": 0.3,
    "groups": 0.4,
    "barriers": 0.4,
    "collectives": 0.06,
    "sub_groups": 0.12,
    "atomics": 0.12,
    "arrays": 0.25,
    "pointers": 0.12,
    "calls": 0.1,
    "floats": 0.2,
    "vectors": 0.15,
    "records": 0.1,
    "aliases": 0.25,
}
SYNCHRONIZING = {"barriers", "collectives", "sub_groups"}
STATEMENT_COUNTS = [2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 8, 13]
# Where in `sums` each item leaves a digest of its variables.
DIGESTS = 4 * MAX_ITEMS
WORD = re.compile(r"\w+")


@dataclass
class Kernel:
    name: str
    header: str
    declarations: dict[str, Node | str]
    body: Node
    launches: tuple[Launch, ...]

    def case(self) -> Case:
        lines = [str(self.body)]
        used = set(WORD.findall(lines[0]))
        for name, declaration in reversed(self.declarations.items()):
            if name in used:
                lines.append(f"{declaration}\n")
                used.update(WORD.findall(lines[-1]))
        return Case(self.name, f"{self.header} {{\n{''.join(lines[::-1])}}}\n", self.launches)


def declare_variables(scope: Scope) -> list[Place]:
    variables = [storage.declare_variable(scope, "uint", Level.ITEM)]
    if "pointers" in scope.features:
        scope.declarations["p"] = f"uint *p = &{variables[0].spell(Level.ITEM)};"
        scope.places.append(storage.fixed_place("uint", "(*p)", Level.ITEM))
    for _ in range(scope.pick(0, 1, 1, 2, 3)):
        variables.append(
            storage.declare_variable(scope, storage.any_type(scope), scope.any_level())
        )
    if "barriers" in scope.features:
        variables.append(storage.declare_variable(scope, scope.pick(*INTEGERS), Level.GROUP))
    if "arrays" in scope.features:
        variables.append(storage.declare_array(scope))
    return variables


def digest(scope: Scope, places: list[Place], body: str) -> list[Node | str]:
    """Makes the results depend on the variables and counters that the body mentions."""
    used = set(WORD.findall(body))
    lvalues = [place.spell(Level.ITEM) for place in places]
    scalars = [
        bits(member)
        for lvalue in lvalues
        if WORD.findall(str(lvalue))[0] in used
        for member in members(lvalue)
    ]
    counters = [name for name in scope.declarations if re.fullmatch(r"i\d+", name)]
    scalars += [node("uint", name) for name in counters if scope.chance(0.5)]
    if not scalars:
        return []
    steps = [node(STATEMENT, "digest = digest * 31 + fold($);\n", scalar) for scalar in scalars]
    scope.declarations["digest"] = "uint digest = 0;"
    return [*steps, node(STATEMENT, f"sums[{DIGESTS} + g] = digest;\n")]


def generate(seed: int) -> Kernel:
    random = Random(seed)
    features = {name for name, rate in FEATURES.items() if random.random() < rate}
    scope, shape = Scope(random, features), choose_shape(random)

    storage.declare_ids(scope, shape)
    inputs = storage.declare_inputs(scope)
    variables = declare_variables(scope)
    a = storage.declare_output(scope, shape, ("a", "same") if "aliases" in features else ("a",))
    b = storage.declare_output(scope, shape, ("b",))
    statements = CooperativeStatements(scope, inputs, [a, b])

    # Whether single items may return. Past a barrier only CUDA lets them.
    meetings = features & SYNCHRONIZING
    as_in_cuda = meetings == {"barriers"} and "returns" in features and scope.chance(0.5)
    deserts = as_in_cuda or not meetings
    if "returns" in features:
        scope.jumps = [Jump("return", Level.ITEM if deserts else Level.GROUP)]

    scope.budget = scope.pick(*STATEMENT_COUNTS)
    body: list[Node | str] = []
    if deserts and scope.chance(0.35):
        body.append(node(STATEMENT, f"if (!{indices.id_guard(scope)}) return;\n"))
    while scope.budget > 0:
        body.append(statements.statement())
    if statements.tile_type and "barriers" in features and scope.chance(0.4):
        body.append(statements.read_phase(closed=False))
    body += digest(scope, variables + scope.shared, "".join(map(str, body)))

    name = f"k{seed}"
    header = RETURNS_ARRIVE * as_in_cuda
    if len({launch.local for launch in shape.launches}) == 1:
        header += f"__attribute__((reqd_work_group_size{shape.max_local}))\n"
    header += (
        f"kernel void {name}(global {a.type} *a, global {a.type} *same, global {b.type} *b, "
        f"global uint *sums, global const {inputs[0].type} *in, global const uint *words, "
        "local uint *scratch, uint n, int m, uint zero)"
    )
    return Kernel(name, header, scope.declarations, Node(STATEMENT, body), shape.launches)
