"""Fails unless each argument, a Python expression, is true of the JSON on
standard input. `top` is the whole, `b` maps names to benchmarks and `c` to
comparisons."""

import json
import sys


def contains(whole, part):
    """Objects may have gained members."""
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


top = json.load(sys.stdin)
scope = {
    "top": top,
    "b": {one["name"]: one for one in top.get("benchmarks", [])},
    "c": {one["name"]: one for one in top.get("comparisons", [])},
    "holds": lambda whole, path: contains(whole, json.load(open(path))),
    "near": lambda value, truth, share: abs(value - truth) <= share * truth,
}
scope["kinds"] = lambda name: [w["kind"] for w in scope["b"][name]["warnings"]]
scope["times"] = lambda name, objective="sample": [
    row["time_ns"]
    for row in scope["b"][name]["activity"]
    if row["objective"] == objective
]
for claim in sys.argv[1:]:
    if not eval(claim, scope):
        for one in scope["b"].values():
            one.pop("activity", None)
        sys.exit(f"not true: {claim}\n{json.dumps(top, indent=1)}")
