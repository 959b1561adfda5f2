// A default argument that writes to a variable is evaluated right before each call; each function aborts otherwise.
// RUN: %quick %s --format=json | %json 'all(one["status"] == "ok" for one in b.values())' 'len(b) == 9'
// RUN: %quick %s --filter=on_heap --expect 'on_heap > 1000 instructions'
// RUN: %quick %s --filter=by_value --percentiles --time-limit=50ms --expect 'by_value == 1 allocations'
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

std::map<std::string, int> remembered;
long made, used;

static std::string forget() {
  remembered.clear();
  return "pear";
}
static int forget_number() { return forget().size(); }
static int miss(const std::string &key) {
  if (!remembered.try_emplace(key).second) std::abort();
  return remembered.size();
}

int by_value(std::string key = forget()) { return miss(key); }
int by_reference(const std::string &key = forget()) { return miss(key); }
int by_number(int size = forget_number()) { return miss("pear") + size; }
void in_step(long number = ++made) { if (number != ++used) std::abort(); }
void fresh_in_step(std::vector<long> number = {++made}) { if (number[0] != ++used) std::abort(); }

std::vector<long> memo(99, -1);
static int forget_memo() { return memo.assign(99, -1), 80; }
static long fib(int n) { return n < 2 ? n : memo[n] >= 0 ? memo[n] : memo[n] = fib(n - 1) + fib(n - 2); }
long on_heap(int n = forget_memo()) { return fib(n); }

// Those that write nothing, or only once, or that build much data, are made once.
static std::vector<int> counted(int size) { return std::vector<int>(size, ++made); }
static const std::vector<int> &guarded() {
  static const auto table = counted(10);
  return table;
}
void pure(long &n = used) { if (n++ != made++) std::abort(); }
void set_up(const std::vector<int> &v = guarded()) { if (made != 1) std::abort(); }
void large(const std::vector<int> &v = counted(100000)) { if (made != 1) std::abort(); }
