#include "Explain.h"
#include "Observe.h"
#include "jitbench/Analysis/ToolOutput.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Subprocess.h"
#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// These keep an explanation quick, and on one screen.
constexpr uint64_t MaxSteps = 300'000;
constexpr size_t MaxLoopLines = 24, MaxRemarks = 8;

static std::string item(StringRef Topic, const std::string &Text) {
  return formatv("  {0,-14}{1}\n", Topic, Text);
}

static std::string describeCounts(const Subject &S) {
  const std::map<std::string, double> &Counted = S.Result.Counters;
  auto Figure = [&](const char *Name) {
    double Value = Counted.at(Name);
    return Value == std::floor(Value)
               ? formatCount(Value)
               : formatFixed(Value, Value < 0.01 ? 6 : 2);
  };
  return item("instructions",
              Counted.count("instructions")
                  ? Figure("instructions") + " a call"
                  : "not counted: over " + formatCount(MaxSteps) +
                        " a call, or it uses threads or KeepRunningBatch") +
         item("allocations", Counted.count("bytes")
                                 ? Figure("allocations") + " a call, " +
                                       Figure("bytes") + " bytes"
                                 : "not counted");
}

static std::string predict(const Subject &S, const MachineCode &Code,
                           const CodeSpan &Hot, bool Inner) {
  MemoryFile Input;
  std::string Body = Code.listBare(Hot);
  if (StringRef(Body).contains("call"))
    return "no prediction, since the loop makes a call; measured " +
           formatNumber(S.Result.Cycles) + " cycles a call";
  Input.write(Body);
  Expected<std::string> Output =
      runProgram({JITBENCH_MCA_PATH, "-mcpu=native", "-bottleneck-analysis",
                  Input.path()});
  if (!Output)
    return "no prediction: " +
           StringRef(toString(Output.takeError())).split('\n').first.str();
  std::optional<Prediction> P = readPrediction(*Output);
  if (!P)
    return "no prediction";
  return formatNumber(P->CyclesPerIteration) +
         (Inner ? " cycles a pass" : " cycles a call, with its loop") +
         ", bound by " + P->Bottleneck + "; measured " +
         formatNumber(S.Result.Cycles) + " a call";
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
static std::string describeRemarks(const Subject &S, ArrayRef<Remark> All,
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

/// From a compilation of their own, so that the timed code is the same with and
/// without --explain.
static std::vector<Remark> remarksFor(CompileJob Job, Workshop &Shop) {
  if (!Job.Compiler.empty())
    return {};
  Job.Color = false;
  append_range(Job.Flags, Flags{"-Rpass=vectorize|^inline$",
                                "-Rpass-missed=loop-vectorize|^inline$",
                                "-Rpass-analysis=loop-vectorize",
                                "-fno-caret-diagnostics"});
  return readRemarks(
      compileAll(Job, Shop.Store, Shop.Around.Interrupted).front().Diagnostics,
      Job.Path);
}

void explain(MutableArrayRef<Subject> Subjects, Launcher &Launch,
             Workshop &Shop) {
  std::map<const CompileJob *, std::vector<Remark>> Remarks;
  for (auto [Index, S] : enumerate(Subjects)) {
    Shop.Display.progress(static_cast<double>(Index) / Subjects.size());
    if (!S.measured() || !S.From->Code || Shop.Around.Interrupted())
      continue;
    const MachineCode &Code = *S.From->Code;
    countAllocations(S, Launch);
    std::optional<CodeSpan> Inner = countInstructions(S, Launch, MaxSteps);
    std::string Text = describeCounts(S);

    CodeRef Timed = S.loop(Loop::Single);
    bool Called = !S.Hosted && Code.calls(Timed, S.Found.Symbol);
    if (!S.Hosted)
      Text += item("inlined", Called ? "no: the timing loop calls it"
                                     : "yes, into the timing loop");
    if (Inner || !S.Hosted) {
      CodeSpan Hot = Inner    ? *Inner
                     : Called ? CodeSpan{{S.Object, S.Found.Symbol}}
                              : Code.outerLoop(Timed);
      bool InHarness =
          StringRef(Hot.Function.Symbol).starts_with(harness::Prefix);
      Text += item("hot loop", !Inner ? "none within a call; this is its code"
                               : InHarness
                                   ? "within its inlined code"
                                   : "in " + shortName(Hot.Function.Symbol)) +
              shorten(Code.list(Hot, S.source())) +
              item("llvm-mca", predict(S, Code, Hot, Inner.has_value()));
      const CompileJob &Job = S.From->Jobs[S.Object];
      if (!Remarks.count(&Job))
        Remarks[&Job] = remarksFor(Job, Shop);
      Text += describeRemarks(
          S, Remarks[&Job],
          Code.listReachable(S.Hosted ? Hot.Function : Timed, S.source()));
    }
    S.Result.Listings.push_back({"explanation", Text});
  }
}

} // namespace jitbench
