// Compiled into an object with each kind of thing that the JIT rewrites.

extern thread_local int Foreign;
thread_local int Initialized = 1;
static thread_local long Zeroed[4];
[[gnu::section("entries"), gnu::used]] static const int Entry = 2;
int elsewhere();
int Started = elsewhere();

inline int counted() {
  static int Calls;
  return ++Calls;
}

long touch() {
  return ++Foreign + ++Initialized + ++Zeroed[Started] + counted();
}
