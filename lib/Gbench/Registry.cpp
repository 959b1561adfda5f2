// The registered families, and the names of their instances.

#include "Instance.h"
#include <cstdio>
#include <cstdlib>

/// Never destroyed: registration happens before main, in any order.
static std::vector<benchmark::Benchmark *> &families() {
  static auto *All = new std::vector<benchmark::Benchmark *>;
  return *All;
}

namespace benchmark {

static TimeUnit DefaultUnit = kNanosecond;
TimeUnit GetDefaultTimeUnit() { return DefaultUnit; }
void SetDefaultTimeUnit(TimeUnit Unit) { DefaultUnit = Unit; }

Benchmark::Benchmark(const std::string &Text) { Chosen.Name = Text; }
Benchmark::~Benchmark() = default;
TimeUnit Benchmark::GetTimeUnit() const {
  return Chosen.Unit < 0 ? DefaultUnit : static_cast<TimeUnit>(Chosen.Unit);
}

internal::FunctionBenchmark::FunctionBenchmark(const std::string &Text,
                                               Function *Body)
    : Benchmark(Text), Body(Body) {}
void internal::FunctionBenchmark::Run(State &Running) { Body(Running); }

Benchmark *internal::RegisterBenchmarkInternal(Benchmark *Family,
                                               const char *File,
                                               unsigned Line) {
  Family->Chosen.File = File;
  Family->Chosen.Line = Line;
  return families().emplace_back(Family);
}

void ClearRegisteredBenchmarks() {
  for (Benchmark *Family : std::exchange(families(), {}))
    delete Family;
}

} // namespace benchmark

namespace jitbench {

void refuse(const std::string &Reason) {
  std::fprintf(stderr, "%s\n", Reason.c_str());
  std::abort();
}

static std::string nameFor(const benchmark::Benchmark::Choices &C,
                           const std::vector<int64_t> &Arguments, int Threads) {
  std::string Name = C.Name;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    bool Named = I < C.ArgumentNames.size() && !C.ArgumentNames[I].empty();
    Name += "/" + (Named ? C.ArgumentNames[I] + ":" : "") +
            std::to_string(Arguments[I]);
  }
  auto Add = [&](const char *Layout, double Value) {
    char Text[64];
    if (Value && std::snprintf(Text, sizeof(Text), Layout, Value) > 0)
      Name += Text;
  };
  Add("/min_time:%.3f", C.MinTime);
  Add("/min_warmup_time:%.3f", C.MinWarmUpTime);
  Add("/iterations:%.0f", static_cast<double>(C.Iterations));
  Add("/repeats:%.0f", C.Repetitions);
  Name += C.ProcessTime ? "/process_time" : "";
  Name += C.ManualTime ? "/manual_time" : C.RealTime ? "/real_time" : "";
  Add("/threads:%.0f", C.Threads.empty() ? 0 : Threads);
  return Name;
}

std::vector<Instance> registeredInstances() {
  std::vector<Instance> All;
  for (benchmark::Benchmark *Family : families()) {
    benchmark::Benchmark::Choices &C = Family->Chosen;
    if (C.Name.starts_with("DISABLED_"))
      continue;
    if (C.Arguments.empty())
      C.Arguments.emplace_back();
    for (const std::vector<int64_t> &Arguments : C.Arguments)
      for (int Threads : C.Threads.empty() ? std::vector{1} : C.Threads)
        All.push_back(
            {Family, nameFor(C, Arguments, Threads), Arguments, Threads});
  }
  return All;
}

} // namespace jitbench
