// OTHER stands for a miscompilation, or for a harmless change.
// RUN: %quick %s -w --variant a= --variant b=-DOTHER --time-limit=1ms --format=json \
// RUN:   | %json 'len(c) == 23' 'all(one["results"] == name.split("::")[1] for name, one in c.items())' \
// RUN:     'all(("different-result" in [w["kind"] for w in one["warnings"]]) == (one["variant"] == "b" and "different::" in one["name"]) for one in top["benchmarks"])' \
// RUN:     'c["is::different::member"]["results_detail"].startswith("gives result.weights[2] = 4, where")' \
// RUN:     '"gives 3" in c["is::different::member"]["results_detail"]' \
// RUN:     'c["is::different::variable"]["results_detail"].startswith("leaves out.size() = 101")'
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#ifdef OTHER
constexpr int D = 1;
#define CHANGED asm volatile(".rept 200\n nop\n .endr")
#else
constexpr int D = 0;
#define CHANGED asm volatile(".rept 100\n nop\n .endr")
#endif

struct Padded { char c; long l; };
struct Record { int id; std::string name; std::vector<float> weights; unsigned bits : 3; };
union Either { int i; float f; };
int n = 100, buffer[8];
float third = 1.f / 3;
std::vector<int> out;

static std::unordered_set<int> scattered() {
  std::unordered_set<int> all(D ? 1000 : 1);
  for (int i = 0; i < n; ++i) all.insert(i * 37);
  return all;
}

namespace is::equal {
Padded padding() {
  Padded p;
  std::memset(&p, 1 + D, sizeof p);
  asm volatile("" : : "r"(&p) : "memory");
  p.c = 1, p.l = n;
  return p;
}
auto unordered() { return scattered(); }
void timed_output() { CHANGED; std::printf("%d in %.1f s at %p\n", n, std::clock() / 1e9 + D, (void *)&n); }
int scratch(std::vector<int> v = {9, 3, 1, 2, 7, 8, 5}) {
  D ? std::sort(v.begin(), v.end()) : std::nth_element(v.begin(), v.begin() + 3, v.end());
  return v[3];
}
int *into_variable(int *p = buffer) { CHANGED; *p = n; return p + 2; }
}

namespace is::close {
float rounding() { CHANGED; return third * (1 + D * 1e-6f); }
void printed() { std::printf("%.3f\n", third + D * 1e-3); }
}

namespace is::different {
Record member() { return {n, "text", {1, 2, 3.f + D}, 5}; }
Record bit_field() { return {n, "text", {1, 2, 3}, 5u + D}; }
auto mapped() { return std::map<int, int>{{1, n}, {2, n + D}}; }
auto owned() { return std::make_unique<Padded>(Padded{1, n + D}); }
std::optional<int> absent() { CHANGED; return n > D * 1000 ? std::optional(n) : std::nullopt; }
void variable() { out.assign(n + D, 1); }
void by_reference(std::string &s = *new std::string("abc")) { CHANGED; s[1] = 'x' + D; }
void own_copy(std::vector<int> v = {3, 1, 2}) { std::sort(v.begin(), v.end() - D); }
void beside_time() { std::printf("%d in %ld\n", n + D, std::clock()); }
int *position(int *p = buffer) { CHANGED; return p + n / 100 + D; }
}

namespace is::unchecked {
long address() { CHANGED; return reinterpret_cast<long>(&n) + D; }
long seconds() { return std::time(nullptr) + D; }
int unwritten() {
  int *p = static_cast<int *>(std::malloc(400));
  asm volatile("" : : "r"(p) : "memory");
  int value = p[20] + D;
  std::free(p);
  return value;
}
auto order() { auto all = scattered(); return std::vector<int>(all.begin(), all.end()); }
Either either() { CHANGED; return {n + D}; }
int other_input(int x = D) { CHANGED; return x * n; }
}
