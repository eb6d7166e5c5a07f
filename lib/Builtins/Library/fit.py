#!/usr/bin/python3
"""Prints Coefficients.h: the math library's polynomials and split constants.

    ./fit.py | clang-format-22 >Coefficients.h

Needs python3-mpmath. The build does not run it.
"""

from dataclasses import dataclass
from typing import Callable, Iterator, Optional

import mpmath as mp

mp.mp.dps = 60
Function = Callable[[mp.mpf], mp.mpf]
PRECISION = {"float": 24, "double": 53}


@dataclass
class Fit:
    """A polynomial P for which weight(x) * |P(x) - target(x)| is least."""

    name: str
    meaning: str
    target: Function
    weight: Function
    low: float
    high: float
    float_terms: Optional[int]
    double_terms: Optional[int]


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def remez(points: list, values: list, weights: list, first: int, terms: int) -> tuple[list, mp.mpf]:
    """The best coefficients of x**first to x**(terms - 1) on the points, and their error."""
    count = terms - first
    # A power of x that changes sign would keep the errors from alternating.
    signs = [mp.sign(x) ** first / w for x, w in zip(points, weights)]
    chosen = [(2 * i + 1) * len(points) // (2 * count + 2) for i in range(count + 1)]
    for _ in range(25):
        rows = [
            [points[j] ** k for k in range(first, terms)] + [(-1) ** i * signs[j]]
            for i, j in enumerate(chosen)
        ]
        *result, level = mp.lu_solve(rows, [values[j] for j in chosen])
        errors = [
            (mp.polyval(result[::-1], x) * x**first - v) / s
            for x, v, s in zip(points, values, signs)
        ]
        worst = max(map(abs, errors))
        if worst < 1.02 * abs(level):
            break
        chosen = []
        for j, error in enumerate(errors):
            if not chosen or error * errors[chosen[-1]] < 0:
                chosen.append(j)
            elif abs(error) > abs(errors[chosen[-1]]):
                chosen[-1] = j
        while len(chosen) > count + 1:
            chosen.pop(0 if abs(errors[chosen[0]]) < abs(errors[chosen[-1]]) else -1)
    return result, worst


def coefficients(fit: Fit, terms: int, bits: int, refits: int) -> tuple[list, mp.mpf]:
    """Fits again after rounding each of the first few, so that later ones make up for it."""
    size = 16 * terms
    points = [
        fit.low + (fit.high - fit.low) * mp.sin(mp.pi * (i + 0.5) / (2 * size)) ** 2
        for i in range(size)
    ]
    values, weights = [fit.target(x) for x in points], [abs(fit.weight(x)) for x in points]
    result: list = []
    while len(result) < terms:
        first = len(result)
        best, _ = remez(points, values, weights, first, terms)
        for value in best[: 1 if first < refits else None]:
            power = len(result)
            result.append(rounded(value, bits))
            values = [v - result[-1] * x**power for x, v in zip(points, values)]
    return result, max(abs(v * w) for v, w in zip(values, weights))


def exponential(name: str, base: str, log: mp.mpf, floats: int) -> Fit:
    reach = 0.3467 / log
    return Fit(
        name,
        f"({base}^x - 1) / x",
        lambda x: mp.expm1(x * log) / x,
        lambda x: x / mp.exp(x * log),
        -reach,
        reach,
        floats,
        11,
    )


def odd(
    name: str,
    text: str,
    function: Function,
    reach: float,
    floats: Optional[int],
    doubles: Optional[int],
) -> Fit:
    """For a function that is r + r^3 P(r^2)."""
    return Fit(
        name,
        f"({text}(r) - r) / r^3, where x = r^2",
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
        0,
        reach**2,
        floats,
        doubles,
    )


def scaled_erfc(x: mp.mpf) -> mp.mpf:
    a = 3 * (1 + x) / (1 - x)
    return mp.erfc(a) * mp.exp(a * a) * (1 + 2 * a)


def fits() -> Iterator[Fit]:
    yield exponential("exp", "e", mp.mpf(1), 5)
    yield exponential("exp2", "2", mp.ln2, 5)
    yield exponential("exp10", "10", mp.ln10, 6)
    yield Fit(
        "expm1",
        "(e^x - 1 - x) / x^2",
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x * x / mp.expm1(x),
        -0.3467,
        0.3467,
        5,
        11,
    )
    yield odd("sinh", "sinh", mp.sinh, 1, 3, 7)
    yield Fit(
        "log1p",
        "(log(1 + x) - x) / x^2",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x * x / mp.log1p(x),
        -0.2929,
        0.4143,
        8,
        None,
    )
    yield odd("atanh", "atanh", mp.atanh, 0.1716, 3, 7)
    yield Fit(
        "atanhRest",
        "(atanh(r) - r - r^3 / 3) / r^5, where x = r^2",
        lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1 - x / 3) / x**2,
        lambda x: x * x,
        0,
        0.1716**2,
        None,
        7,
    )
    yield odd("sin", "sin", mp.sin, 0.787, 3, 6)
    yield odd("wideSin", "sin", mp.sin, 1.572, 4, None)
    yield Fit(
        "cos",
        "(cos(r) - 1) / r^2, where x = r^2",
        lambda x: (mp.cos(mp.sqrt(x)) - 1) / x,
        lambda x: x / mp.cos(mp.sqrt(x)),
        0,
        0.787**2,
        4,
        7,
    )
    yield odd("atan", "atan", mp.atan, 1, 9, 20)
    yield odd("asin", "asin", mp.asin, 0.5, 5, 12)
    yield Fit(
        "erf",
        "erf(r) / r - 1, where x = r^2",
        lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
        lambda x: 1,
        0,
        1,
        7,
        12,
    )
    yield Fit(
        "erfinv",
        "erfinv(r) / r - 1, where x = r^2",
        lambda x: mp.erfinv(mp.sqrt(x)) / mp.sqrt(x) - 1,
        lambda x: 1,
        0,
        0.25,
        6,
        14,
    )
    for high, floats, doubles in (3, 7, None), (5, None, 17):
        yield Fit(
            "logErfc",
            "log2(erfc(1 + x))",
            lambda x: mp.log(mp.erfc(1 + x), 2),
            lambda x: mp.erfc(1 + x) + (1e-7 if x < 3 and high == 3 else 1e-15),
            0,
            high,
            floats,
            doubles,
        )
    for end, floats, doubles in (0.55, 10, None), (0.81, None, 23):
        yield Fit(
            "erfc",
            "erfc(a) exp(a^2) (1 + 2a) - 1, where x = (a - 3) / (a + 3)",
            lambda x: scaled_erfc(x) - 1,
            lambda x: 1 / scaled_erfc(x),
            -1,
            end,
            floats,
            doubles,
        )
    yield Fit(
        "gamma",
        "(1 / gamma(1 + x) - 1) / x",
        lambda x: (mp.rgamma(1 + x) - 1) / x,
        lambda x: x,
        -0.5,
        0.5,
        None,
        16,
    )


def literal(value: mp.mpf, kind: str) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}" + "f" * (kind == "float")


def split(value: mp.mpf, widths: list[int], kind: str) -> str:
    """Positive parts of the given numbers of bits, and then the rest."""
    parts = []
    for bits in widths:
        unit = mp.ldexp(1, mp.frexp(value)[1] - bits)
        parts.append(mp.floor(value / unit) * unit)
        value -= parts[-1]
    return ", ".join(literal(part, kind) for part in parts + [rounded(value, PRECISION[kind])])


def print_splits() -> None:
    print("// Constants as sums. The short parts have exact products with small integers.")
    for name, value, floats, doubles in [
        ("Ln2", mp.ln2, [15], [40]),
        ("Log10Of2", mp.log10(2), [15], [40]),
        ("Log2OfE", 1 / mp.ln2, [24], [53]),
        ("Log10OfE", 1 / mp.ln10, [24], [53]),
        ("HalfPi", mp.pi / 2, [24], [53]),
        ("HalfPiInFour", mp.pi / 2, [11, 11, 11], [30, 24, 30]),
        ("HalfPiInTwo", mp.pi / 2, [11], [28]),
    ]:
        size = len(floats) + 1
        print(f"template <typename T> constexpr T {name}[{size}] = ", end="")
        print(f"{{{split(value, doubles, 'double')}}};")
        print(f"template <> inline constexpr float {name}<float>[{size}] = ", end="")
        print(f"{{{split(value, floats, 'float')}}};")
    with mp.workprec(1400):
        bits = int(mp.ldexp(2 / mp.pi, 64 * 19))
    words = ", ".join(f"{bits >> 64 * i & 2**64 - 1:#018x}" for i in reversed(range(20)))
    print("\n/// 2 / pi, with one word before the point.")
    print(f"constexpr unsigned long TwoOverPi[] = {{{words}}};")


def main() -> None:
    print("//===- Coefficients.h - Generated by fit.py; do not edit --------*- C++ -*-===//\n")
    print('#pragma once\n\n#include "Arithmetic.h"\n\nnamespace weft {\n')
    print_splits()
    for fit in fits():
        for kind, terms in ("float", fit.float_terms), ("double", fit.double_terms):
            if terms:
                tries = [coefficients(fit, terms, PRECISION[kind], refits) for refits in range(3)]
                values, error = min(tries, key=lambda found: found[1])
                print(
                    f"\n/// {fit.meaning}.\n/// Adds an error of 2^{float(mp.log(error, 2)):.1f}."
                )
                listed = ", ".join(literal(value, kind) for value in values)
                print(
                    f"inline {kind} {fit.name}Poly({kind} X) {{ return polynomial(X, {listed}); }}"
                )
    print("\n} // namespace weft")


if __name__ == "__main__":
    main()
