"""Prints kernels that call every builtin of Clang's opencl-c.h that Weft advertises.

usage: call_every_builtin.py COMPILER_HEADER OUTPUT_FLAGS

Writes to OUTPUT_FLAGS the options with which Clang compiles them.
"""

import re
import subprocess
import sys

with open(sys.argv[1]) as header:
    lists = re.findall(
        r"#define WEFT_OPENCL_C_(?:EXTENSIONS|FEATURES)((?:.*\\\n)*.*)", header.read()
    )
advertised = re.findall(r"\w+", " ".join(lists))
flags = ["-cl-std=CL3.0", "-Xclang", "-cl-ext=-all,+" + ",+".join(advertised)]
with open(sys.argv[2], "w") as output:
    print(*flags, file=output)

source = subprocess.run(
    ["clang", "--target=spir64", *flags, "-E", "-P", "-x", "cl", "-"],
    input="#include <opencl-c.h>",
    capture_output=True,
    text=True,
    check=True,
).stdout

declarations = []
for statement in source.split(";"):
    # The header declares the image functions even for a device without images.
    if "overloadable" in statement and "image" not in statement:
        plain = re.sub(r"__attribute__\(\(\w+\)\)|#.*", " ", statement)
        declarations.append(re.fullmatch(r"\s*(.*?)(\w+)\s*\((.*)\)\s*", plain, re.S).groups())
assert len(declarations) > 10000, "opencl-c.h was not understood"


def without_name(parameter):
    """The type of a parameter, which may or may not be named."""
    if "*" in parameter:
        return parameter[: parameter.rindex("*") + 1]
    words = parameter.replace("const ", "").split()
    return " ".join(words[: 2 if words[0] == "unsigned" else 1])


for start in range(0, len(declarations), 50):
    print(f"kernel void calls{start}(void) {{")
    for result, name, parameters in declarations[start : start + 50]:
        types = [without_name(p) for p in parameters.split(",") if p.strip() not in ("", "void")]
        # Volatile variables keep the calls from being folded or dropped.
        variables = "".join(f"{type} volatile a{i}; " for i, type in enumerate(types))
        call = f"{name}({', '.join(f'a{i}' for i in range(len(types)))})"
        if result.strip() != "void":
            call = f"{result.strip()} volatile result = {call}"
        print(f"  {{ {variables}{call}; }}")
    print("}")
