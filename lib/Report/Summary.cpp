// What a folder's comparisons come to.

#include "Text.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

bool isSuite(const RunResults &Results) {
  bool Several = Results.Contexts.size() + Results.Unmeasured.size() > 1;
  return any_of(Results.Comparisons, [&](const Comparison &C) {
    return !C.Timed || (Several && C.Variant != C.BaselineVariant);
  });
}

bool countsInstructions(const RunResults &Results) {
  return is_contained(
      map_range(Results.Comparisons, std::mem_fn(&Comparison::By)),
      Metric::Instructions);
}

std::string verdictOf(const RunResults &Results) {
  std::vector<std::string> Parts;
  auto Count = [&](const auto &All, StringRef What, auto Test) {
    if (size_t Found = count_if(All, Test))
      Parts.push_back(std::to_string(Found) + " " + What.str());
  };
  auto Is = [](auto... Outcomes) {
    return
        [=](const auto &Each) { return ((Each.Outcome == Outcomes) || ...); };
  };
  Count(Results.Comparisons, "with a different answer",
        [](const Comparison &C) { return !describeAnswer(C).empty(); });
  Count(Results.Comparisons, "with an unchecked answer",
        [](const Comparison &C) {
          return C.Answers.Outcome == Agreement::Unchecked &&
                 C.Answers.Detail && C.Paired;
        });
  Count(Results.Benchmarks, "failed",
        [](const BenchmarkResult &B) { return B.Error.has_value(); });
  Count(Results.Unmeasured, "not built",
        [](const std::string &) { return true; });
  Count(Results.Comparisons, "slower", Is(Verdict::Slower));
  Count(Results.Comparisons, "faster", Is(Verdict::Faster));
  Count(Results.Comparisons, "inconclusive", Is(Verdict::Inconclusive));
  if (isSuite(Results)) {
    Count(Results.Comparisons, "the same", Is(Verdict::Same));
    Count(Results.Comparisons, "identical", Is(Verdict::Identical));
  } else {
    Count(Results.Comparisons, "unchanged",
          Is(Verdict::Same, Verdict::Identical));
  }
  return (Results.Interrupted                              ? "Interrupted: "
          : any_of(Results.Gates, Is(GateOutcome::Failed)) ? "Gate failed: "
          : any_of(Results.Gates, Is(GateOutcome::Undecided))
              ? "Gate undecided: "
          : !Results.Gates.empty() ? "Gates held: "
                                   : "") +
         join(Parts, ", ") +
         (countsInstructions(Results) ? ", by instructions" : "");
}

std::vector<const Comparison *> changesBySize(const RunResults &Results,
                                              Verdict Outcome) {
  std::vector<const Comparison *> Found;
  for (const Comparison &C : Results.Comparisons)
    if (C.Outcome == Outcome)
      Found.push_back(&C);
  sortBy(Found,
         [](const Comparison *C) { return -std::abs(std::log(C->Ratio)); });
  return Found;
}

std::string formatChange(double Ratio) {
  return (Ratio < 1 ? "−" : "+") + formatPercent(std::abs(Ratio - 1));
}

std::string summarize(const RunResults &Results) {
  constexpr size_t MaxListed = 10;
  std::string Text =
      "Summary of " +
      std::to_string(Results.Contexts.size() + Results.Unmeasured.size()) +
      " files. " + verdictOf(Results) + ".\n";
  for (const Overall &Mean : overallRatios(Results.Comparisons))
    Text += describe(Mean) + "\n";

  auto List = [&](const std::string &Title, ArrayRef<std::string> Lines) {
    Text += Lines.empty() ? "" : Title + ":\n";
    for (const std::string &Line : Lines.take_front(MaxListed))
      Text += "  " + Line + "\n";
    if (Lines.size() > MaxListed)
      Text += "  and " + std::to_string(Lines.size() - MaxListed) + " more\n";
  };
  auto NameOf = [&](const auto &One) {
    return Results.uniqueName(One.Name, One.Variant, One.RunId);
  };
  for (auto [Title, Outcome] :
       {std::pair("Largest regressions", Verdict::Slower),
        {"Largest gains", Verdict::Faster}}) {
    std::vector<std::string> Lines;
    for (const Comparison *C : changesBySize(Results, Outcome))
      Lines.push_back(NameOf(*C) + "  " + formatChange(C->Ratio) + " (" +
                      formatChange(C->Bounds.Low) + " … " +
                      formatChange(C->Bounds.High) + ")");
    List(Title, Lines);
  }
  std::vector<std::string> Different, Failed;
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (B.Error || B.warned(WarningKind::DifferentResult))
      (B.Error ? Failed : Different).push_back(NameOf(B));
  List("Different answers", Different);
  List("Failed", Failed);
  List("Not built", Results.Unmeasured);
  return Text;
}

} // namespace jitbench
