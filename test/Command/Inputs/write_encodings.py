"""Writes one kernel into the working folder, in each way that editors save text."""

from pathlib import Path

TEXT = """// Caf\xe9, 5 \xb0C
#include "six.h"
#define ANSWER \\
  (SIX * 7)
kernel void answer(global int *out) { *out = ANSWER; }
"""

Path("six.h").write_bytes(b"\xef\xbb\xbf/* \xe9 */\r\n#define SIX 6")
for name, data in {
    "plain": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "latin1": TEXT.encode("latin-1"),
    "utf16le": ("\ufeff" + TEXT).encode("utf-16-le"),
    "utf16be": ("\ufeff" + TEXT).encode("utf-16-be"),
    "unterminated": TEXT.rstrip().encode(),
    "terminator": TEXT.encode() + b"\0",
    "unmarked": TEXT.encode("utf-16-le"),
    "utf32": TEXT.encode("utf-32"),
}.items():
    Path(f"{name}.cl").write_bytes(data)
