// Chooses between two maps over a range of sizes.
// JITBENCH: --set N=16..4096*16 --baseline=ordered
#include <map>
#include <random>
#include <unordered_map>
#include <vector>

constexpr int N = 16;

// Far more keys than the branch predictor can learn.
std::vector<int> keys = [] {
  std::vector<int> v(1 << 16);
  std::minstd_rand random;
  for (int &key : v) key = random() % N;
  return v;
}();
unsigned short turn;

template <class Map> Map filled() {
  Map map;
  for (int key = 0; key < N; ++key) map[key] = key;
  return map;
}

using Ordered = std::map<int, int>;
using Hashed = std::unordered_map<int, int>;
int ordered(const Ordered &map = filled<Ordered>()) { return map.at(keys[turn++]); }
int hashed(const Hashed &map = filled<Hashed>()) { return map.at(keys[turn++]); }
