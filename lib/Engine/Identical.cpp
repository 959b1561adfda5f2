#include "jitbench/Engine/Identical.h"
#include "jitbench/Engine/RunContext.h"
#include "jitbench/Engine/Selecting.h"
#include "jitbench/Engine/Timing.h"

using namespace llvm;

namespace jitbench {

/// A history would have gaps.
static bool feedsHistory(const OutputOptions &Asked) {
  auto Feeds = [](Format Kind) {
    return Kind == Format::Lnt || Kind == Format::Gbench;
  };
  return Feeds(Asked.Printed) ||
         any_of(map_range(Asked.Files, std::mem_fn(&Output::Kind)), Feeds);
}

bool maySkipIdentical(const Request &Asked) {
  const ComparisonOptions &C = Asked.Comparing;
  const InsightOptions &I = Asked.Insight;
  const RegimeOptions &R = Asked.Choosing.Regime;
  const View &Shown = Asked.Writing.Shown;
  return Asked.Action == Command::Measure && !C.TimesIdentical &&
         C.Variants.size() > 1 && C.Baseline.empty() && C.Against.empty() &&
         C.Gates.empty() && !I.Explain && !I.Profile && !I.Assembly && !I.IR &&
         !I.BuildCosts && I.Events.empty() && !R.Cold && !R.Percentiles &&
         R.Threads.empty() && R.Bytes.empty() && R.Items.empty() &&
         !Shown.Activity && !Shown.Histogram && !feedsHistory(Asked.Writing);
}

std::vector<Comparison> setIdenticalAside(std::vector<Benchmark> &All,
                                          const Request &Asked,
                                          const Context &Run) {
  std::vector<Comparison> Found;
  std::vector<Benchmark> Left;
  // The variants of one benchmark are neighbours.
  for (ArrayRef<Benchmark> Rest = All; !Rest.empty();) {
    const Benchmark &First = Rest.front();
    ArrayRef<Benchmark> Sides = Rest.take_while([&](const Benchmark &S) {
      return S.Id.name() == First.Id.name() &&
             S.Id.Occurrence == First.Id.Occurrence;
    });
    Rest = Rest.drop_front(Sides.size());
    if (Sides.size() != Asked.Comparing.Variants.size() ||
        !First.Found.Unsuitable.empty() ||
        !all_of(Sides.drop_front(),
                [&](const Benchmark &S) { return areIdentical(S, First); })) {
      append_range(Left, Sides);
      continue;
    }
    for (const Benchmark &S : Sides.drop_front())
      Found.push_back({.Name = S.Id.name(),
                       .Variant = S.Id.Variant,
                       .RunId = Run.RunId,
                       .BaselineName = S.Id.name(),
                       .BaselineVariant = First.Id.Variant,
                       .Outcome = Verdict::Identical,
                       .Answers = {Agreement::Equal},
                       .Timed = false});
  }
  All = std::move(Left);
  return Found;
}

std::optional<RunResults> resultsIfIdentical(const Programs &Built,
                                             const Request &Asked,
                                             const Context &Run) {
  // Only a running program can say what it registers.
  auto All = expectedToOptional(
      selectBenchmarks(Built, Asked.Choosing, [](const BuiltProgram &) {
        return createStringError("");
      }));
  if (!All)
    return std::nullopt;
  RunResults Results{.Contexts = {Run},
                     .Comparisons = setIdenticalAside(*All, Asked, Run)};
  Results.Contexts.front().StandardLibrary = describeLibraries(Built);
  return All->empty() ? std::optional(Results) : std::nullopt;
}

} // namespace jitbench
