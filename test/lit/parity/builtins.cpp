// RUN: %as-native %s -latomic
// RUN: %as-native %s -latomic --rtlib=compiler-rt
// RUN: %as-native %s -latomic -ffast-math
#include <atomic>
#include <complex>
#include <cstdio>

struct Quad { long parts[4]; };
std::atomic<Quad> quad;
volatile __int128 huge = 1'000'000'007;
volatile _Float16 small = 2.5;
#ifdef __aarch64__
#define HAS_VECTORS 1
volatile long double precise = 3;
#else
#define HAS_VECTORS !!__builtin_cpu_supports("sse2")
volatile __float128 precise = 3;
#endif
volatile float denormal = 1e-38f, shrink = 1e-4f;
volatile int power = 3;

int main() {
  quad = Quad{{4, 3, 2, 1}};
  std::complex<double> z(small, 1);
  volatile float product = denormal * shrink;
  std::printf("%ld %d %g %g %g %g %d %g\n", quad.load().parts[1], int(huge * huge * huge / (huge + 2) % 97),
              double(small * small), double(precise / 7), (z / std::conj(z)).real(), __builtin_powi(small, power),
              HAS_VECTORS, product);
}
