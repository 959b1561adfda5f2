#include "jitbench/timeit.h"
#include "Watch.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Stats/Summary.h"
#include "jitbench/Target/Runtime.h"
#include <chrono>
#include <cmath>
#include <ostream>
#include <stdexcept>

namespace jitbench {

namespace {
class InProcessRunner : public Runner {
public:
  InProcessRunner(const detail::Loops &Harness, void *Callable,
                  const Watched &Rare)
      : Harness(Harness), Callable(Callable), Rare(Rare) {}

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    std::vector<Timing> Timings;
    Timings.reserve(Batches.size());
    for (const Batch &Work : Batches)
      Timings.push_back(time(Work));
    return Timings;
  }
  std::string error() const override { return ""; }
  bool hasCopies() const override { return !Rare.SpreadNs; }

private:
  template <typename Body> static double section(Body Run) {
    auto Start = std::chrono::steady_clock::now();
    Run();
    return std::chrono::duration<double, std::nano>(
               std::chrono::steady_clock::now() - Start)
        .count();
  }

  /// No batch holds its share of a growing cost, so each is given that share,
  /// and one that met the cost itself is made again.
  double timeCalls(const Batch &Work) const {
    constexpr double OverOrdinary = 3;
    auto Once = [&] {
      return section([&] {
        Harness[static_cast<size_t>(Work.Kind)](Callable, Work.Iterations);
      });
    };
    double Ns = Once();
    if (!Rare.SpreadNs || Work.Kind == Loop::Empty)
      return Ns;
    if (Ns > OverOrdinary * Rare.OrdinaryNs * Work.Iterations)
      Ns = Once();
    return Ns + Rare.SpreadNs * Work.Iterations;
  }

  Timing time(const Batch &Work) const {
    Timing T;
    if (Work.Kind == Loop::Timer) {
      T.Sections = static_cast<double>(Work.Iterations);
      for (uint64_t I = 0; I < Work.Iterations; ++I)
        T.Ns += section([] {});
    } else if (Work.Kind == Loop::Clock) {
      T.Ns = section([&] {
        T.Cycles = static_cast<double>(target::spendCycles(Work.Iterations));
      });
    } else {
      T.Ns = timeCalls(Work);
    }
    T.WallNs = T.CpuNs = T.Ns;
    return T;
  }

  const detail::Loops &Harness;
  void *Callable;
  Watched Rare;
};
} // namespace

static void require(bool Holds, const char *Rule) {
  if (!Holds)
    throw std::invalid_argument(std::string("jitbench: ") + Rule);
}

static Settings settingsFor(Experiment Preset, const TimeitOptions &O) {
  Settings S = presetSettings(Preset);
  if (O.Warmups)
    S.Warmups = O.Warmups;
  if (O.Margin)
    S.Margin = O.Margin;
  if (O.TimeLimitSeconds)
    S.TimeLimitNs = *O.TimeLimitSeconds * 1e9;
  S.MaxSamples =
      O.MaxSamples.value_or(std::max(S.MaxSamples, O.MinSamples.value_or(0)));
  S.MinSamples = O.MinSamples.value_or(std::min(S.MinSamples, S.MaxSamples));
  if (O.Samples) {
    S.MinSamples = S.MaxSamples = *O.Samples;
    S.Margin.reset();
  }
  S.TrustedSamples = S.MinSamples;
  S.Confidence = O.Confidence.value_or(S.Confidence);
  S.Reported = O.Reported.value_or(S.Reported);
  S.Method = O.Method.value_or(S.Method);
  S.BatchNs = O.BatchSeconds.value_or(S.BatchNs / 1e9) * 1e9;

  require(S.MinSamples > 0 && S.MinSamples <= S.MaxSamples,
          "Samples and MinSamples must lie between 1 and MaxSamples");
  require(S.Confidence > 0 && S.Confidence < 1,
          "Confidence must lie between 0 and 1");
  require(!S.Margin || (*S.Margin > 0 && *S.Margin < 1),
          "Margin must lie between 0 and 1");
  require(S.BatchNs > 0 && std::isfinite(S.BatchNs) &&
              S.TimeLimitNs.value_or(1) > 0,
          "BatchSeconds and TimeLimitSeconds must be above zero");
  return S;
}

Timed detail::measure(const Loops &Harness, void *Callable, Experiment Preset,
                      const TimeitOptions &Options) {
  Timed Result;
  Result.Experiment = settingsFor(Preset, Options);
  Watched Rare = watchCalls([&](uint64_t Calls) {
    Harness[static_cast<size_t>(Loop::Single)](Callable, Calls);
  });
  Task Work{.Benchmark = {[&](const ProcessLayout &) {
              return std::make_unique<InProcessRunner>(Harness, Callable, Rare);
            }},
            .Experiment = Result.Experiment,
            .Blank = {.Name = Options.Name},
            .Period = Rare.Period};
  ContentionMonitor Unused({}, 0);
  Result.Details = sample(Work, Unused, {})->Result;

  Result.Seconds = Result.Details.TimeNs / 1e9;
  for (double Ns : Result.Details.samples())
    Result.Samples.push_back(Ns / 1e9);
  Result.Mean = mean(Result.Samples);
  Result.Median = median(Result.Samples);
  Result.Min = quantile(Result.Samples, 0);
  Result.Max = quantile(Result.Samples, 1);
  Result.StandardDeviation = standardDeviation(Result.Samples);
  return Result;
}

std::ostream &operator<<(std::ostream &Out, const Timed &Result) {
  const BenchmarkResult &R = Result.Details;
  Out << R.Name << ": " << formatDuration(R.TimeNs) << " ± "
      << formatPercent(R.RelativeMargin) << " ("
      << nameOf(Result.Experiment.Reported) << " of "
      << formatCount(Result.Samples.size()) << " × "
      << formatCount(R.Iterations) << " calls; "
      << formatDuration(Result.Min * 1e9) << " … "
      << formatDuration(Result.Max * 1e9) << "; about "
      << formatNumber(R.Cycles) << " cycles)";
  for (const Warning &W : R.Warnings)
    Out << "\n  warning: it " << W.Message << " [" << nameOf(W.Kind) << "]";
  return Out;
}

} // namespace jitbench
