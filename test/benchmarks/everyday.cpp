// Kernels of the kind that people time, with containers, branches and the heap.
#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

auto keys = [] {
  std::vector<int> all(512);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::shuffle(all, std::mt19937(1));
  return all;
}();
auto tree = [] {
  std::map<int, int> map;
  for (int key : keys)
    map.emplace(key, key);
  return map;
}();
std::string text(2000, 'x');

long sum() { return std::reduce(keys.begin(), keys.end(), 0L); }
unsigned hash() {
  unsigned state = 2166136261;
  for (char letter : text)
    state = (state ^ letter) * 16777619;
  return state;
}
long search() {
  long total = 0;
  for (int key : keys)
    total += tree.find(key)->second;
  return total;
}
auto insert() {
  std::unordered_map<int, int> map;
  for (int key : keys)
    map[key] = key;
  return map.size();
}
long format() {
  long total = 0;
  for (char digits[16]; int key : keys)
    total += std::to_chars(digits, std::end(digits), key * 4099).ptr - digits + *digits;
  return total;
}
auto append() {
  std::string letters;
  for (int key : keys)
    letters.push_back('a' + key % 26);
  return letters;
}
