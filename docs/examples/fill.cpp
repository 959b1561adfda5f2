// Four ways to fill a vector of ten million elements.
#include <numeric>
#include <vector>

constexpr int N = 10'000'000;

std::vector<int> grown() {
  std::vector<int> v;
  for (int i = 0; i < N; ++i) v.push_back(i);
  return v;
}

std::vector<int> reserved() {
  std::vector<int> v;
  v.reserve(N);
  for (int i = 0; i < N; ++i) v.push_back(i);
  return v;
}

std::vector<int> indexed() {
  std::vector<int> v(N);
  for (int i = 0; i < N; ++i) v[i] = i;
  return v;
}

// The vector lasts from call to call, so no call pays for new pages.
std::vector<int> buffer(N);
void reused(std::vector<int> &v = buffer) { std::iota(v.begin(), v.end(), 0); }
