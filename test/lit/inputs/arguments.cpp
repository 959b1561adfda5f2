// Inputs are made outside the timed region, which would otherwise take 1 ms.
// RUN: %quick %s --format=json --memory-limit=300M | %json \
// RUN:   'all(one["status"] == "ok" for one in b.values())' \
// RUN:   'all(b[n]["time_ns"] < 3e5 for n in ["shared", "fresh", "huge"])'
// RUN: %quick %s --latency --filter='square|shared' | FileCheck %s
// CHECK: · latency ·
// CHECK: shared {{.*}} throughput
// CHECK: square {{.*}} latency
// RUN: %exits 2 jitbench %s --latency --filter=shared | grep 'latency needs a benchmark'
// Contention can hide a drift.
// RUN: %retry jitbench %s --filter=grows --samples=600 --format=json | %json '"drift" in kinds("grows")'
#include <cstdlib>
#include <unistd.h>
#include <vector>

std::vector<int> slowly() { usleep(1000); return {1, 2}; }
long seen, state;
std::vector<long> history;

int shared(const std::vector<int> &v = slowly()) { return v[0]; }
void fresh(std::vector<int> v = slowly()) { if (v[0]++ != 1) std::abort(); }
char huge(std::vector<char> v = std::vector<char>(40 << 20, 1)) { return v[7]; }
void lasts(long &n = state) { if (n++ != seen++) std::abort(); }
long square(long x = 3) { return x * x; }
void grows() { history.push_back(0); for (long &x : history) x = x * 3 + 1; }
