// Test cases for either version of Catch2, and the names that they give.
#include <fstream>
#include <stdexcept>
#ifndef SCALE
#define SCALE 1
#endif
unsigned state = 3;
[[gnu::noinline]] unsigned spin(int n) {
  unsigned own = state;
  for (n *= SCALE; n--; own *= own)
    asm volatile("" : "+r"(own));
  return state = own;
}

// CHECK: short
// CHECK-NEXT: long
// CHECK-NEXT: spinning/one/same
// CHECK-NEXT: spinning/two/same
TEST_CASE("spinning", "[!benchmark]") {
  int length = 100;
  bool ran = false;
  BENCHMARK("short") { return ran = true, spin(length); };
  REQUIRE(ran);
  SECTION("one") {
    BENCHMARK_ADVANCED("long")(Catch::Benchmark::Chronometer meter) {
      spin(100000);
      meter.measure([&] { return spin(10 * length); });
    };
    BENCHMARK("same") { return spin(20); };
  }
  SECTION("two") { BENCHMARK("same") { return spin(30); }; }
}

// CHECK-NEXT: generated 10
// CHECK-NEXT: generated 20
// CHECK-NEXT: each/1
// CHECK-NEXT: each/2
// CHECK-NEXT: last
// CHECK-NOT: {{.}}
TEST_CASE("generators") {
  int n = GENERATE(10, 20);
  BENCHMARK("generated " + std::to_string(n)) { return spin(n); };
}

TEST_CASE("namesakes") {
  int n = GENERATE(10, 20);
  BENCHMARK("each") { return spin(n); };
}

TEST_CASE("hidden", "[.]") { std::ofstream("hidden-ran"); }
TEST_CASE("an ordinary test that fails") { REQUIRE(false); }

#ifdef FAULTS
TEST_CASE("after") {
  int calls = 0;
  SECTION("bad") {
    BENCHMARK("checked after") { return ++calls; };
    CHECK(calls == 0);
  }
  SECTION("good") { BENCHMARK("sound") { return spin(10); }; }
}
TEST_CASE("never reached") {
  REQUIRE(1 == 2);
  BENCHMARK("unreached") { return spin(10); };
}
TEST_CASE("exceptions") { BENCHMARK("throws") { throw std::runtime_error("no luck"); }; }
TEST_CASE("signals") { BENCHMARK("crashes") { return *(volatile int *)nullptr; }; }
[[gnu::noinline, gnu::const]] static long fibonacci(long n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
TEST_CASE("optimized") {
  BENCHMARK_ADVANCED("unmeasured")(Catch::Benchmark::Chronometer) {};
  BENCHMARK("nothing") {};
  BENCHMARK_ADVANCED("hoisted")(Catch::Benchmark::Chronometer meter) {
    meter.measure([] { return fibonacci(15); });
  };
}
#endif
