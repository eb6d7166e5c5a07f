"""A whole kernel from a seed."""

import re
from dataclasses import dataclass
from random import Random

from case import LARGE_FRAMES, RETURNS_ARRIVE, WAITS, Case, Launch

from . import indices, storage
from .cooperation import IN_LOCK_STEP
from .cuda import translate
from .expressions import bits, members
from .helpers import CallStatements
from .images import PARAMETERS, ImageStatements
from .launches import Shape, choose_shape
from .rewritten import RewrittenStatements, choose_reduction
from .scope import Jump, Place, Scope
from .syntax import INTEGERS, STATEMENT, WORD, Function, Level, Node, needed, node
from .unspecified import UnspecifiedStatements
from .warps import WarpStatements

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
    "restrict": 0.15,
    "helpers": 0.12,
    "waits": 0.06,
    "unspecified": 0.1,
    "windows": 0.1,
    "reductions": 0.08,
    "components": 0.08,
    "images": 0.08,
    "halves": 0.04,
}
# CUDA's vectors have no operators. What only CUDA has gets more turns.
CUDA_FEATURES = FEATURES | {
    "vectors": 0,
    "components": 0,
    "images": 0,
    "halves": 0,
    "sub_groups": 0.6,
    "atomics": 0.25,
    "waits": 0.1,
    "unspecified": 0.25,
}
SYNCHRONIZING = {"barriers", "collectives", "sub_groups", "waits"}
STATEMENT_COUNTS = [2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 8, 13]


class OpenCLStatements(CallStatements, ImageStatements, RewrittenStatements, UnspecifiedStatements):
    pass


class CUDAStatements(WarpStatements, OpenCLStatements):
    pass


@dataclass
class Kernel:
    name: str
    cuda: bool
    definitions: dict[str, Function | str]
    function: Function
    launches: tuple[Launch, ...]

    def case(self) -> Case:
        source = str(self.function)
        source = "".join(map(str, needed(self.definitions, source))) + source
        source = WAITS * ("receive" in source) + LARGE_FRAMES * ("sheet" in source) + source
        return Case(self.name, translate(source) if self.cuda else source, self.launches)

    def roots(self) -> list[Node]:
        functions = [self.function, *needed(self.definitions, str(self.function))]
        return [root for each in functions if isinstance(each, Function) for root in each.roots()]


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
        variables.append(storage.declare_array(scope, scope.pick(Level.GROUP, *[Level.ITEM] * 4)))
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
    return [*steps, node(STATEMENT, f"sums[{storage.DIGESTS} + g] = digest;\n")]


def choose_features(random: Random, cuda: bool) -> set[str]:
    rates = CUDA_FEATURES if cuda else FEATURES
    features = {name for name, rate in rates.items() if random.random() < rate}
    if not cuda and features & IN_LOCK_STEP:
        features.discard("waits")
    return features


def may_desert(scope: Scope) -> bool:
    """Whether single items may return. Only CUDA lets them leave others at a meeting."""
    meetings = scope.features & SYNCHRONIZING
    if not meetings or "returns" not in scope.features:
        return not meetings
    if scope.cuda:
        return meetings <= {"barriers", "sub_groups"}
    return meetings == {"barriers"} and scope.chance(0.5)


def header(scope: Scope, shape: Shape, deserts: bool, a: str, b: str, source: str) -> str:
    """The last three are the element types of buffers."""
    notes = ""
    if not scope.cuda:
        notes = RETURNS_ARRIVE * (deserts and "barriers" in scope.features)
        if len({launch.local for launch in shape.launches}) == 1:
            notes += f"__attribute__((reqd_work_group_size{shape.max_local}))\n"
    return (
        f"{notes}kernel void {scope.kernel}(global {a} *a, global {a} *same, global {b} *b, "
        f"global uint *sums, global const {source} *in, global const uint *words, "
        f"local uint *scratch, uint n, int m, uint zero{PARAMETERS * ('images' in scope.features)})"
    )


def generate(seed: int, cuda: bool) -> Kernel:
    random = Random(seed)
    features = choose_features(random, cuda)
    shape = choose_shape(random, cuda, 0.7 if "aliases" in features else 0.1)
    scope = Scope(random, features, cuda, kernel=f"k{seed}" + "_images" * ("images" in features))
    deserts = may_desert(scope)
    scope.full_warps = shape.whole_warps and not deserts

    storage.declare_ids(scope, shape)
    inputs = storage.declare_inputs(scope)
    variables = declare_variables(scope)
    names = ("a", "same") if "aliases" in features else ("a",)
    outputs = [storage.declare_output(scope, shape, names)]
    if "reductions" in features:
        scope.reduction = choose_reduction(scope)
    else:
        outputs.append(storage.declare_output(scope, shape, ("b",)))
    statements = (CUDAStatements if cuda else OpenCLStatements)(scope, inputs, outputs)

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

    types = outputs[0].type, (scope.reduction or outputs[1]).type, inputs[0].type
    signature = header(scope, shape, deserts, *types)
    function = Function(signature, scope.declarations, Node(STATEMENT, body))
    return Kernel(scope.kernel, cuda, scope.definitions, function, shape.launches)
