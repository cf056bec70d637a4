#!/usr/bin/env python3
"""Computes the polygon behind the bound on division steps, and writes it as a Lean module.

Nothing here is trusted: `Theory/Divsteps/Polygon.lean` checks every number again.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

TARGET = Path(__file__).resolve().parent.parent / "lean/Limbsmith/Theory/Divsteps/Data.lean"

P, Q = 396, 535  # One step shrinks the norm by P / Q, which is at most 2^(-4096/9437).
TAIL = 4  # Rounds with at least this many halvings share one pair of inclusions.
SCALE = 2**22  # The size of the integers that describe an edge.
MARGIN = 2e-5  # The polygon is built for a slightly smaller factor, so that rounding does no harm.

N = TypeVar("N", int, float)
Vertex = tuple[float, float]
Edge = tuple[int, int]


def det(u: tuple[N, N], v: tuple[N, N]) -> N:
    return u[0] * v[1] - u[1] * v[0]


def turns_left(a: tuple[N, N], b: tuple[N, N], c: tuple[N, N]) -> bool:
    return det((b[0] - a[0], b[1] - a[1]), (c[0] - a[0], c[1] - a[1])) > 0


def half_hull(points: list[tuple[N, N]]) -> list[tuple[N, N]]:
    chain: list[tuple[N, N]] = []
    for point in points:
        while len(chain) > 1 and not turns_left(chain[-2], chain[-1], point):
            chain.pop()
        chain.append(point)
    return chain[:-1]


def hull(points: Iterable[tuple[N, N]]) -> list[tuple[N, N]]:
    """The vertices of the convex hull, counterclockwise."""
    ordered = sorted(set(points))
    return half_hull(ordered) + half_hull(ordered[::-1])


def sides(polygon: list[tuple[N, N]]) -> list[tuple[tuple[N, N], tuple[N, N]]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def ends(k: int) -> tuple[int, int]:
    """The extreme values of t in a round, which takes (f, 2^k h) to (h, (t h - f) / 2^(k+1))."""
    return (1, (2 << k) - 1) if k < TAIL else (0, 2 << k)


def invariant_polygon() -> list[Vertex]:
    """The least symmetric polygon that holds (1, 0) and (1, 1) and is stable under all rounds."""
    shrink = P / Q * (1 - MARGIN)
    polygon = hull([(1.0, 0.0), (1.0, 1.0), (-1.0, 0.0), (-1.0, -1.0)])
    for _ in range(1000):
        images = [
            (y / 2**k / shrink ** (2 * k + 1), (t * y / 2**k - x) / 2 ** (k + 1) / shrink ** (2 * k + 1))
            for k in range(TAIL + 1)
            for t in ends(k)
            for x, y in polygon
        ]
        bigger = hull(polygon + images)
        if bigger == polygon:
            return polygon
        polygon = bigger
    sys.exit("the polygon does not settle")


def edge_functionals(polygon: list[Vertex]) -> list[Edge]:
    return hull(
        (round(SCALE * (v[1] - u[1]) / det(u, v)), round(SCALE * (u[0] - v[0]) / det(u, v)))
        for u, v in sides(polygon)
    )


def certificate(edges: list[Edge], k: int, t: int) -> list[int]:
    """For each edge, the index of the two neighbouring edges that imply its pull-back."""
    power, indices = 1 << k, []
    for a, b in edges:
        w = (-power * b, 2 * power * a + t * b)
        i, u, v = next((i, u, v) for i, (u, v) in enumerate(sides(edges)) if min(det(u, w), det(w, v)) >= 0)
        if (det(u, w) + det(w, v)) * Q ** (2 * k + 1) > det(u, v) * 2 * power * power * P ** (2 * k + 1):
            sys.exit(f"the inclusion fails at k = {k}, t = {t}")
        indices.append(i)
    return indices


def lean_list(items: Sequence[object], per_line: int) -> str:
    rows = [", ".join(map(str, items[i : i + per_line])) for i in range(0, len(items), per_line)]
    return "[" + ",\n   ".join(rows) + "]"


def lean_module(edges: list[Edge]) -> str:
    least, greatest = (
        lean_list([lean_list(certificate(edges, k, ends(k)[side]), 29) for k in range(TAIL + 1)], 1)
        for side in (0, 1)
    )
    return f"""\
/-! The polygon and its certificates. Written by `scripts/divstep_polygon.py`; do not edit. -/
namespace Limbsmith.Divsteps.Polygon

/-- One step shrinks the norm by `P / Q`. -/
def P : Int := {P}
def Q : Int := {Q}

/-- The norm of `(1, 1)`. -/
def unit : Int := {max(a + b for a, b in edges)}

/-- Rounds with at least this many halvings are treated together. -/
def tail : Nat := {TAIL}

/-- The polygon's edges as linear functionals, counterclockwise. -/
def edges : List (Int × Int) :=
  {lean_list(edges, 5)}

/-- Inclusion certificates for the least `t`, indexed by `k`. -/
def certLo : List (List Nat) :=
  {least}

/-- Inclusion certificates for the greatest `t`, indexed by `k`. -/
def certHi : List (List Nat) :=
  {greatest}

end Limbsmith.Divsteps.Polygon
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare with the module instead of writing it")
    check = parser.parse_args().check
    text = lean_module(edge_functionals(invariant_polygon()))
    if not check:
        TARGET.write_text(text, encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != text:
        sys.exit(f"{TARGET} is out of date; run this script without --check")


if __name__ == "__main__":
    main()
