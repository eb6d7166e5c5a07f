"""Shrinks a failing kernel by edits that keep it valid."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from case import Case, Launch
from compare import Comparison, Failure
from generator.kernel import Kernel
from generator.syntax import CONDITION, FENCED, OPAQUE, RECORD, STATEMENT, VECTORS, Node

Parts = list[Node | str]
# Starting the compilers costs as much as several kernels, so edits are tried together.
BATCH = 6


def nearest(root: Node, kind: str) -> Iterator[Node]:
    """The outermost nodes of a kind within the root that may leave it."""
    for child in root.children():
        if child.kind == kind:
            yield child
        elif child.kind != FENCED:
            yield from nearest(child, kind)


def replacements(target: Node) -> Iterator[Parts]:
    if target.kind in (STATEMENT, FENCED):
        yield []
    elif target.kind == CONDITION:
        yield ["1"]
        yield ["0"]
    elif target.kind == "subscript":
        yield ["0"]
    elif target.kind not in ("lvalue", RECORD, OPAQUE):
        yield [f"(({target.kind})(1))" if target.kind in VECTORS else f"({target.kind})1"]
    if target.kind not in (FENCED, OPAQUE, "lvalue", "subscript"):
        for inner in nearest(target, target.kind):
            yield [inner]


def edits(kernel: Kernel, statements: bool) -> Iterator[tuple[Node, Parts]]:
    """Outer edits first. Deleting an initializer's variable is left to Kernel.case."""
    for root in kernel.roots():
        for target in root.walk():
            if target is not root and (target.kind in (STATEMENT, FENCED)) == statements:
                for parts in replacements(target):
                    if len("".join(map(str, parts))) < len(str(target)):
                        yield target, parts


def edited(kernel: Kernel, target: Node, parts: Parts, number: int) -> Case:
    before, target.parts = target.parts, parts
    case = kernel.case()
    target.parts = before
    name = f"{case.name}_{number}"
    return Case(name, case.source.replace(case.name, name), case.launches)


def one_group(launch: Launch) -> Launch:
    x, y, z = (min(sizes) for sizes in zip(launch.size, launch.local))
    return replace(launch, size=(x, y, z))


# The kernel's indices rely only on upper bounds, so a launch may shrink.
LAUNCH_EDITS: list[Callable[[Launch], Launch]] = [
    lambda launch: replace(launch, aliased=False),
    lambda launch: replace(launch, offset=(0, 0, 0)),
    one_group,
    lambda launch: replace(launch, size=(launch.size[0], 1, 1)),
]


def reduce(kernel: Kernel, failure: Failure, comparison: Comparison) -> Failure:
    """Edits the kernel, and returns a failure of the same kind."""

    def still_failing(cases: list[Case]) -> list[Failure]:
        return [found for found in comparison.failures(cases) if found.kind == failure.kind]

    kernel.launches = (failure.launch,)
    for statements in (True, False, True):
        tried: set[tuple[Node, str]] = set()
        while True:
            untried = (
                (target, parts)
                for target, parts in edits(kernel, statements)
                if (target, "".join(map(str, parts))) not in tried
            )
            batch = [edit for edit, _ in zip(untried, range(BATCH))]
            if not batch:
                break
            cases = [edited(kernel, *edit, number) for number, edit in enumerate(batch)]
            failing = [found.case for found in still_failing(cases)]
            for case, (target, parts) in zip(cases, batch):
                if case not in failing:
                    tried.add((target, "".join(map(str, parts))))
            if failing:
                target, parts = batch[cases.index(min(failing, key=lambda case: len(case.source)))]
                target.parts = parts

    for shrink in LAUNCH_EDITS:
        launch = shrink(kernel.launches[0])
        if still_failing([replace(kernel.case(), launches=(launch,))]):
            kernel.launches = (launch,)
    return next(iter(still_failing([kernel.case()])), failure)
