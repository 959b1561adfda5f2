#include <vector>

bool has_duplicate(const std::vector<int> &v) {
  for (std::size_t i = 0; i < v.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (v[i] == v[j]) return true;
  return false;
}
