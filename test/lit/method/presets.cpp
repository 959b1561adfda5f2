// Real clocks, so the bounds are wide. The unit tests pin the logic.
// RUN: jitbench %s --experiment=timeit --format=json | %json 'len(times("spin")) == 11' \
// RUN:   'b["spin"]["time_ns"] == sorted(times("spin"))[5]' '4e4 < b["spin"]["time_ns"] < 1e6' \
// RUN:   'b["spin"]["raw_ns"] > b["spin"]["time_ns"]' 'b["spin"]["overhead"]["timer_ns"] > 0'
// RUN: jitbench %s --samples=7 --warmups=3 --statistic=min --format=json | %json \
// RUN:   'len(times("spin", "warmup")) == 3' 'b["spin"]["time_ns"] == min(times("spin"))' 'b["spin"]["stop"] == "count"'
// RUN: jitbench %s --experiment=perftest --margin=0.000001 --max-samples=9 --format=json | %json \
// RUN:   'len(times("spin", "warmup")) == 5' 'b["spin"]["stop"] == "max-samples"' '"unconverged" in kinds("spin")'
// RUN: jitbench %s --repetitions=3 --samples=4 --format=json | %json 'len(b["spin"]["repetitions_ns"]) == 3' 'len(times("spin")) == 12'
// RUN: jitbench %s --samples=2 --warmups=1 --activity --histogram --time-report 2>&1 | FileCheck %s
// CHECK: benchmark from samples to
// CHECK: name outcome time objective timestamp host platform version run
// CHECK-NEXT: spin ok {{.*}} warmup {{[0-9-]+T[0-9:.]+Z}}
// CHECK-COUNT-2: spin ok {{.*}} sample
// CHECK: Where the time went:
// CHECK: measuring
#include <chrono>

void spin() {
  using namespace std::chrono;
  for (auto end = steady_clock::now() + 50us; steady_clock::now() < end;) {}
}
