// Code size and compile time are reported and gated.
// RUN: %quick %s --variant small=-Oz --variant large=-O3 -o %t.json -o %t.csv -o %t.md | FileCheck %s --check-prefix=PLAIN
// PLAIN: samples relative{{$}}
// RUN: %json 'all(x["compile_ns"] > 0 and x["compile_interval_ns"] is None for x in top["benchmarks"])' < %t.json
// RUN: grep ',code_bytes,compile_ns' %t.csv && grep '| code size |' %t.md
// RUN: jitbench %t.json --format=lnt --lnt-unit=ns | grep code_size
// RUN: jitbench %t.json --build-costs | grep -E '^sum \[small\] .* B +~[0-9.]+ %if emulated %{m?s%} %else %{ms%}$'

// The size is that of a native object's functions, a table's among them.
// RUN: clang++ -Oz -c %s -o %t.o && size=$(llvm-nm -S -t d %t.o | awk '$3 ~ /[Tt]/ && $4 !~ /sum/ { n += $2 } END { print n }')
// RUN: %quick %s -Oz --expect "dispatch == $size code-bytes" | grep 'Gate held'
// RUN: %exits 1 %quick %s --variant small=-Oz --variant large=-O3 --expect 'code-bytes(sum [large]) < code-bytes(sum [small])'
// RUN: %exits 1 %quick %s --expect 'compile-time(sum) < 1min' --expect 'compile-time(sum) < 1us' | FileCheck %s
// CHECK: code compile
// CHECK: Gate held: compile-time(sum) < 1min: sum compiles in
// CHECK: Gate failed
int data[1000], count = 1000;
int sum() { int s = 0; for (int i = 0; i < count; ++i) s += data[i] * data[i]; return s; }

static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }
int (*table[])(int) = {twice, thrice};
int dispatch() { return table[count & 1](count) + 1; }
