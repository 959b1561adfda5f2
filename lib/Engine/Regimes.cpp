#include "jitbench/Engine/Regimes.h"
#include "Observer.h"
#include "jitbench/Measure/Schedule.h"
#include "jitbench/Measure/SingleCalls.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>
#include <cmath>

using namespace llvm;

namespace jitbench {

/// IR has no expressions, so it gets a product of numbers and swept names.
static std::optional<double> productOf(StringRef Expression,
                                       const SweepPoint &Point) {
  double Product = !Expression.empty();
  for (StringRef Factor : split(Expression, '*')) {
    auto Set = find_if(
        Point, [&](const Assignment &A) { return A.Name == Factor.trim(); });
    std::optional<double> Size =
        Expression.empty() ? 0
                           : sizeOf(Set == Point.end() ? Factor : Set->Value);
    if (!Size)
      return std::nullopt;
    Product *= *Size;
  }
  return Product;
}

static WorkAmounts askHarness(const Benchmark &S, Launcher &Launch) {
  constexpr uint64_t MaxCalls = 64;
  if (!S.From->Code->defines(S.harnessPart(harness::Work)))
    return {};
  // Made-up inputs differ from call to call.
  uint64_t Calls = std::min(S.InputPeriod, MaxCalls);
  Observer::Counts Sums = Observer(S, Launch, protocol::Observation::Work)
                              .count(Loop::Single, Calls);
  return {std::bit_cast<double>(Sums[0]) / Calls,
          std::bit_cast<double>(Sums[1]) / Calls};
}

Error findWork(MutableArrayRef<Benchmark> All, const RegimeOptions &Asked,
               Launcher &Launch) {
  constexpr double Most = 1e18;
  for (Benchmark &S : All) {
    if ((Asked.Bytes.empty() && Asked.Items.empty()) ||
        !S.Found.Unsuitable.empty())
      continue;
    if (S.From->Jobs[S.Source].Kind != Language::IR) {
      S.Work = askHarness(S, Launch);
    } else {
      std::optional<double> Bytes = productOf(Asked.Bytes, S.Id.Point),
                            Items = productOf(Asked.Items, S.Id.Point);
      if (!Bytes || !Items)
        return createStringError(
            Twine(Bytes ? "--items" : "--bytes") +
            " for IR takes numbers and names from --set, with * between them");
      S.Work = {*Bytes, *Items};
    }
    for (auto [Amount, Option] :
         {std::pair(S.Work.Bytes, "--bytes"), {S.Work.Items, "--items"}})
      if (!(Amount >= 0 && Amount <= Most))
        return createStringError(Twine(Option) +
                                 " is negative, or no number, for '" +
                                 S.Id.title() + "'");
  }
  return Error::success();
}

static void addHotTimes(ArrayRef<Benchmark> All,
                        MutableArrayRef<TimedBenchmark> Times,
                        const TimingOptions &Asked, TimingContext &Machine) {
  for (auto [Cold, T] : zip(All, Times)) {
    if (!T.measured())
      continue;
    Benchmark Hot = Cold;
    Hot.Cold = false;
    TimedBenchmark Usual = timeEach(Hot, {}, Asked, Machine).front();
    if (Usual.measured())
      T.Result.HotNs = Usual.Result.TimeNs;
  }
}

static void warnOfSharing(const Benchmark &S, BenchmarkResult &Result) {
  UsableCpus Cpus = usableCpus(0);
  if (S.Threads > Cpus.Cores)
    Result.Warnings.push_back(
        {WarningKind::Oversubscribed,
         "has more threads than the " + std::to_string(Cpus.Cores) +
             " cores that it may use, so " +
             (S.Threads > Cpus.InOrder.size() ? "they take turns"
                                              : "some share a core"),
         "its time includes waiting for a core, and says little of how the "
         "code scales"});
}

std::vector<std::string> measureRegimes(ArrayRef<Benchmark> All,
                                        MutableArrayRef<TimedBenchmark> Times,
                                        const Request &Asked,
                                        TimingContext &Machine) {
  const RegimeOptions &Regime = Asked.Choosing.Regime;
  const Settings &Experiment = Asked.Sampling.Experiment;
  std::vector<std::string> Notes;
  if (Regime.Cold) {
    addHotTimes(All, Times, Asked.Sampling, Machine);
    Notes.emplace_back("cold: globals, constants, heap and inputs are flushed "
                       "from every cache before each call; code, the call's "
                       "own stack, the TLB and the predictors are not");
  }
  for (auto [Index, S, T] : enumerate(All, Times)) {
    if (S.Threads && T.measured())
      warnOfSharing(S, T.Result);
    if (!Regime.Percentiles || !T.measured() ||
        T.Result.warned(WarningKind::NoWork) ||
        (S.Calls.Renewed.Count > 1 && S.Calls.restores()))
      continue;
    Machine.Watcher.Progress(static_cast<double>(Index) / All.size());
    Benchmark Singly = S;
    Singly.Singly = true;
    Machine.Core.ensure(waitingBudgetNs(Experiment, 1) / 4);
    timeSingleCalls(Machine.Processes(Singly), *T.Known, Experiment,
                    !S.From->ReadsOutside && S.Threads < 2, Machine.Core,
                    Machine.Watcher, T.Result);
  }
  if (!Regime.Threads.empty() &&
      (Asked.Insight.Profile || !Asked.Insight.Events.empty()))
    Notes.emplace_back("profiles and counters are of one thread by itself");
  return Notes;
}

void addRates(ArrayRef<Benchmark> All, MutableArrayRef<TimedBenchmark> Times) {
  auto CallsPerSecond = [](const TimedBenchmark &T) {
    return T.measured() && T.Result.TimeNs &&
                   !T.Result.warned(WarningKind::NoWork)
               ? T.Result.Threads * 1e9 / T.Result.TimeNs
               : 0;
  };
  auto WithoutThreads = [](BenchmarkId Id) {
    Id.Point.pop_back();
    return Id.title();
  };
  // Of each benchmark, on the fewest threads.
  StringMap<std::map<unsigned, double>> ByThreads;
  for (auto [S, T] : zip(All, Times))
    if (S.Threads && CallsPerSecond(T))
      ByThreads[WithoutThreads(S.Id)][S.Threads] = CallsPerSecond(T);

  for (auto [S, T] : zip(All, Times)) {
    auto Add = [&, &Counts = T.Result.Counts](StringRef Name, double Rate) {
      if (Rate)
        Counts[{CounterOrigin::Rate, Name.str()}] = Rate;
    };
    double Calls = CallsPerSecond(T);
    Add(nameOf(Quantity::ByteRate), S.Work.Bytes * Calls);
    Add(nameOf(Quantity::ItemRate), S.Work.Items * Calls);
    if (!S.Threads || !Calls)
      continue;
    Add("calls_per_second", Calls);
    if (const auto &Own = ByThreads[WithoutThreads(S.Id)]; Own.size() > 1)
      Add("scaling", Calls / Own.begin()->second);
  }
}

} // namespace jitbench
