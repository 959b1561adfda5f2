#include "jitbench/Engine/Explain.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Engine/Counting.h"
#include "jitbench/Frontend/Compile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// These keep an explanation on one screen.
constexpr size_t MaxLoopLines = 24, MaxRemarks = 8;

static std::string item(StringRef Topic, const std::string &Text) {
  return formatv("  {0,-14}{1}\n", Topic, Text);
}

static std::string describeCounts(const CounterValues &Counted) {
  auto Has = [&](Quantity What) { return Counted.contains(counterFor(What)); };
  auto Figure = [&](Quantity What) {
    return formatPerCall(Counted.at(counterFor(What)));
  };
  auto Kind = [&](const std::string &Name) {
    return Name + " " + formatPerCall(Counted.at({CounterOrigin::Steps, Name}));
  };
  return item("instructions", Has(Quantity::Instructions)
                                  ? Figure(Quantity::Instructions) +
                                        " a call (" + Kind("branches") + ", " +
                                        Kind("loads") + ", " + Kind("stores") +
                                        ")"
                                  : std::string(NotCounted)) +
         item("allocations",
              Has(Quantity::Bytes)
                  ? Figure(Quantity::Allocations) + " a call, " +
                        Figure(Quantity::Bytes) + " bytes" +
                        (Has(Quantity::PeakBytes) &&
                                 Figure(Quantity::Bytes) != "0"
                             ? ", at most " + Figure(Quantity::PeakBytes) +
                                   " at once"
                             : "")
                  : "not counted");
}

/// With no \p Passes, it is of a whole call.
static std::string describeModel(Expected<Prediction> P, uint64_t Passes,
                                 double Cycles) {
  constexpr double Agreement = 1.3;
  std::string Measured = "; measured " + formatNumber(Cycles) + " a call";
  if (!P)
    return "no prediction, since " + toString(P.takeError()) + "; measured " +
           formatNumber(Cycles) + " cycles a call";
  double Predicted = P->CyclesPerIteration * std::max<uint64_t>(Passes, 1);
  std::string Model =
      formatNumber(Predicted) + " cycles a call, " +
      (Passes ? "in " + formatCount(Passes) + " passes" : "with its loop");
  if (Predicted <= Agreement * Cycles && Cycles <= Agreement * Predicted)
    return Model + ", bound by " + P->Bottleneck + Measured;
  return Model + Measured + "\n" + std::string(16, ' ') +
         (Predicted > Cycles ? "the processor does better than the model, so "
                               "no bottleneck is named"
                             : "the rest is outside the model: other code, "
                               "mispredictions or cache misses");
}

static std::string shorten(StringRef Listing) {
  SmallVector<StringRef> Lines;
  Listing.rtrim().split(Lines, '\n');
  std::string Text;
  for (StringRef Line : ArrayRef(Lines).take_front(MaxLoopLines))
    Text += "    " + Line.str() + "\n";
  if (Lines.size() > MaxLoopLines)
    Text += "      … " + std::to_string(Lines.size() - MaxLoopLines) +
            " more lines; see --asm\n";
  return Text;
}

/// Those within the benchmark, or at lines whose code it runs.
static std::string describeRemarks(const Benchmark &S, const CompileJob &Job,
                                   ArrayRef<Remark> All, StringRef Listing) {
  std::vector<std::string> Lines, Routine;
  for (const Remark &R : All) {
    std::string Place =
        (sys::path::filename(Job.Path) + ":" + Twine(R.Line)).str();
    if ((&Job == &S.From->job(S.Source) && R.Line >= S.Found.Where.Line &&
         R.Line <= S.Found.LastLine) ||
        Listing.contains(Place + " "))
      (StringRef(R.Text).contains("' inlined into") ? Routine : Lines)
          .push_back(Place + ": " + R.Text);
  }
  append_range(Lines, Routine);
  std::string Text = Lines.empty() ? item("remarks", "none at its lines") : "";
  for (const std::string &Line : ArrayRef(Lines).take_front(MaxRemarks))
    Text += item(Text.empty() ? "remarks" : "", Line);
  return Lines.size() > MaxRemarks
             ? Text + item("", "… and " +
                                   std::to_string(Lines.size() - MaxRemarks) +
                                   " more")
             : Text;
}

std::vector<Remark> remarksFor(CompileJob Job, const Builder &Tools) {

  Job.KeepRemarks = true;
  return readRemarks(
      compileAll(Job, Tools.Store, Tools.Interrupted).front().Remarks,
      Job.Path);
}

Listing explain(const Benchmark &S, const BenchmarkResult &Result,
                const std::optional<CodeSpan> &Inner, uint64_t Passes,
                ArrayRef<Remark> Remarks) {
  const MachineCode &Code = *S.From->Code;
  std::string Text = describeCounts(Result.Counts);
  CodeRef Timed = S.loop(Loop::Single);
  bool Called = !S.Registered && Code.calls(Timed, S.Found.Symbol);
  if (!S.Registered)
    Text += item("inlined", Called ? "no: the timing loop calls it"
                                   : "yes, into the timing loop");
  if (Inner || !S.Registered) {
    CodeSpan Hot = Inner    ? *Inner
                   : Called ? CodeSpan{{S.Object, S.Found.Symbol}}
                            : Code.outerLoop(Timed);
    SourceText Source = S.sourceOf(Hot.Function.Object);
    bool InHarness =
        StringRef(Hot.Function.Symbol).starts_with(harness::Prefix);
    Text +=
        item("hot loop", !Inner      ? "none within a call; this is its code"
                         : InHarness ? "within its inlined code"
                                     : "in " + shortName(Hot.Function.Symbol)) +
        shorten(Code.list(Hot, Source)) +
        item("llvm-mca",
             describeModel(Code.predict(Hot), Passes, Result.Cycles)) +
        describeRemarks(S, S.jobOf(Hot.Function.Object), Remarks,
                        S.assembly() + Code.list({Hot.Function}, Source));
  }
  return {"explanation", Text};
}

} // namespace jitbench
