"""Reads and writes of images, and arithmetic on halves.

The runner picks the formats from `n` and `m`. Pixels of floats are small whole numbers, their
images' sides are powers of two, and coordinates are multiples of a quarter of a pixel, so every
way to filter them gives the same bits.
"""

from case import MAY_OVERHANG

from . import indices
from .expressions import integer
from .idioms import IdiomaticStatements
from .statements import Rule
from .syntax import OPAQUE, STATEMENT, Level, Node, node

PARAMETERS = (
    ", read_only image2d_t picture, read_only image2d_t plane, read_only image3d_t volume, "
    "write_only image2d_t canvas, sampler_t sampler"
)
# As in the runner.
SIZES = {"plane": (32, 8), "volume": (8, 4, 4)}


class ImageStatements(IdiomaticStatements):
    def simple_rules(self) -> list[Rule]:
        images = "images" in self.scope.features and self.scope.has_ids
        return super().simple_rules() + [
            (14 * images, self.read_integers),
            (14 * images, self.read_floats),
            (8 * images, self.write_integers),
            (20 * ("halves" in self.scope.features), self.use_halves),
        ]

    def coordinate(self, axis: str) -> Node:
        """An int that is often near the item's own place, and often outside the image."""
        scope = self.scope
        if scope.chance(0.15):
            return node(OPAQUE, "((int)($ % 64) - 9)", integer(scope, "uint", Level.ITEM, 0))
        near = f"(int)g{axis}" if scope.chance(0.7) else ""
        index = near or f"(int){indices.natural(scope, scope.any_level()).text}"
        return node(OPAQUE, f"({index} + {scope.pick(0, 0, 1, -1, 3, -5)})")

    def literal_sampler(self, normalized: bool, *filters: str) -> str:
        modes = ["CLAMP", "CLAMP_TO_EDGE"] + normalized * ["REPEAT", "MIRRORED_REPEAT"]
        return (
            f"const sampler_t s = CLK_NORMALIZED_COORDS_{str(normalized).upper()} | "
            f"CLK_ADDRESS_{self.scope.pick(*modes)} | CLK_FILTER_{self.scope.pick(*filters)};\n"
        )

    def fold_color(self, pattern: str) -> str:
        components = self.scope.random.sample("xyzw", self.scope.pick(1, 2, 4, 4))
        terms = (f"{pattern.format(each)} * {2 * n + 1}" for n, each in enumerate(components))
        return f"{self.accumulator()} += {' + '.join(terms)};\n"

    def read_integers(self) -> Node:
        place = self.scope.pick("(int2)($, $)", "(int2)($, $)", "((float2)($, $) + 0.5f)")
        pattern = (
            f"{{\n{self.literal_sampler(False, 'NEAREST')}"
            f"uint4 c = read_imageui(picture, s, {place});\n{self.fold_color('c.{}')}}}\n"
        )
        return node(STATEMENT, pattern, self.coordinate("x"), self.coordinate("y"))

    def read_floats(self) -> Node:
        scope = self.scope
        (image, sizes), normalized = scope.pick(*SIZES.items()), scope.chance(0.4)
        parts = [
            f"((float)${scope.pick('', '', ' * 0.25f', ' * 1.5f')}"
            f"{scope.pick('', ' + 0.5f', ' - 0.25f', ' + 1.0f')})" + normalized * f" / {size}"
            for size in sizes
        ]
        place = f"(float2)({', '.join(parts)})"
        if len(parts) == 3:
            place = f"(float4)({', '.join(parts)}, 0)"
        sampler = "s" if normalized or scope.chance(0.6) else "sampler"
        pattern = (
            f"{{\n{self.literal_sampler(normalized, 'NEAREST', 'LINEAR', 'LINEAR')}"
            f"float4 c = read_imagef({image}, {sampler}, {place});\n"
            f"{self.fold_color('(uint)(c.{} * 64)')}}}\n"
        )
        return node(STATEMENT, pattern, *map(self.coordinate, "xyz"[: len(sizes)]))

    def write_integers(self) -> Node:
        """Each item has one pixel, which may lie outside."""
        inside = "if (at.x < get_image_width(canvas) && at.y < get_image_height(canvas))\n"
        values = [integer(self.scope, "uint", Level.ITEM, 1) for _ in range(2)]
        pattern = (
            "{\nconst int2 at = (int2)(gx, gz * ny + gy);\n"
            f"{self.scope.pick(inside, MAY_OVERHANG)}"
            "write_imageui(canvas, at, (uint4)($, $ >> 20, (uint)g, n));\n}\n"
        )
        return node(STATEMENT, pattern, *values)

    def use_halves(self) -> Node:
        scope = self.scope
        result = scope.pick(
            "ha * hb + ha",
            "ha / (hb * hb + 1) - hb",
            "ha < hb ? ha * 3 : hb / 3",
            "(half)((float)ha * 1.1f)",
        )
        use = scope.pick(f"as_ushort((half)({result}))", f"(int)({result})")
        pattern = (
            "{\nhalf ha = (half)(char)$ / 7, hb = (half)(uchar)$ / 16 + 1;\n"
            f"{self.accumulator()} += {use};\n}}\n"
        )
        operands = [integer(scope, "uint", scope.any_level(), 1) for _ in range(2)]
        return node(STATEMENT, pattern, *operands)
