// RUN: %exits 3 %quick %s --threads=1,3 --timeout=2s --batch-time=1ms -o %t.json
// RUN: %json 'b["shares/threads=3"]["threads"] == 3' 'b["owns/threads=3"]["status"] == b["vector/threads=3"]["status"] == "ok"' \
// RUN:   '"timed out" in b["deadlocks/threads=3"]["error"]' '"SIGSEGV" in b["crashes/threads=3"]["error"]' \
// RUN:   'b["deadlocks/threads=1"]["status"] == b["crashes/threads=1"]["status"] == "ok"' \
// RUN:   'near(b["owns/threads=3"]["counters"]["calls_per_second"] * b["owns/threads=3"]["time_ns"], 3e9, 0.001)' \
// RUN:   'b["owns/threads=1"]["counters"]["scaling"] == 1' < %t.json
// RUN: taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" %quick %s --filter=shares --threads=2 | grep 'more threads than the 1 cores.*oversubscribed'
// RUN: %quick %s --function=fill --threads=2 --set n=10 --items=n --percentiles --time-limit=50ms | grep '^fill/n=10/threads=2'
// RUN: %exits 2 jitbench %s --threads=0 2>&1 | grep 'counts from 1 to 256'
#include <atomic>
#include <cstdlib>
#include <pthread.h>
#include <unistd.h>
#include <vector>

// Every thread gets the one object.
std::atomic<void *> seen;
void shares(std::atomic<long> &counter = *new std::atomic<long>) {
  void *known = seen.exchange(&counter);
  if (known && known != &counter) abort();
  ++counter;
}

// A fresh input is made by the thread that uses it, and is used once.
struct Own { pthread_t maker = pthread_self(); bool used = false; ~Own() { if (!used) abort(); } };
void owns(Own own = {}) {
  if (own.used || own.maker != pthread_self()) abort();
  own.used = true;
}

void fill(int *p, int n) { for (int i = 0; i < n; ++i) p[i] += i; }
void vector(std::vector<int> v = std::vector<int>(9)) { fill(v.data(), 9); }

void deadlocks() { while (gettid() != getpid()) pause(); }
void crashes() { if (gettid() != getpid()) *(volatile int *)0 = 1; }
