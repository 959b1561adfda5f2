#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>

TEST_CASE("strings") {
  std::string text(GENERATE(8, 800), 'x');
  BENCHMARK("copy " + std::to_string(text.size())) { return text; };
}
