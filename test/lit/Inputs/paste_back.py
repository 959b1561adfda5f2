"""Prints the source that is named, with a caller for each benchmark in the JSON
on standard input, whose default arguments are the inputs that it reports."""

import json
import sys

print(open(sys.argv[1]).read())
for one in json.load(sys.stdin)["benchmarks"]:
    declared = ", ".join(f"{p['declaration']} = {p['value']}" for p in one["inputs"])
    passed = ", ".join(p["name"] for p in one["inputs"])
    name = one["name"]
    print(f"auto pasted_{name}({declared}) {{ return {name}({passed}); }}")
