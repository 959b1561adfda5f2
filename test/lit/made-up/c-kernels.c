// Kernels with no driver get inputs that they stay within.
// RUN: %quick %s --format=json | %json \
// RUN:   'all(one["status"] == "ok" and "no-work" not in kinds(name) for name, one in b.items())' \
// RUN:   'len(b) == 11'
// RUN: %quick %s | FileCheck %s
// RUN: %quick %s --function=dot --set n=10,3000 | FileCheck %s --check-prefix=SET
// RUN: %quick %s --function=dot --set a=77 | FileCheck %s --check-prefix=BUFFER
// RUN: %exits 3 %quick %s --function=dot --set n=many | FileCheck %s --check-prefix=WORD
// RUN: jitbench %s --once
// RUN: %quick %s --variant a= --variant b=-O1 --variant c=gcc --time-limit=1ms --format=json \
// RUN:   | %json 'all(one["results"] == "equal" %if aarch64 %{or (one["name"], one["results"]) == ("dot", "close")%} \
// RUN:     for one in top["comparisons"])'
// On AArch64 only some of them fuse the operations of dot, and char is unsigned.
// RUN: %quick %s -funsigned-char --function=measure --variant a= --variant b=-O1 --time-limit=1ms --format=json \
// RUN:   | %json 'top["comparisons"][0]["results"] == "equal"'
#include <stddef.h>
#include <stdlib.h>

// CHECK:      Made-up inputs:
// CHECK-NEXT: scale(float *restrict y, // all 1,000: {{.*}} new for each call
// CHECK-NEXT:   float a, {{.*}} 0.5 to 1.6; new for each call
// CHECK-NEXT:   int n = 1000)
void scale(float *restrict y, float a, int n) {
  for (int i = 0; i < n; ++i)
    // Values that earlier calls had scaled would leave this range.
    if ((y[i] *= a) > 3 || y[i] < 0.2f) abort();
}

// CHECK-NEXT: dot(const double *a, // all 1,000{{.*}} made once
// SET:        dot/n=10
// SET:        dot(const double *a, // all 10
// SET:        dot(const double *a, // all 3,000
// BUFFER:     size_t n = 77)
// WORD:       error: 'dot/n=many' takes 'size_t n', which cannot be set to many
double dot(const double *a, const double *b, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

// CHECK: block(const short *p) // all 3,000
int block(const short *p) {
  int sum = 0;
  for (int i = 0; i < 3000; ++i) sum += p[i];
  return sum;
}

// CHECK: around(const int *p) // all 3, 1 of them before it
int around(const int *p) { return p[-1] ^ p[1]; }

// CHECK: square(const float *m, // all 16,384
// CHECK-NEXT: int n = 100)
float square(const float *m, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) sum += m[i * n + j];
  return sum;
}

// CHECK: span(const int *from, // all 1,000
// CHECK-NEXT: const int *to = from + 1000)
long span(const int *from, const int *to) {
  long sum = 0;
  while (from != to) sum += *from++;
  return sum;
}

// CHECK: measure(const char *text) // all 1,000: letters and spaces
int measure(const char *text) {
  int length = 0;
  while (*text++) ++length;
  if (length < 990 || length > 1000) abort();
  return length;
}

// CHECK: look_up(int i) {{.*}} 0 to 63
int table[100] = {1, 2, 3};
int look_up(int i) { return table[i]; }

// CHECK: divide({{.*}}
// CHECK-NEXT: unsigned int b, {{.*}} 1 to 1000
// CHECK-NEXT: int k) {{.*}} 0 to 31
unsigned divide(unsigned a, unsigned b, int k) { return a / b << k; }

// CHECK: walk({{.*}} linked in order
struct link { int value; struct link *next; };
int walk(const struct link *at) {
  int sum = 0;
  for (; at; at = at->next) sum += at->value;
  return sum;
}

// CHECK: power(double x) {{.*}} 1 to 1.01
double power(double x) {
  double product = 1;
  for (int i = 0; i < 5000; ++i) product *= x;
  return product;
}
