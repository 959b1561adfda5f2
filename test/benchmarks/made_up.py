#!/usr/bin/env python3
"""What it adds to a time that inputs are made up, and new for each call."""

from common import HERE, by_name, measure, row

NAMES = ["triple", "mix", "sum_of_four", "affine", "quotient", "add"]


def main() -> None:
    row("Body", "Fixed inputs", "Made up", "Added")
    for name in NAMES:
        fixed = f"{name}_fixed"
        results = measure(
            HERE / "made-up.cpp",
            *(f"--function={name}", f"--function={fixed}", f"--baseline={fixed}"),
            *("--time-limit=4s", "--noise=3%", "--margin=3%", "--check-results=off"),
        )
        cycles = by_name(results["benchmarks"], "cycles")
        added = cycles[name] - cycles[fixed]
        row(name, f"{cycles[fixed]:.2f}", f"{cycles[name]:.2f}", f"{added:+.2f}")


if __name__ == "__main__":
    main()
