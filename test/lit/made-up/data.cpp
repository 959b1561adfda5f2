// Made-up data is the plainest that takes a function through its work.
// RUN: %exits 3 %quick %s | FileCheck %s --implicit-check-not=[learned]
// RUN: %quick %s --filter='mirrored|sum' --set n=20,100 | FileCheck %s --check-prefix=SHORT
// SHORT: mirrored({{.*}} all 20: 'a'
// SHORT: sum({{.*}} all 20: any value

// Both sides get data that suits both, and a search keeps its order while answers are compared.
// RUN: %quick %s --filter=bisect --baseline=scan --time-limit=1ms --format=json \
// RUN:   | %json 'c["bisect"]["results"] == "equal"' '"sorted" in b["scan"]["inputs"][0]["remark"]'
// Equal buffers do not hide a comparison that stops too soon.
// RUN: %quick %s --filter=nearly_same --baseline=same --time-limit=1ms --format=json \
// RUN:   | %json 'c["nearly_same"]["results"] == "different"'
#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

// CHECK: Made-up inputs:
// CHECK: same({{.*}} the same in each buffer
bool same(const int *a, const int *b, int n) {
  for (int i = 0; i < n; ++i)
    if (a[i] != b[i]) return false;
  return true;
}
bool nearly_same(const int *a, const int *b, int n) {
  for (int i = 0; i < n; i += 2)
    if (a[i] != b[i]) return false;
  return true;
}
// CHECK: same_bytes({{.*}} the same in each buffer
bool same_bytes(const void *a, const void *b, unsigned long n) { return !std::memcmp(a, b, n); }
// CHECK: ascending({{.*}} sorted
bool ascending(const std::vector<double> &v) { return std::is_sorted(v.begin(), v.end()); }
// CHECK: number({{.*}} digits
unsigned number(std::string_view text) {
  unsigned value = 0;
  for (char c : text) {
    if (c < '0' || c > '9') break;
    value = value * 10 + (c - '0');
  }
  return value;
}
// CHECK: mirrored({{.*}} all 1,000: 'a'
bool mirrored(const char *s, int n) {
  for (int i = 0; i < n / 2; ++i)
    if (s[i] != s[n - 1 - i]) return false;
  return true;
}
// CHECK: shuffled({{.*}} all 1,000: -1000 to 1000; new for each call
void shuffled(int *v, int n) { std::sort(v, v + n); }
unsigned sum(const unsigned char *p, int n) {
  unsigned all = 0;
  for (int i = 0; i < n; ++i) all += p[i];
  return all;
}
int scan(const int *v, int n, int key) {
  int below = 0;
  for (int i = 0; i < n; ++i) below += v[i] < key;
  return below;
}
// CHECK: bisect({{.*}} sorted
int bisect(const int *v, int n, int key) { return std::lower_bound(v, v + n, key) - v; }
// CHECK: recursive({{.*}} sorted
int recursive(const long *v, int low, int high, long key) {
  if (low >= high) return low;
  int half = (low + high) / 2;
  return v[half] < key ? recursive(v, half + 1, high, key) : recursive(v, low, half, key);
}
// CHECK:      skip({{.*}} all 1,000: ' '
// CHECK-NEXT:   const char *limit = cursor + 1000)
void skip(const char *&cursor, const char *limit) {
  while (cursor < limit && *cursor == ' ') ++cursor;
}
// CHECK: tagged(int tag, // 7431;
long tagged(int tag, const long *p, int n) {
  if (tag != 7431) return -1;
  long all = 0;
  for (int i = 0; i < n; ++i) all ^= p[i];
  return all;
}
// A buffer is written again where that cannot change the time, and only there.
// CHECK: flip({{.*}} new after at most 256 calls
void flip(unsigned *p, int n) {
  for (int i = 0; i < n; ++i) p[i] = ~p[i];
}
// CHECK: square({{.*}} new for each call
void square(float *p, int n) {
  for (int i = 0; i < n; ++i) p[i] *= p[i];
}

// CHECK:      error: 'signed_packet' returns before it has read most of its input{{.*}} default arguments
// CHECK-NEXT: never ran: [[#@LINE+6]]
unsigned signed_packet(const unsigned char *p, int n) {
  unsigned check = 0;
  for (int i = 0; i < 8; ++i) check = check * 16777619 ^ p[i];
  if (check != 0x5eed1234) return 0;
  unsigned all = 0;
  for (int i = 8; i < n; ++i) all = all * 31 + p[i];
  return all;
}
// CHECK: error: 'locked' does not reach most of its code
unsigned long locked(unsigned long key, unsigned long x) {
  if (key * 0x9e3779b97f4a7c15 >> 7 != 0x123456789) [[likely]] return 0;
  x ^= x / 1001;
  x += x / 1003;
  x ^= x / 1005;
  x += x / 1007;
  x ^= x / 1009;
  x += x / 1011;
  return x;
}
