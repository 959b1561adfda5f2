// Each body twice: on made-up inputs, and on default arguments of that size.
#include <vector>

#define BOTH(result, name, parameters, defaults, body)                         \
  result name parameters { body; }                                             \
  result name##_fixed defaults { body; }

BOTH(unsigned, triple, (unsigned x), (unsigned x = 7), return x * 3)
BOTH(unsigned, mix, (unsigned x), (unsigned x = 7),
     x ^= x >> 16; x *= 0x7feb352d; return x ^ x >> 15)
BOTH(long, sum_of_four, (long a, long b, long c, long d),
     (long a = 1, long b = 2, long c = 3, long d = 4), return a + b + c + d)
BOTH(double, affine, (double a, double x, double b),
     (double a = 1, double x = 2, double b = 3), return a * x + b)
BOTH(double, quotient, (double a, double b), (double a = 1, double b = 3), return a / b)

std::vector<float> xs(1000, 1), ys(1000, 1);
BOTH(void, add, (float *__restrict y, const float *__restrict x, int n),
     (float *__restrict y = ys.data(), const float *__restrict x = xs.data(), int n = 1000),
     for (int i = 0; i < n; ++i) y[i] += x[i])
