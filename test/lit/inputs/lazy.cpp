// RUN: %quick %s --format=json | %json \
// RUN:   '[n for n in b if "lazy-result" in kinds(n)] == ["filtered", "wrapped", "expression", "product", "unstarted"]'
#include <coroutine>
#include <eigen3/Eigen/Core>
#include <ranges>
#include <span>
#include <string_view>
#include <valarray>
#include <vector>

std::vector<int> numbers(100, 1);
auto odd = [](int n) { return n % 2 == 1; };

auto filtered() { return numbers | std::views::filter(odd); }
auto wrapped() { return numbers | std::views::transform(odd) | std::views::take(5); }
auto walked() { return std::ranges::distance(numbers | std::views::filter(odd)); }
std::span<int> part() { return std::span(numbers).first(3); }
auto range() { return std::ranges::subrange(numbers.begin() + 1, numbers.end()); }
std::string_view word(std::string_view text = "two words") { return text.substr(4); }

std::valarray<double> values(1.0, 100);
auto expression() { return values * values; }
std::valarray<double> evaluated() { return values * values; }

Eigen::Matrix2d matrix = Eigen::Matrix2d::Ones();
auto product() { return matrix * matrix; }
auto plain() { return (matrix * matrix).eval(); }
auto corner() { return matrix.block(0, 0, 1, 1); }

template <class Start> struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Start initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
  ~Task() { handle.destroy(); }
};
Task<std::suspend_always> unstarted() { ++numbers[0]; co_return; }
Task<std::suspend_never> started() { ++numbers[0]; co_return; }
