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
    if "overloadable" in statement:
        plain = re.sub(r"__attribute__\(\(\w+\)\)|#.*", " ", statement)
        declarations.append(re.fullmatch(r"\s*(.*?)(\w+)\s*\((.*)\)\s*", plain, re.S).groups())
assert len(declarations) > 10000, "opencl-c.h was not understood"


def without_name(parameter):
    """The type of a parameter, which may or may not be named."""
    if "*" in parameter:
        return parameter[: parameter.rindex("*") + 1]
    words = parameter.replace("const ", "").split()
    return " ".join(words[: 2 if re.match("unsigned|_*(read|write)_", words[0]) else 1])


def is_handle(type):
    """Values of these types can come only from a kernel's parameters."""
    return "image" in type or type == "sampler_t"


print("#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
for start in range(0, len(declarations), 50):
    handles = {}
    body = ""
    for result, name, parameters in declarations[start : start + 50]:
        types = [without_name(p) for p in parameters.split(",") if p.strip() not in ("", "void")]
        # Volatile variables keep the calls from being folded or dropped.
        variables = "".join(f"{t} volatile a{i}; " for i, t in enumerate(types) if not is_handle(t))
        arguments = [
            handles.setdefault(t, f"h{len(handles)}") if is_handle(t) else f"a{i}"
            for i, t in enumerate(types)
        ]
        call = f"{name}({', '.join(arguments)})"
        if result.strip() != "void":
            call = f"{result.strip()} volatile result = {call}"
        body += f"  {{ {variables}{call}; }}\n"
    print(f"kernel void calls{start}({', '.join(map(' '.join, handles.items()))}) {{\n{body}}}")
