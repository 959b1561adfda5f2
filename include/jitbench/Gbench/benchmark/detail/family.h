// How Google Benchmark files describe their benchmarks.

#ifndef JITBENCH_GBENCH_BENCHMARK_DETAIL_FAMILY_H
#define JITBENCH_GBENCH_BENCHMARK_DETAIL_FAMILY_H

#include "state.h"
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#pragma GCC system_header

namespace benchmark {

enum TimeUnit { kNanosecond, kMicrosecond, kMillisecond, kSecond };
enum BigO { oNone, o1, oN, oNSquared, oNCubed, oLogN, oNLogN, oAuto, oLambda };
enum StatisticUnit { kTime, kPercentage };
typedef double BigOFunc(ComplexityN);
typedef double StatisticsFunc(const std::vector<double> &);

TimeUnit GetDefaultTimeUnit();
void SetDefaultTimeUnit(TimeUnit Unit);
std::vector<int64_t> CreateRange(int64_t Low, int64_t High, int Multiplier);
std::vector<int64_t> CreateDenseRange(int64_t Low, int64_t High, int Step);

typedef std::function<void(const State &)> callback_function;

struct ThreadRunnerBase {
  virtual ~ThreadRunnerBase() = default;
  /// Calls \p Body with each thread's index, all at once.
  virtual void RunThreads(const std::function<void(int)> &Body) = 0;
};
typedef std::function<std::unique_ptr<ThreadRunnerBase>(int)>
    threadrunner_factory;

namespace internal {

struct Statistics {
  std::string name_;
  StatisticsFunc *compute_;
  StatisticUnit unit_;
};

/// The code behind a virtual member, by the Itanium ABI.
template <class Class>
const void *codeOf(Class *Object, void (Class::*Member)(State &)) {
  size_t OffsetPlusOne;
  __builtin_memcpy(&OffsetPlusOne, &Member, sizeof(OffsetPlusOne));
  return (*reinterpret_cast<void ***>(Object))[OffsetPlusOne / sizeof(void *)];
}

class Benchmark {
public:
  typedef std::function<void(const State &)> Callback;

  /// All that the builders have said.
  struct Choices {
    std::string Name;
    std::vector<std::vector<int64_t>> Arguments;
    std::vector<std::string> ArgumentNames;
    std::vector<int> Threads;
    int Multiplier = 8, Repetitions = 0, Unit = -1;
    IterationCount Iterations = 0;
    double MinTime = 0, MinWarmUpTime = 0;
    bool ProcessTime = false, RealTime = false, ManualTime = false;
    bool AggregatesOnly = false;
    BigO Complexity = oNone;
    BigOFunc *Curve = nullptr;
    std::vector<Statistics> Aggregates;
    threadrunner_factory MakeRunner;
    Callback Setup, Teardown;
    const char *File = "";
    unsigned Line = 0;
  };

  virtual ~Benchmark();
  virtual void Run(State &Running) = 0;
  /// The function that holds the user's loop, or leads to it.
  virtual const void *entry() { return codeOf(this, &Benchmark::Run); }

  Benchmark *Name(const std::string &Text) { return set(Chosen.Name, Text); }
  Benchmark *Arg(int64_t Value);
  Benchmark *Args(const std::vector<int64_t> &Values);
  Benchmark *ArgPair(int64_t First, int64_t Second) {
    return Args({First, Second});
  }
  Benchmark *ArgsProduct(const std::vector<std::vector<int64_t>> &Lists);
  Benchmark *Range(int64_t Low, int64_t High);
  Benchmark *Ranges(const std::vector<std::pair<int64_t, int64_t>> &Limits);
  Benchmark *RangePair(int64_t Low1, int64_t High1, int64_t Low2,
                       int64_t High2) {
    return Ranges({{Low1, High1}, {Low2, High2}});
  }
  Benchmark *DenseRange(int64_t Low, int64_t High, int Step = 1);
  Benchmark *RangeMultiplier(int Factor) {
    return set(Chosen.Multiplier, Factor);
  }
  Benchmark *ArgName(const std::string &Text);
  Benchmark *ArgNames(const std::vector<std::string> &Texts);
  Benchmark *Apply(const std::function<void(Benchmark *)> &Builder) {
    Builder(this);
    return this;
  }

  Benchmark *Setup(const Callback &Hook) { return set(Chosen.Setup, Hook); }
  Benchmark *Teardown(const Callback &Hook) {
    return set(Chosen.Teardown, Hook);
  }
  Benchmark *Unit(TimeUnit Which) { return set(Chosen.Unit, Which); }
  Benchmark *MinTime(double Seconds) { return set(Chosen.MinTime, Seconds); }
  Benchmark *MinWarmUpTime(double Seconds) {
    return set(Chosen.MinWarmUpTime, Seconds);
  }
  Benchmark *Iterations(IterationCount Count) {
    return set(Chosen.Iterations, Count);
  }
  Benchmark *Repetitions(int Count) { return set(Chosen.Repetitions, Count); }
  Benchmark *MeasureProcessCPUTime() { return set(Chosen.ProcessTime, true); }
  Benchmark *UseRealTime() { return set(Chosen.RealTime, true); }
  Benchmark *UseManualTime() { return set(Chosen.ManualTime, true); }
  Benchmark *Complexity(BigO Curve = oAuto) {
    return set(Chosen.Complexity, Curve);
  }
  Benchmark *Complexity(BigOFunc *Curve) {
    return set(Chosen.Curve, Curve)->Complexity(oLambda);
  }

  Benchmark *Threads(int Count);
  Benchmark *ThreadRange(int Low, int High);
  Benchmark *DenseThreadRange(int Low, int High, int Step = 1);
  Benchmark *ThreadPerCpu();
  Benchmark *ThreadRunner(const threadrunner_factory &Factory) {
    return set(Chosen.MakeRunner, Factory);
  }

  Benchmark *ReportAggregatesOnly(bool Only = true) {
    return set(Chosen.AggregatesOnly, Only);
  }
  /// jitbench's table has one row for all repetitions anyway.
  Benchmark *DisplayAggregatesOnly(bool = true) { return this; }
  Benchmark *ComputeStatistics(const std::string &Text, StatisticsFunc *Compute,
                               StatisticUnit Which = kTime) {
    Chosen.Aggregates.push_back({Text, Compute, Which});
    return this;
  }

  TimeUnit GetTimeUnit() const;
  const char *GetName() const { return Chosen.Name.c_str(); }
  int ArgsCnt() const;
  const char *GetArgName(int Index) const;

  Choices Chosen;

protected:
  explicit Benchmark(const std::string &Text);
  void SetName(const std::string &Text) { Chosen.Name = Text; }

private:
  template <class Type, class Given>
  Benchmark *set(Type &Member, const Given &Value) {
    Member = Value;
    return this;
  }
};

typedef void Function(State &);

class FunctionBenchmark : public Benchmark {
public:
  FunctionBenchmark(const std::string &Text, Function *Body);
  void Run(State &Running) override;
  const void *entry() override { return reinterpret_cast<const void *>(Body); }

private:
  Function *Body;
};

template <class Callable> class LambdaBenchmark : public Benchmark {
public:
  LambdaBenchmark(const std::string &Text, Callable Body)
      : Benchmark(Text), Body(std::move(Body)) {}
  void Run(State &Running) override { Body(Running); }

private:
  Callable Body;
};

/// Takes ownership.
Benchmark *RegisterBenchmarkInternal(Benchmark *Family,
                                     const char *File = __builtin_FILE(),
                                     unsigned Line = __builtin_LINE());

} // namespace internal

using internal::Benchmark;

class Fixture : public internal::Benchmark {
public:
  Fixture() : internal::Benchmark("") {}

  void Run(State &Running) override {
    SetUp(Running);
    BenchmarkCase(Running);
    TearDown(Running);
  }
  const void *entry() override {
    return internal::codeOf(this, &Fixture::BenchmarkCase);
  }
  virtual void SetUp(const State &) {}
  virtual void TearDown(const State &) {}
  virtual void SetUp(State &Running) {
    SetUp(static_cast<const State &>(Running));
  }
  virtual void TearDown(State &Running) {
    TearDown(static_cast<const State &>(Running));
  }

protected:
  virtual void BenchmarkCase(State &) = 0;
};

inline Benchmark *RegisterBenchmark(const std::string &Name,
                                    internal::Function *Body) {
  return internal::RegisterBenchmarkInternal(
      new internal::FunctionBenchmark(Name, Body), "", 0);
}

template <class Callable>
Benchmark *RegisterBenchmark(const std::string &Name, Callable &&Body) {
  return internal::RegisterBenchmarkInternal(
      new internal::LambdaBenchmark<typename std::decay<Callable>::type>(
          Name, std::forward<Callable>(Body)),
      "", 0);
}

template <class Callable, class... Arguments>
Benchmark *RegisterBenchmark(const std::string &Name, Callable &&Body,
                             Arguments &&...Values) {
  return benchmark::RegisterBenchmark(
      Name, [=](State &Running) { Body(Running, Values...); });
}

void ClearRegisteredBenchmarks();

} // namespace benchmark

#endif
