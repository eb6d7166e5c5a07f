"""Writes programs on either side of the compiler's limits into the working folder."""

from pathlib import Path


def kernel(body):
    start = "kernel void k(global int *p) { int i = get_global_id(0), x = p[i]; "
    return start + body + " p[i] = x; }\n"


def doubling(first, step):
    return first + "".join(step.format(n + 1, n) for n in range(40))


for name, text in {
    "file": "",
    "macros": doubling("#define M0 ;;;;;;;;\n", "#define M{0} M{1} M{1}\n") + kernel("M40"),
    "arguments": "#define A(x) x x\n" + kernel("A(" * 40 + "x++;" + ")" * 40),
    "directive": doubling("#define M0 +1\n", "#define M{0} M{1} M{1}\n") + "#if M40\n#endif\n" * 2,
    "sum": kernel("x = x" + " + x" * 40000 + ";"),
    "negations": kernel("x = " + "~" * 40000 + "x;"),
    "chain": kernel("if (x) x++;" + " else if (x) { x++; }" * 5000),
    "brackets": kernel("x = " + "(" * 3000 + "x" + ")" * 3000 + ";"),
    "inlining": doubling("void f0() { barrier(0); }\n", "void f{0}() {{ f{1}(); f{1}(); }}\n")
    + kernel("f40();"),
    "barriers": kernel("p[x]++; barrier(CLK_GLOBAL_MEM_FENCE);" * 4097),
    "private": kernel("int a[1 << 28]; a[x] = 1; x = a[i];"),
    "local": kernel("local int a[1 << 28]; a[x] = 1; barrier(CLK_LOCAL_MEM_FENCE); x = a[i];"),
    "constant": "constant int a[1 << 30] = {1};" + kernel("x = a[x];"),
    "endless": '#include "/dev/zero"\n',
    "long_sum": kernel("x = 7" + " + 0" * 32000 + ";"),
    "long_negations": kernel("x = " + "~" * 32000 + "7;"),
    "long_chain": kernel("if (0) x++;" + " else if (0) x++;" * 4000 + " else x = 7;"),
    "deep_brackets": kernel("x = " + "(" * 2000 + "7" + ")" * 2000 + ";"),
    "table": "constant int a[] = {" + "-7, " * 100000 + "};" + kernel("x = -a[i];"),
    "pragma": "#pragma clang __debug crash\n" + kernel("x = 7;"),
}.items():
    Path(f"{name}.cl").write_text(text)

with open("file.cl", "wb") as sparse:
    sparse.truncate(65 << 20)
