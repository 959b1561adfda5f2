// Kernels for mutations.py, one a line. Each is defined for any input.
int sign(int x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
int clamp_byte(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }
int is_leap(int x) { return (x % 4 == 0 && x % 100 != 0) || x % 400 == 0; }
int grade(int x) { return x >= 90 ? 4 : x >= 80 ? 3 : x >= 65 ? 2 : x >= 50; }
int is_port(int x) { return x > 0 && x <= 65535; }
int to_upper(int x) { return x >= 97 && x <= 122 ? x - 32 : x; }
int increment(int x) { return x == 2147483647 ? x : x + 1; }
int magnitude(int x) { return x < -2147483647 ? 2147483647 : x < 0 ? -x : x; }
int days_in(int x) { switch (x) { case 2: return 28; case 4: case 6: case 9: case 11: return 30; default: return 31; } }
int digits(unsigned x) { int d = 1; for (; x >= 10; x /= 10) d += 1; return d; }
int utf8_length(unsigned x) { return x < 128 ? 1 : x < 2048 ? 2 : x < 65536 ? 3 : 4; }
int bits_set(unsigned x) { int d = 0; for (; x != 0; x >>= 1) d += x & 1; return d; }
int is_power(unsigned x) { return x != 0 && (x & (x - 1)) == 0; }
int varint_length(unsigned x) { int d = 1; while (x >= 128) { x >>= 7; d += 1; } return d; }
int is_surrogate(unsigned x) { return x - 55296 < 2048; }
int size_class(unsigned x) { return x <= 64 ? (x + 7) / 8 : x <= 4096 ? 8 + x / 64 : 100; }
int larger(int x, int y) { return x > y ? x : y; }
int order(int x, int y) { return (x > y) - (x < y); }
int add_saturated(int x, int y) { long s = (long)x + y; return s > 2147483647 ? 2147483647 : s < -2147483647 ? -2147483647 : s; }
int safe_quotient(int x, int y) { return y == 0 || y == -1 ? 7 : x / y; }
int in_box(int x, int y) { return x >= 0 && x < 640 && y >= 0 && y < 480; }
int same_sign(int x, int y) { return (x < 0) == (y < 0); }
long total(const int *v, int n) { long s = 0; for (int i = 0; i < n; ++i) s += v[i]; return s; }
long count_positive(const int *v, int n) { long s = 0; for (int i = 0; i < n; ++i) s += v[i] > 0; return s; }
long count_above(const int *v, int n) { long s = 0; for (int i = 0; i < n; ++i) s += v[i] >= 100000; return s; }
long first_least(const int *v, int n) { long k = -1; for (int i = 0; i < n; ++i) if (k < 0 || v[i] < v[k]) k = i; return k; }
long descents(const int *v, int n) { long s = 0; for (int i = 1; i < n; ++i) s += v[i] < v[i - 1]; return s; }
long small_or_large(const int *v, int n) { long s = 0; if (n < 16) return -1; for (int i = 0; i < n; ++i) s ^= v[i]; return s; }
long find_zero(const int *v, int n) { for (int i = 0; i < n; ++i) if (v[i] == 0) return i; return -1; }
long rectify(int *out, const int *v, int n) { for (int i = 0; i < n; ++i) out[i] = v[i] < 0 ? 0 : v[i]; return 0; }
long limit_all(int *out, const int *v, int n) { for (int i = 0; i < n; ++i) out[i] = v[i] > 32767 ? 32767 : v[i] < -32768 ? -32768 : v[i]; return 0; }
long keep_small(int *out, const int *v, int n) { int k = 0; for (int i = 0; i < n; ++i) if (v[i] < 1000) out[k++] = v[i]; return k; }
long words_in(const char *s) { long k = 0; int in = 0; for (; *s; ++s) { k += *s != 32 && !in; in = *s != 32; } return k; }
long digits_in(const char *s) { long k = 0; for (; *s; ++s) k += *s >= 48 && *s <= 57; return k; }
long printable_in(const char *s) { long k = 0; for (; *s; ++s) k += *s > 31 && *s < 127; return k; }
float step(float x) { return x >= 1 ? 5 : x > 0 ? 2 : 0; }
float dead_zone(float x) { return x > -3 && x < 3 ? 0 : x; }
