// RUN: %quick %s --format=json | %json \
// RUN:   'all(one["status"] == "ok" and one["inputs"] for one in b.values())' \
// RUN:   'sorted(b) == "Counter::next Point::norm diagonal longest oldest pick sorted view".split()' \
// RUN:   'b["diagonal"]["inputs"][0]["remark"].startswith("all 16,384")'
// RUN: %quick %s --function='twice<float>' --function='Box<long>::get' | FileCheck %s --check-prefixes=CHECK%if !emulated %{,REAL%}
// RUN: %quick %s --function=view --set 'text="a b"' --format=json | %json 'len(top["benchmarks"][0]["inputs"]) == 1'
#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

enum class Side { Left = 3, Right = 9 };
struct Person { std::string name; int age; };
struct Point {
  float x, y;
  float norm() const { return x * x + y * y; }
};
class Counter {
  unsigned state;
public:
  explicit Counter(unsigned seed) : state(seed) {}
  unsigned next() { return state = state * 5 + 1; }
};

void sorted(std::vector<int> &v) {
  if (std::is_sorted(v.begin(), v.end()) && v[0] != v[1]) std::abort();
  std::sort(v.begin(), v.end());
}
double view(std::span<const double> v, std::string_view text) { return v.back() + text.back(); }
int oldest(const std::vector<Person> &all) { return std::ranges::max(all, {}, &Person::age).age; }
size_t longest(const std::map<int, std::string> &names) {
  if (names.size() < 900) std::abort();
  return names.begin()->second.size();
}
int pick(Side side, bool flip) {
  if (side != Side::Left && side != Side::Right) std::abort();
  return int(side) ^ flip;
}
// The vector has to grow, though it is on the heap.
double diagonal(const std::vector<double> &m, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) sum += m[i * n + j];
  return sum;
}

// CHECK:      twice<float>(float x, {{.*}} 0.5 to 1.6; new for each batch
// CHECK-NEXT:   int k = 2)
// CHECK-NEXT: Box<long>::get(const Box<long> &self)
// An emulator is so slow that smaller numbers are tried.
// REAL-SAME:    // any value
template <class T> T twice(T x, int k = 2) { return x * k; }
template <class T> struct Box {
  T value;
  T get() const { return value + 1; }
};
