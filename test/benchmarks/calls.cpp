// Kernels whose calls are not all alike, written as a user would write them.
// calls-native.cpp times the same work, and does the right thing by hand.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

using Numbers = std::vector<int>;

static Numbers numbers(int count, unsigned seed = 1) {
  std::mt19937 random(seed);
  Numbers all(count);
  for (int &x : all) x = random() >> 1;
  return all;
}

static std::string words(int count, unsigned seed = 1) {
  std::string text;
  for (int x : numbers(count, seed)) text += "abcdeFG12  ,"[x % 12];
  return text;
}

// Inputs that are used up.

Numbers unsorted = numbers(4000), large = numbers(1 << 20), few = numbers(300);
void sort_global() { std::sort(unsorted.begin(), unsorted.end()); }
void sort_4_megabytes(Numbers &v = large) { std::sort(v.begin(), v.end()); }
void insertion_sort() {
  for (size_t i = 1; i < few.size(); ++i) {
    int x = few[i];
    size_t j = i;
    for (; j && few[j - 1] > x; --j) few[j] = few[j - 1];
    few[j] = x;
  }
}
void erase_odd() { std::erase_if(unsorted, [](int x) { return x & 1; }); }

static std::map<int, int> tree_of(const Numbers &keys) {
  std::map<int, int> made;
  for (int key : keys) made[key] = key;
  return made;
}
std::map<int, int> tree = tree_of(numbers(2000));
long total;
void drain_map() {
  for (; !tree.empty(); tree.erase(tree.begin())) total += tree.begin()->second;
}

std::priority_queue<int> jobs({}, numbers(5000));
void pop_job() {
  if (jobs.empty()) return;
  total += jobs.top();
  jobs.pop();
}

// Branches that a predictor would learn.

void sort_100(Numbers v = numbers(100)) { std::sort(v.begin(), v.end()); }
void sort_1000(Numbers v = numbers(1000)) { std::sort(v.begin(), v.end()); }
void c_qsort(Numbers v = numbers(500)) {
  std::qsort(v.data(), v.size(), sizeof(int), [](const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
  });
}

int kept[1000];
int filter(const Numbers &v = numbers(1000)) {
  int count = 0;
  for (int x : v)
    if (x & 1) {
      kept[count++] = x;
      asm volatile("");
    }
  return count;
}

Numbers table = [] { Numbers v = numbers(1000, 7); std::ranges::sort(v); return v; }();
static int place_of(int key) {
  int low = 0;
  for (int high = table.size(); low < high;)
    if (int middle = (low + high) / 2; table[middle] < key) {
      low = middle + 1;
      asm volatile("");
    } else {
      high = middle;
    }
  return low;
}
long search(const Numbers &keys = numbers(200)) {
  long sum = 0;
  for (int key : keys) sum += place_of(key);
  return sum;
}
Numbers some_keys = numbers(128);
size_t at;
int search_next_key() { return place_of(some_keys[at++ & (some_keys.size() - 1)]); }

int tokenize(const std::string &text = words(2000)) {
  int tokens = 0;
  for (size_t i = 0; i < text.size(); ++tokens)
    if (std::isalpha(text[i]))
      while (i < text.size() && std::isalnum(text[i])) ++i;
    else if (std::isdigit(text[i]))
      while (i < text.size() && std::isdigit(text[i])) ++i;
    else
      ++i;
  return tokens;
}

unsigned interpret_switch(const Numbers &code = numbers(500)) {
  unsigned a = 1, b = 2;
  for (int op : code) switch (op & 7) {
    case 0: a += b; break;
    case 1: b ^= a; break;
    case 2: a *= 3; break;
    case 3: b += 7; break;
    case 4: a >>= 1; break;
    case 5: b <<= 1; break;
    case 6: a -= 5; break;
    case 7: std::swap(a, b);
  }
  return a + b;
}

[[gnu::noinline]] unsigned run_threaded(const Numbers &code) {
  static void *labels[] = {&&add, &&mix, &&triple, &&halve};
  unsigned a = 1, b = 2;
  const int *op = code.data(), *end = op + code.size();
#define NEXT if (op == end) return a + b; goto *labels[*op++ & 3]
  NEXT;
add: a += b; NEXT;
mix: b ^= a; NEXT;
triple: a *= 3; NEXT;
halve: b >>= 1; NEXT;
}
unsigned interpret_goto(const Numbers &code = numbers(500)) { return run_threaded(code); }

struct Node {
  virtual ~Node() = default;
  virtual unsigned value() const = 0;
  std::unique_ptr<Node> left, right;
};
template <int Op> struct Operation : Node {
  unsigned value() const override {
    if (Op == 0) return 3;
    unsigned a = left->value(), b = right->value();
    return Op == 1 ? a + b : Op == 2 ? a * b : a ^ b;
  }
};
static std::unique_ptr<Node> expression(int size, std::minstd_rand &&random) {
  if (size == 1) return std::make_unique<Operation<0>>();
  std::unique_ptr<Node> made;
  switch (random() % 3) {
    case 0: made = std::make_unique<Operation<1>>(); break;
    case 1: made = std::make_unique<Operation<2>>(); break;
    default: made = std::make_unique<Operation<3>>();
  }
  int left = 1 + random() % (size - 1);
  made->left = expression(left, std::move(random));
  made->right = expression(size - left, std::move(random));
  return made;
}
unsigned interpret_tree(const Node &root = *expression(300, std::minstd_rand(1))) { return root.value(); }

// Costs that only some calls pay.

unsigned state = 1;
std::vector<unsigned> pending;
void flush_now_and_then() {
  for (int i = 0; i < 100; ++i) state = state * 1664525 + 1013904223 + (state >> 9);
  pending.push_back(state);
  if (pending.size() < 16384) return;
  for (int round = 0; round < 4; ++round) {
    for (auto &x : pending) x *= 2654435761u;
    std::sort(pending.begin(), pending.end());
  }
  total += pending[8192];
  pending.clear();
}

static void spin(int count) {
  for (int i = 0; i < count; ++i) asm volatile("imul %%r11, %%r11" ::: "r11", "cc");
}
unsigned steps;
void every_eighth() { spin(++steps % 8 ? 5000 : 400000); }
void every_millionth() { spin(++steps % 1000000 ? 2 : 2000000); }

Numbers flat;
std::deque<int> chunked;
std::unordered_map<int, int> hashed;
void vector_push() { flat.push_back(steps); }
void deque_push() { chunked.push_back(steps); }
void rehash() { hashed[++steps] = 1; }

// Set-up, and a default argument with side effects.

std::map<std::string, unsigned> remembered;
[[gnu::noinline]] static unsigned look_up(const std::string &key) {
  auto [entry, fresh] = remembered.try_emplace(key, key.size());
  if (fresh) spin(1000);
  return entry->second;
}
static std::string forget_all() {
  remembered.clear();
  return "pear";
}
unsigned memo_hit(const std::string &key = "pear") { return look_up(key); }
unsigned memo_miss(std::string key = forget_all()) { return look_up(key); }
