#include <stdio.h>
#include <stdlib.h>

static int is_prime(int n) {
  for (int d = 2; d * d <= n; ++d)
    if (n % d == 0) return 0;
  return 1;
}

int main(int argc, char **argv) {
  int last = argc > 1 ? atoi(argv[1]) : 100;
  for (int n = 2; n <= last; ++n)
    if (is_prime(n)) printf("%d\n", n);
}
