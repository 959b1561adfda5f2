// Every shape of parameter and result gets a harness, under any flags.
// RUN: jitbench %s --once
// RUN: jitbench %s --once -O0
// RUN: jitbench %s --once -std=c++17 -O3 -march=native -Wall -Wextra -Werror -pedantic-errors
// RUN: jitbench %s --once --variant=g++ --variant='g++ -O0 -Wall -Werror' --benchmark_filter=-pinned
// RUN: %quick %s --format=json | %json 'len(b) == 39' 'not any("no-work" in kinds(n) for n in b)'
#include <array>
#include <complex>
#include <cstdlib>
#include <functional>
#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

int global = 3;
int twice(int x) { return 2 * x; }
void require(bool holds) { if (!holds) std::abort(); }
enum class Colour : char { Red, Green };
struct Point { float x, y, z; };
struct Bits { unsigned a : 3, b : 9; };
struct Empty {};
struct Base { virtual ~Base() {} virtual int id() const { return 1; } };
struct Derived : Base { int id() const override { return 2; } };
struct Pinned { int value = 4; std::mutex lock; };
struct alignas(128) Aligned { int value = 1; };
int table[4] = {1, 2, 3, 4};

bool flag(bool b = true) { return !b; }
Colour colour(Colour c = Colour::Red) { return Colour(char(c) + 1); }
long double extended(long double x = 2) { return x * x; }
__extension__ __int128 wide(__int128 x = 5) { return x * x; }
#ifdef __aarch64__
float32x4_t vector(float32x4_t v = vdupq_n_f32(2)) { return vmulq_f32(v, v); }
#else
__m128 vector(__m128 v = _mm_set1_ps(2)) { return _mm_mul_ps(v, v); }
#endif
Point point(Point p = {1, 2, 3}) { return {p.y * p.x, p.z, p.x}; }
Bits bits(Bits b = {1, 2}) { b.b += b.a; return b; }
int empty(Empty = {}, int x = 2) { return x * x; }
std::complex<double> complex(std::complex<double> z = {1, 2}) { return z + z; }
std::pair<int, double> pair(int x = 1) { return {x + 1, x}; }
std::optional<int> optional(std::optional<int> x = 4) { return *x + 1; }
char text(const char *s = "text") { return s[1]; }
char view(std::string_view s = std::string(40, 'v')) { require(s[39] == 'v'); return s[0]; }
int function(int (*f)(int) = twice) { return f(1); }
int callable(const std::function<int()> &f = [] { return 1; }) { return f(); }
int array(int (&a)[4] = table) { return a[2]; }
int decayed(int a[] = table) { return a[1]; }
int member(float Point::*m = &Point::y, const Point &p = {1, 2, 3}) { return int(p.*m); }
int commas(const std::map<int, int> &m = std::map<int, int>{{1, 2}, {3, 4}}) { return m.at(3); }
int list(std::initializer_list<int> l = {1, 2, 3}) { require(l.begin()[2] == 3); return *l.begin(); }
void polymorphic(const Base &b = Derived()) { require(b.id() == 2); }
void moved_derived(Base &&b = Derived()) { require(b.id() == 2); }
void move_only(std::unique_ptr<int> p = std::make_unique<int>(1)) { require(++*p == 2); }
void rvalue(std::string &&s = std::string(50, 'x')) { require(s.size() == 50); s.clear(); }
void pinned(Pinned p = {}) { require(++p.value == 5); }
void aligned(Aligned &&a = {}) { require(reinterpret_cast<size_t>(&a) % 128 == 0 && a.value++ == 1); }
void big(std::array<int, 999> a = {{7}}) { require(a[size_t(global) - 3]++ == 7); }
void copied(const std::vector<int> v = {1, 2}) { require(v.size() == 2); }
Pinned immovable() { return {global, {}}; }
std::array<int, 64> large(int x = 1) { return {{x, x}}; }
int declared(int x = 4);
int declared(int x) { return x * x; }
extern "C" int in_c() { return global; }
inline int inlined() noexcept { return global; }
constexpr int constant(int x = 3) { return x * x; }
[[deprecated]] int old() { return global; }
namespace { namespace inner { struct Own { int n = 2; }; int hidden(Own o = Own()) { return o.n * o.n; } } }
std::vector<std::string_view> split(const std::string &s) { return {s}; }
void views(std::vector<std::string_view> w = split(std::string(40, 'x'))) { require(w[0] == std::string(40, 'x')); }
std::vector<int> kept(9);
void moved_from(std::vector<int> &&v = std::move(kept)) { require(v.size() == 9); }
void braced(std::vector<int> v = {5}, std::string s = "s") { require(v.size() == 1 && s == "s"); }
