"""A seeded generator of valid, race-free kernels, in OpenCL C or CUDA.

Validity holds by construction. Every value has a level that says among which items it is
uniform, and barriers and collectives appear only under control of a low enough level. Every
index has a known interval, every written cell has one owner between two barriers, every loop
has a bound, and no arithmetic overflows a signed type or leaves the finite floats.
A value that the language leaves open is used only in ways that do not depend on which it is.
"""
