// RUN: %as-native %s -fopenmp
// RUN: jitbench %s -fopenmp --function=total --samples=3 | FileCheck %s
// CHECK: total {{.*}} 3 ×
#include <cstdio>
#include <omp.h>

int mine = 1;
#pragma omp threadprivate(mine)

long total() {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10000; ++i) sum += i * mine;
  return sum;
}

int main() { std::printf("%ld %d\n", total(), omp_get_max_threads()); }
