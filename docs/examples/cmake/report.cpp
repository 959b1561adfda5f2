#include <iostream>
#include <jitbench/timeit.h>
#include <words.h>

int main() {
  std::string text = "one, two and three";
  auto count = [&] { return count_words(text); };

  double seconds = jitbench::timeit(count);
  std::cout << seconds << " s\n";
  std::cout << jitbench::runperf(count, {.Name = "count", .Margin = 0.02}) << '\n';
}
