"""Prints a line for each kernel in the IR on standard input, with what its variants assume."""

import re
import sys


def describe(parameters: str, attributes: str) -> str:
    facts = re.findall(r"facts=([^;\"]*)", attributes)[0]
    if "small-ids" not in facts:
        return "any-launch"
    words = re.findall(r"local=([0-9x]+)", attributes) or ["usual-size"]
    words += ["disjoint"] * ("disjoint-buffers" in facts)
    words += ["narrow"] * bool(re.search(r"items=1\b", attributes))
    words += ["unit-stride"] * ("weft-unit-stride" in parameters)
    return " ".join(words)


text = sys.stdin.read()
groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.MULTILINE))
kernels: dict[str, list[str]] = {}
for parameters, group in re.findall(r"^define (.*) (#\d+) ", text, re.MULTILINE):
    for name in re.findall(r'"weft-kernel"="(\w+)"', groups[group]):
        kernels.setdefault(name, []).append(describe(parameters, groups[group]))
for name, variants in kernels.items():
    print(f"{name}: {'; '.join(variants)}")
