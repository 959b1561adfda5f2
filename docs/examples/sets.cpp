#include <algorithm>
#include <set>
#include <unordered_set>
#include <vector>
using Tree = std::set<int>;
using Hash = std::unordered_set<int>;

struct Flat : std::vector<int> {
  void insert(int x) { push_back(x); }

  bool contains(int x) const { return std::find(begin(), end(), x) != end(); }
};

using Set = Tree;
constexpr int N = 100;

Set filled() {
  Set s;
  for (int i = 0; i < N; ++i)
    s.insert(2 * i);
  return s;
}

bool hit(const Set &s = filled(), int key = N) { return s.contains(key); }

bool miss(const Set &s = filled(), int key = N + 1) { return s.contains(key); }
