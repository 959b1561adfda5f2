#include "jitbench/Frontend/Compile.h"
#include "jitbench/Insight/Insight.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// Those within the benchmark, or at lines whose code is in \p Listing.
static std::vector<std::string> remarksOn(const Benchmark &S,
                                          const CompileJob &Job,
                                          ArrayRef<Remark> All,
                                          StringRef Listing) {
  std::vector<std::string> Lines, Routine;
  for (const Remark &R : All) {
    std::string Place =
        (sys::path::filename(Job.Path) + ":" + Twine(R.Line)).str();
    if ((&Job == &S.From->job(S.Source) && R.Line >= S.Found.Where.Line &&
         R.Line <= S.Found.LastLine) ||
        Listing.contains(Place + " "))
      (R.isRoutine() ? Routine : Lines).push_back(Place + ": " + R.Text);
  }
  append_range(Lines, Routine);
  return Lines;
}

Explanation explain(const Benchmark &S, const Executed &Steps,
                    const Builder &Tools, RemarkCache &Remarks) {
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
  Hot.Remarks = remarksOn(S, Job, Remarks[&Job],
                          S.assembly() + Code.list({Span.Function}, Source));
  return Found;
}

} // namespace jitbench
