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
  return item("instructions",
              Has(Quantity::Instructions)
                  ? Figure(Quantity::Instructions) + " a call"
                  : "not counted: over " + formatCount(MaxExplainedSteps) +
                        " a call, or it uses threads or KeepRunningBatch") +
         item("allocations", Has(Quantity::Bytes)
                                 ? Figure(Quantity::Allocations) + " a call, " +
                                       Figure(Quantity::Bytes) + " bytes"
                                 : "not counted");
}

static std::string describeModel(Expected<Prediction> P, bool Inner,
                                 double Cycles) {
  if (!P)
    return "no prediction, since " + toString(P.takeError()) + "; measured " +
           formatNumber(Cycles) + " cycles a call";
  return formatNumber(P->CyclesPerIteration) +
         (Inner ? " cycles a pass" : " cycles a call, with its loop") +
         ", bound by " + P->Bottleneck + "; measured " + formatNumber(Cycles) +
         " a call";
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
static std::string describeRemarks(const Benchmark &S, ArrayRef<Remark> All,
                                   StringRef Listing) {
  std::vector<std::string> Lines, Routine;
  for (const Remark &R : All) {
    std::string Place =
        (sys::path::filename(S.source().Path) + ":" + Twine(R.Line)).str();
    if ((R.Line >= S.Found.Where.Line && R.Line <= S.Found.LastLine) ||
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
  if (!Job.Compiler.empty())
    return {};
  Job.KeepRemarks = true;
  return readRemarks(
      compileAll(Job, Tools.Store, Tools.Interrupted).front().Remarks,
      Job.Path);
}

Listing explain(const Benchmark &S, const BenchmarkResult &Result,
                const std::optional<CodeSpan> &Inner,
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
    bool InHarness =
        StringRef(Hot.Function.Symbol).starts_with(harness::Prefix);
    Text +=
        item("hot loop", !Inner      ? "none within a call; this is its code"
                         : InHarness ? "within its inlined code"
                                     : "in " + shortName(Hot.Function.Symbol)) +
        shorten(Code.list(Hot, S.source())) +
        item("llvm-mca", describeModel(Code.predict(Hot), Inner.has_value(),
                                       Result.Cycles)) +
        describeRemarks(S, Remarks, S.assembly());
  }
  return {"explanation", Text};
}

} // namespace jitbench
