"""Holds a tree's includes to the table of folders in docs/architecture.md.

A folder may include its own files and those of the rows above it.
"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
table = (root / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
rows = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
levels = {folder: level for level, row in enumerate(rows) for folder in re.findall("`(.*?)`", row)}


def folder_of(path):
    """The innermost folder of the table that holds a file of lib/ or include/weft/."""
    inner = re.sub("^(lib|include/weft)/", "", str(path.relative_to(root)))
    return next((str(up) for up in Path(inner).parents if str(up) in levels), None)


def is_internal(path):
    """The headers of users, directly in include/weft/ or for CUDA, are open to all."""
    return re.match("lib/|include/weft/[A-Z].*/", str(path.relative_to(root)))


def includes(path):
    return re.findall(r'^\s*#\s*include ["<](.*?)[">]', path.read_text(), re.MULTILINE)


def resolve(path, name):
    places = [path.parent, root / "include", root / "lib", root / "runtime"]
    found = (place / name for place in places if (place / name).is_file())
    return next((header.resolve() for header in found), None)


def faults_of(path):
    in_runtime = path.is_relative_to(root / "runtime")
    own = "Process" if in_runtime else folder_of(path)
    if not own:
        yield "is in no folder of the table"
        return
    for name in includes(path):
        header = resolve(path, name)
        if own in ("Process", "CUDART") and re.match("(llvm|clang|mlir)/", name):
            yield f"includes {name}, but must not need LLVM"
        if not header or not is_internal(header):
            continue
        other = folder_of(header)
        if other and other != own and levels[other] >= levels[own]:
            yield f"includes {name}, but {other} is not above {own}"


sources = [
    path
    for top in ("lib", "include/weft", "runtime")
    for path in sorted((root / top).rglob("*"))
    if path.suffix in (".c", ".cpp", ".def", ".h") and (top == "runtime" or is_internal(path))
]
faults = [f"{path.relative_to(root)} {fault}" for path in sources for fault in faults_of(path)]
faults += [
    f"the table has {folder}, which does not exist"
    for folder in levels
    if not any((root / top / folder).is_dir() for top in ("lib", "include/weft"))
]
print("\n".join(faults))
sys.exit(bool(faults))
