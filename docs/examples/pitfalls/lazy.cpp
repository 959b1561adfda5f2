#include <ranges>
#include <vector>

using Numbers = std::vector<int>;
auto odd = std::views::filter([](int n) { return n % 2; });

auto unwalked(const Numbers &v = Numbers(1000, 1)) { return v | odd; }
auto walked(const Numbers &v = Numbers(1000, 1)) { return std::ranges::distance(v | odd); }
