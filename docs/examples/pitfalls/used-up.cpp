#include <algorithm>
#include <random>
#include <vector>

std::vector<int> numbers = [] {
  std::vector<int> v(200);
  std::ranges::generate(v, std::minstd_rand());
  return v;
}();

void in_place() { std::ranges::sort(numbers); }
void fresh(std::vector<int> v = numbers) { std::ranges::sort(v); }
