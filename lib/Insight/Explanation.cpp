#include "jitbench/Frontend/Compile.h"
#include "jitbench/Insight/Insight.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// Those at hot lines, and at the loop that each is in. \p Loop is the listing
/// of the hot loop.
static std::vector<std::string> remarksOn(const CompileJob &Job,
                                          ArrayRef<Remark> All,
                                          const Profiled &Sampled,
                                          StringRef Loop) {
  constexpr double Hot = 0.05;
  StringRef File = sys::path::filename(Job.Path);
  std::map<unsigned, double> Shares;
  for (const ProfileLine &L : Sampled.Lines)
    if (sys::path::filename(L.File) == File)
      Shares[L.Line] += L.Share;
  std::vector<std::string> Lines;
  for (const Remark &R : All)
    if (std::string Place = (File + ":" + Twine(R.Line)).str();
        !R.isRoutine() && (Shares[R.Line] >= Hot || Loop.contains(Place + " ")))
      Lines.push_back(Place + ": " + R.Text);
  return Lines;
}

Explanation explain(const Benchmark &S, const Executed &Steps,
                    const Profiled &Sampled, const Builder &Tools,
                    RemarkCache &Remarks) {
  const MachineCode &Code = *S.From->Code;
  Explanation Found;
  if (!S.ownLoop())
    Found.Inlined = !Code.calls(S.timedCode(), S.Found.Symbol);
  else if (!Steps.HotLoop)
    return Found;
  CodeSpan Span = Steps.HotLoop    ? *Steps.HotLoop
                  : *Found.Inlined ? Code.outerLoop(S.timedCode())
                                   : CodeSpan{{S.Object, S.Found.Symbol}};
  SourceText Source = S.sourceOf(Span.Function.Object);
  Explanation::Code &Hot = Found.Hot.emplace(Explanation::Code{
      Steps.HotLoop.has_value(), ownName(Span.Function.Symbol),
      Code.list(Span, Source), Steps.Passes});
  if (Expected<Prediction> Model = Code.predict(Span)) {
    Hot.CyclesPerPass = Model->CyclesPerIteration;
    Hot.Bottleneck = Model->Bottleneck;
    Hot.By = Model->By;
    Hot.Culprit = Model->Culprit;
  } else {
    Hot.Bottleneck = toString(Model.takeError());
  }

  const CompileJob &Job = S.jobOf(Span.Function.Object);
  if (!Remarks.contains(&Job)) {
    CompileJob Again = Job;
    Again.KeepRemarks = true;
    Remarks[&Job] = readRemarks(
        compileAll(Again, Tools.Store, Tools.Interrupted).front().Remarks,
        Job.Path);
  }
  Hot.Remarks = remarksOn(Job, Remarks[&Job], Sampled, Hot.Assembly);
  return Found;
}

} // namespace jitbench
