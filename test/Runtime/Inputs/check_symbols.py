"""Compares a library's exports with its version script and with its header."""

import re
import subprocess
import sys
from pathlib import Path

library, script, header = sys.argv[1:]

symbols = subprocess.check_output(["llvm-nm", "-D", "--defined-only", library], text=True)
exported = {line.split()[-1] for line in symbols.splitlines() if line.split()[-2] != "A"}
listed = {
    f"{name}@@{version}"
    for version, body in re.findall(r"^(\S+) \{(.*?)\}", Path(script).read_text(), re.S | re.M)
    for name in re.findall(r"(\w+);", body)
}
function = r"^(?!static|typedef)\w.*?\b(weft_\w+)\("
declared = set(re.findall(function, Path(header).read_text(), re.M))

assert exported == listed, f"the library and its list differ in {sorted(exported ^ listed)}"
names = {symbol.split("@")[0] for symbol in listed}
assert names == declared, f"the list and the header differ in {sorted(names ^ declared)}"
