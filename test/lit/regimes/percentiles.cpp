// RUN: %retry %exits 1 jitbench %s --time-limit=200ms -o %t.json -o %t.html -o %t.csv --expect 'p90(spiky) < 5000 cycles' \
// RUN:   --expect 'p99(spiky) < 5 * p50(spiky)' --expect 'max(tiny) < 1s' > %t.txt && grep 'Gate held: p90' %t.txt && \
// RUN:   %json 'near(b["spiky"]["percentiles_ns"]["99"] / b["spiky"]["percentiles_ns"]["50"], 20, 0.5)' < %t.json
// RUN: FileCheck %s < %t.txt
// CHECK: single calls p50 p90 p99 p99.9 max calls interrupted
// CHECK: tiny < {{.*}} ns <
// CHECK: 'tiny' is too short to time singly
// CHECK: Gate held: p90(spiky) < 5000 cycles: spiky has a p90 of
// CHECK: Gate failed: p99(spiky)
// CHECK: Gate held: max(tiny)
// RUN: %json '"50" not in b["tiny"]["percentiles_ns"]' 'b["growing"]["percentiles_ns"]["max"] > 5000' < %t.json
// RUN: grep '<title>Single calls' %t.html && grep ',p99_ns,' %t.csv
// RUN: %exits 2 jitbench %s --expect 'p42(spiky) < 1s' 2>&1 | grep 'there are p50'
// RUN: %quick --percentiles --time-limit=1us -e 'usleep(1000)' --setup '#include <unistd.h>' | grep 'has no percentiles'
#include <vector>

unsigned calls;
#include <chain.h>
void spiky() { for (int i = ++calls % 25 ? 500 : 10000; i; --i) asm volatile(MULTIPLY_R11 ::: "r11", "cc"); }
int tiny(int x = 3) { return x * x; }
std::vector<long> all;
void growing() { all.push_back(1); }
