#include <algorithm>
#include <random>
#include <vector>

constexpr int N = 1000;

std::vector<int> distinct_ids() {
  std::vector<int> v(N);
  for (int i = 0; i < N; ++i) v[i] = i;
  std::shuffle(v.begin(), v.end(), std::mt19937(1));
  return v;
}

bool pairs(const std::vector<int> &v = distinct_ids()) {
  for (std::size_t i = 0; i < v.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (v[i] == v[j]) return true;
  return false;
}

bool sorting(const std::vector<int> &v = distinct_ids()) {
  std::vector<int> copy = v;
  std::sort(copy.begin(), copy.end());
  return std::adjacent_find(copy.begin(), copy.end()) != copy.end();
}
