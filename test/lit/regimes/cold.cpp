// RUN: %retry jitbench %s --cold --time-limit=300ms -o %t.json > %t.txt && %json \
// RUN:   'all(b[n]["time_ns"] > 3 * b[n]["hot_ns"] for n in ["on_heap", "in_global", "fresh"])' \
// RUN:   'near(b["chain"]["time_ns"], b["chain"]["hot_ns"], 0.5)' < %t.json
// RUN: %json 'top["context"]["regime"]["cold"]' < %t.json && FileCheck %s < %t.txt
// CHECK: · cold ·
// CHECK: samples relative hot
// CHECK: cold: globals, constants, heap and inputs are flushed

// A cold run is never taken for a hot one.
// RUN: %quick %s --filter=chain --against %t.json | grep 'the cache was cold'
// RUN: %exits 2 %quick %s --against %t.json --fail-if-slower=5% 2>&1 | grep 'is a cold run and this one is hot'
// RUN: jitbench %t.json --format=gbench | grep '"name": "chain/cold"'
// RUN: jitbench %t.json --format=csv | grep ',hot_ns$'

// RUN: %exits 2 jitbench %s --cold --threads=2 2>&1 | grep -e '--cold and --threads mean nothing together'
// RUN: %exits 2 jitbench %s --cold --latency 2>&1 | grep -e '--cold and --latency'
// RUN: %exits 2 jitbench %s --cold --once 2>&1 | grep -e '--cold needs a measurement'
// RUN: %exits 2 jitbench %t.json --cold 2>&1 | grep -e '--cold needs a source'
// RUN: %exits 2 jitbench %root/docs/examples/google.cpp --cold 2>&1 | grep -e '--cold does not apply'
#include <array>
#include <vector>

using Ring = std::array<unsigned, 64 * 64>;
template <typename T> T ring(T r) {
  for (unsigned i = 0; i < 64; ++i) r[i * 64] = (i * 29 + 7) % 64 * 64;
  return r;
}
template <typename T> unsigned walk(const T &r) {
  unsigned at = 0;
  for (int i = 0; i < 64; ++i) at = r[at];
  return at;
}
Ring global = ring(Ring());

unsigned in_global() { return walk(global); }
unsigned on_heap(const std::vector<unsigned> &r = ring(std::vector<unsigned>(64 * 64))) { return walk(r); }
unsigned fresh(std::vector<unsigned> r = ring(std::vector<unsigned>(64 * 64))) { return walk(r); }
#include <chain.h>
void chain() { for (int i = 0; i < 1000; ++i) asm volatile(MULTIPLY_R11 ::: "r11", "cc"); }
