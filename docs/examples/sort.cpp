#include <algorithm>
#include <random>
#include <vector>

constexpr int N = 100'000;

std::vector<int> random_numbers() {
  std::vector<int> v(N);
  std::ranges::generate(v, std::minstd_rand());
  return v;
}

void sort(std::vector<int> v = random_numbers()) { std::sort(v.begin(), v.end()); }
void stable(std::vector<int> v = random_numbers()) { std::stable_sort(v.begin(), v.end()); }
