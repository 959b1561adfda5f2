#include <algorithm>
#include <random>
#include <vector>

std::vector<int> numbers(unsigned seed) {
  std::vector<int> v(500);
  std::ranges::generate(v, std::minstd_rand(seed));
  return v;
}
unsigned seeds;

void same_input(std::vector<int> v = numbers(1)) { std::ranges::sort(v); }
void new_input(std::vector<int> v = numbers(++seeds)) { std::ranges::sort(v); }
