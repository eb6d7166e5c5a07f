"""Fails if the IR on standard input has lost the complaint of any EXPECT in the given file."""

import re
import sys
from pathlib import Path

written = len(re.findall(r"^ +EXPECT", Path(sys.argv[1]).read_text(), re.M))
left = set(re.findall(r"FAILED: line (\d+)", sys.stdin.read()))
if not written or len(left) != written:
    sys.exit(f"of {written} expectations, only these lines are left: {sorted(map(int, left))}")
