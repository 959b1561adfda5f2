"""Checks that no mutant is equal where a native run tells it from its kernel.

Usage: mutations.py SEED MUTANTS_PER_KERNEL CLANG
"""

import collections
import ctypes
import itertools
import json
import os
import pathlib
import random
import re
import signal
import subprocess
import sys

SWAPS = {
    "<": ["<=", ">"], "<=": ["<"], ">": [">=", "<"], ">=": [">"],
    "==": ["!=", ">="], "!=": [">"], "&&": ["||"], "||": ["&&"],
    "+": ["-"], "-": ["+"], "+=": ["-=", "="], "&": ["|"], "^=": ["|="],
}
TOKEN = re.compile(r"\b\d+\b|(?<= )[-+<>=!&|^]{1,2}(?= )")
LIMITS = {"int": (-2**31, 2**31 - 1), "unsigned": (0, 2**32 - 1),
          "char": (-128, 127), "float": (-3.4e38, 3.4e38)}


def mutants(line):
    for token in TOKEN.finditer(line, line.index("{")):
        text = token.group()
        others = ([int(text) + 1, int(text) - 1] if text.isdigit()
                  else SWAPS.get(text, []))
        for other in others:
            yield f"{line[:token.start()]}({other}){line[token.end():]}" \
                if text.isdigit() else \
                f"{line[:token.start()]}{other}{line[token.end():]}"


def boundaries(text, kind):
    """Zero, the limits, and what is compared with and its neighbours."""
    low, high = LIMITS[kind]
    compared = re.findall(r"(?:[<>]=?|[=!]=|case) \(?(-?\d+)", text)
    values = {0, low, high} | {int(constant) + step for constant in compared
                               for step in (-1, 0, 1)}
    return sorted(value for value in values if low <= value <= high)


def answers(library, name, head, text):
    """All that the function gives on boundary values."""
    function = getattr(library, name)
    function.restype = {"int": ctypes.c_int, "long": ctypes.c_long,
                        "float": ctypes.c_float}[head.split()[0]]
    draw = random.Random(1)
    if "char" in head:
        letters = [value % 256 for value in boundaries(text, "char") if value]
        return [function(bytes(draw.choices(letters, k=length)))
                for length in range(40)]
    if "*" not in head:
        kind = re.search(r"\((\w+)", head).group(1)
        wrap = ctypes.c_float if kind == "float" else ctypes.c_uint
        return [function(*map(wrap, values)) for values in itertools.product(
            boundaries(text, kind), repeat=head.count(",") + 1)]
    found = []
    for length in range(40):
        array = ctypes.c_int * 64
        out = array(*[9] * 64)
        given = array(*draw.choices(boundaries(text, "int"), k=64))
        arguments = [out] * ("out" in head) + [ctypes.byref(given, 16), length]
        found.append((function(*arguments), list(out)))
    return found


def native_differs(libraries, name, head, text):
    if not (child := os.fork()):
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
        old, new = (answers(one, name, head, text) for one in libraries)
        os._exit(old != new)
    return os.waitpid(child, 0)[1] != 0


def main():
    seed, each, clang = sys.argv[1:]
    draw = random.Random(seed)
    source = pathlib.Path(__file__).with_name("mutation-kernels.c")
    kernels = source.read_text().splitlines()[1:]
    pairs = {}
    for line in kernels:
        name = re.search(r"(\w+)\(", line).group(1)
        choices = list(mutants(line))
        # A switch cannot have one case twice.
        choices = [one for one in choices
                   if not re.search(r"case \((3|5|10)\).*case \1:", one)]
        for number, mutant in enumerate(
                draw.sample(choices, min(int(each), len(choices)))):
            own = f"{name}_{number}"
            pairs[own] = [text.replace(name + "(", own + "(")
                          for text in (line, mutant)]

    libraries = []
    for side, stem in enumerate(["old", "new"]):
        pathlib.Path(f"{stem}.c").write_text(
            "".join(pair[side] + "\n" for pair in pairs.values()))
        subprocess.run([clang, "-w", "-O0", "-shared", "-fPIC", f"{stem}.c",
                        "-o", f"{stem}.so"], check=True)
        libraries.append(ctypes.CDLL(f"./{stem}.so"))
    run = subprocess.run(
        ["jitbench", "new.c", "--against=old.c", "-w", "-O1", "--samples=3",
         "--warmups=0", "--time-limit=1ms", "--batch-time=10us",
         "--timeout=200ms", "--predictor=trained", "--format=json"],
        capture_output=True, text=True)
    results = {one["name"]: one
               for one in json.loads(run.stdout)["comparisons"]}

    counts = collections.Counter()
    missed = []
    for name, (old, new) in pairs.items():
        differs = native_differs(libraries, name, old.split("{")[0], old + new)
        # A mutant that fails on the timed inputs has no comparison.
        result = results.get(name, {"results": "not compared"})["results"]
        counts["told apart" if differs else "not told apart", result] += 1
        if differs and result in ("equal", "close"):
            missed.append(new)
    print(len(kernels), "kernels,", len(pairs), "mutants")
    for (native, result), count in sorted(counts.items()):
        print(f"natively {native}: {count} {result}")
    print(*missed, sep="\n")
    return bool(missed) or counts["told apart", "different"] < len(pairs) / 2


sys.exit(main())
