// Which benchmarks get their input back. Every function in `used` does, and none in `kept`.
// In an emulator the count of a sort runs out of time.
// UNSUPPORTED: emulated
// RUN: %quick %s -pthread --format=json | %json \
// RUN:   'all(one["status"] == "ok" and one["shortfall"] == "none" for one in b.values())' \
// RUN:   '[n for n in b if b[n]["restored"] != n.startswith("used::")] == []' \
// RUN:   '[n for n in b if b[n]["first_call_ns"]] and all("kept::" in n for n in b if b[n]["first_call_ns"])' \
// RUN:   'b["kept::guarded"]["first_call_ns"] and not b["kept::generator"]["first_call_ns"]'
// RUN: %quick %s -pthread --filter=used::drain | FileCheck %s
// CHECK: used::drain {{.*}} restored input

// Counts are of the same calls: of the work, and not of set-up or of an empty container.
// RUN: %quick %s -pthread --filter='next_job|table_and_sort|guarded' --expect 'used::next_job > 100 instructions' \
// RUN:   --expect 'used::next_job < 125 instructions' --expect 'used::table_and_sort < 100000 instructions' \
// RUN:   --expect 'kept::guarded < 20 instructions'
#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

using Numbers = std::vector<int>;
static Numbers numbers(int count) {
  Numbers all(count);
  std::ranges::generate(all, [random = std::minstd_rand(1)]() mutable { return int(random()); });
  return all;
}
#include <chain.h>
static void job() { asm volatile(".rept 100\n" MULTIPLY_R11 ".endr" ::: "r11", "cc"); }
static const std::vector<double> &sines() {
  static const auto table = [] {
    std::vector<double> made(20000);
    for (int i = 0; i < 20000; ++i) made[i] = std::sin(i);
    return made;
  }();
  return table;
}

Numbers data = numbers(300), jobs(200, 7), many_jobs(3'000'000, 7), large = numbers(400'000);
Numbers *behind = new Numbers(numbers(300));
int eight[8] = {5, 3, 8, 1, 9, 2, 7, 4};
std::list<int> chain(data.begin(), data.end());
std::set<int> tree(data.begin(), data.end());
std::deque<int> line(5000, 1);
std::priority_queue<int> heap(data.begin(), data.end());
std::string text = "The Quick Brown Fox, And Then Some More Words To Split And To Lower, Again And Again";
std::istringstream stream(text);
char buffer[] = "one two three four five six seven eight nine ten eleven twelve";
Numbers bits = [] { Numbers all = numbers(1000); for (int &x : all) x &= 1; return all; }();
std::vector<int *> pointers = [] { std::vector<int *> all; for (int x : numbers(200)) all.push_back(new int(x)); return all; }();
bool visited[500], ready, first = true, is_sorted;
std::size_t position;
long total, calls;
int left = 500;
double roots[20000], cached = -1;

namespace used {
void sort_global() { std::ranges::sort(data); }
void sort_reference(Numbers &v = data) { std::ranges::stable_sort(v); }
void sort_temporary(const Numbers &v = numbers(300)) { std::ranges::sort(const_cast<Numbers &>(v)); }
void sort_behind_pointer() { std::ranges::sort(*behind); }
void sort_eight() { std::ranges::sort(eight); }
void sort_and_count() { ++calls, std::ranges::sort(data); }
void sort_pointers() { std::ranges::stable_sort(pointers, {}, [](int *at) { return *at; }); }
void sort_bits() { std::ranges::partition(bits, std::identity()); }
void sort_list() { chain.sort(); }
void sort_on_threads() { std::jthread([] { std::ranges::sort(large); }); }
double table_and_sort() { return std::ranges::sort(data), sines()[7]; }
void erase() { std::erase_if(data, [](int x) { return x & 1; }); }
void release() { total += std::accumulate(large.begin(), large.end(), 0L), Numbers().swap(large); }
void drain() { for (; !jobs.empty(); jobs.pop_back()) job(); }
long drain_tree() { for (; !tree.empty(); tree.erase(tree.begin())) total += *tree.begin(); return total; }
void drain_heap() { for (; !heap.empty(); heap.pop()) total += heap.top(); }
void count_down() { for (; left; --left) job(); }
long advance() { for (; position < jobs.size(); ++position) total += jobs[position], job(); return 0; }
void lower() { for (char &c : text) if (c >= 'A' && c <= 'Z') c += 32, job(); }
int split() { int count = 0; for (char *at = buffer; (at = std::strchr(at, ' ')); ++count) *at++ = 0; return count; }
int read_words() { int count = 0; for (std::string word; stream >> word;) ++count; return count; }
int visit() { int count = 0; for (bool &seen : visited) if (!seen) seen = true, ++count, job(); return count; }
bool insert_once() { return tree.insert(-5).second; }
void next_job() { if (!jobs.empty()) job(), jobs.pop_back(); }
void next_of_many() { if (!many_jobs.empty()) job(), many_jobs.pop_back(); }
void next_by_index() { if (position < jobs.size()) job(), ++position; }
void next_in_line() { if (!line.empty()) job(), line.pop_front(); }
void pop_unchecked() { total += jobs.back(), jobs.pop_back(); }
void erase_unchecked() { tree.erase(tree.begin()); }
void erase_front() { if (!data.empty()) data.erase(data.begin()); }
} // namespace used

std::map<int, double> memo = {{1, 1}, {2, 2}, {3, 3}, {50, 4}};
std::unordered_map<int, long> hashed;
std::vector<long> fibonacci(80, -1);
std::vector<double> lazy;
std::mt19937 twister, second_twister(2);
static int choose(int);
int (*chosen)(int) = choose;
unsigned seed = 1;
static long fib(int n) { return n < 2 ? n : fibonacci[n] >= 0 ? fibonacci[n] : fibonacci[n] = fib(n - 1) + fib(n - 2); }
static void fill() { for (int i = 0; i < 20000; ++i) roots[i] = std::cbrt(i); }

static int choose(int x) { return fill(), chosen = [](int y) { return y * 3; }, chosen(x); }

namespace kept {
int dispatch(int x = 2) { return chosen(x); }
bool coin() { return second_twister() & 1; }
double guarded(int at = 70) { return sines()[at]; }
double flagged(int at = 70) { if (!ready) fill(); ready = true; return roots[at]; }
void flagged_store(int at = 70) { if (first) fill(), first = false; cached = roots[at]; }
double filled(int at = 70) { if (lazy.empty()) lazy = sines(); return lazy[at]; }
double remembered() { if (cached < 0) fill(), cached = roots[9]; return cached; }
double map_memo(int key = 7) { auto [at, fresh] = memo.try_emplace(key); if (fresh) fill(), at->second = roots[key]; return at->second; }
long hash_memo(int key = 70) { long &known = hashed[key]; return known ? known : known = fib(key); }
long array_memo(int n = 70) { return fib(n); }
long memo_of_many() { return fib(++calls % 80); }
bool lazy_index(int key = 5) { if (!is_sorted) std::ranges::sort(data), is_sorted = true; return std::ranges::binary_search(data, key); }
void warms_up() { if (calls < 500) ++calls, job(), job(); job(); }
unsigned generator() { return seed = seed * 1664525 + 1013904223; }
unsigned twist() { return twister(); }
void shuffle() { std::ranges::shuffle(data, twister); }
void reverse() { std::ranges::reverse(data); }
void scale() { for (int &x : data) x = x * 3 + 1; }
void copy() { std::ranges::copy(jobs, data.begin()); }
void refill() { if (jobs.empty()) jobs.assign(200, 7); job(), jobs.pop_back(); }
void rotate() { line.push_back(line.front()), line.pop_front(); }
void sort_copy() { Numbers own = data; std::ranges::sort(own); total = own[0]; }
} // namespace kept
