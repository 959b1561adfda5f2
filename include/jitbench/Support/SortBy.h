// A stable sort. That of libstdc++ 12 draws a deprecation warning from Clang.

#ifndef JITBENCH_SUPPORT_SORTBY_H
#define JITBENCH_SUPPORT_SORTBY_H

#include <algorithm>
#include <functional>
#include <vector>

namespace jitbench {

template <typename Container, typename Projection>
void sortBy(Container &All, Projection Key) {
  std::vector<
      std::pair<std::decay_t<decltype(std::invoke(Key, All.front()))>, size_t>>
      Order;
  Order.reserve(All.size());
  for (const auto &Each : All)
    Order.emplace_back(std::invoke(Key, Each), Order.size());
  std::sort(Order.begin(), Order.end());
  Container Sorted;
  for (const auto &Place : Order)
    Sorted.push_back(std::move(All[Place.second]));
  All = std::move(Sorted);
}

} // namespace jitbench

#endif
