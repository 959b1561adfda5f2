// The builders that make lists of arguments and of thread counts.

#include "Instance.h"
#include <thread>

namespace benchmark {

constexpr size_t MaxInstances = 1'000'000;

static void checkSize(size_t Count) {
  if (Count > MaxInstances)
    jitbench::refuse("a benchmark has over a million sets of arguments");
}

std::vector<int64_t> CreateRange(int64_t Low, int64_t High, int Multiplier) {
  if (Low > High || Multiplier < 2)
    jitbench::refuse("a range has to rise, by a multiplier of at least 2");
  // The ends, and between them zero and the multiplier's powers of either sign.
  std::set<int64_t> Values{Low, High};
  auto Add = [&](int64_t Value) {
    if (Low < Value && Value < High)
      Values.insert(Value);
  };
  Add(0);
  int64_t Power = 1;
  do {
    Add(Power);
    Add(-Power);
  } while (!__builtin_mul_overflow(Power, Multiplier, &Power));
  return {Values.begin(), Values.end()};
}

std::vector<int64_t> CreateDenseRange(int64_t Low, int64_t High, int Step) {
  if (Low > High || Step < 1)
    jitbench::refuse("a dense range has to rise, by a step of at least 1");
  checkSize((static_cast<uint64_t>(High) - Low) / Step);
  std::vector<int64_t> Values;
  do
    Values.push_back(Low);
  while (!__builtin_add_overflow(Low, Step, &Low) && Low <= High);
  return Values;
}

Benchmark *Benchmark::Args(const std::vector<int64_t> &Values) {
  checkSize(Chosen.Arguments.size());
  Chosen.Arguments.push_back(Values);
  return this;
}

Benchmark *Benchmark::Arg(int64_t Value) { return Args({Value}); }

Benchmark *
Benchmark::ArgsProduct(const std::vector<std::vector<int64_t>> &Lists) {
  size_t Count = 1;
  for (const auto &List : Lists)
    checkSize(Count *= List.size());
  // The first argument varies fastest.
  for (size_t Number = 0; Number < Count; ++Number) {
    std::vector<int64_t> Values;
    for (size_t Rest = Number; const auto &List : Lists) {
      Values.push_back(List[Rest % List.size()]);
      Rest /= List.size();
    }
    Args(Values);
  }
  return this;
}

Benchmark *Benchmark::Range(int64_t Low, int64_t High) {
  return ArgsProduct({CreateRange(Low, High, Chosen.Multiplier)});
}

Benchmark *
Benchmark::Ranges(const std::vector<std::pair<int64_t, int64_t>> &Limits) {
  std::vector<std::vector<int64_t>> Lists;
  Lists.reserve(Limits.size());
  for (auto [Low, High] : Limits)
    Lists.push_back(CreateRange(Low, High, Chosen.Multiplier));
  return ArgsProduct(Lists);
}

Benchmark *Benchmark::DenseRange(int64_t Low, int64_t High, int Step) {
  return ArgsProduct({CreateDenseRange(Low, High, Step)});
}

Benchmark *Benchmark::ArgName(const std::string &Text) {
  return ArgNames({Text});
}
Benchmark *Benchmark::ArgNames(const std::vector<std::string> &Texts) {
  return set(Chosen.ArgumentNames, Texts);
}
const char *Benchmark::GetArgName(int Index) const {
  return Chosen.ArgumentNames.at(Index).c_str();
}

int Benchmark::ArgsCnt() const {
  if (!Chosen.Arguments.empty())
    return static_cast<int>(Chosen.Arguments.front().size());
  return Chosen.ArgumentNames.empty()
             ? -1
             : static_cast<int>(Chosen.ArgumentNames.size());
}

Benchmark *Benchmark::Threads(int Count) {
  if (Count < 1)
    jitbench::refuse("a benchmark needs at least one thread");
  Chosen.Threads.push_back(Count);
  return this;
}

Benchmark *Benchmark::ThreadRange(int Low, int High) {
  for (int64_t Count : CreateRange(Low, High, 2))
    Threads(static_cast<int>(Count));
  return this;
}

Benchmark *Benchmark::DenseThreadRange(int Low, int High, int Step) {
  for (int64_t Count : CreateDenseRange(Low, High, Step))
    if (Count < High)
      Threads(static_cast<int>(Count));
  return Threads(High);
}

Benchmark *Benchmark::ThreadPerCpu() {
  return Threads(static_cast<int>(std::thread::hardware_concurrency()));
}

} // namespace benchmark
