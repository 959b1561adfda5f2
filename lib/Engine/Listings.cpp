#include "Explain.h"
#include "jitbench/Analysis/Diff.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

void checkForWork(Subject &S) {
  // Handing out an object's address is all that such a function has to do.
  bool NoWork =
      !S.Hosted && !S.Found.ReturnsReference && S.From->Code &&
      !S.From->Code->copiesDoWork(S.loop(Loop::Few), S.loop(Loop::Many));
  // With nothing to time, other warnings say nothing more.
  if (NoWork)
    S.Result.Warnings = {
        {WarningKind::NoWork,
         "does no work: the optimizer left nothing, or only a constant",
         "return what it computes, and take its inputs as default arguments or "
         "from non-const variables"}};
  if (!S.Found.LazyResult.empty())
    S.Result.Warnings.push_back(
        {WarningKind::LazyResult,
         "returns " + S.Found.LazyResult +
             ", whose work is never done or timed",
         "use the result within the benchmark: walk a view, call .eval() on "
         "Eigen's expression, or run a coroutine to its end"});
}

static std::string sourceOf(const Subject &S) {
  SmallVector<StringRef> Lines;
  S.source().Text.split(Lines, '\n');
  unsigned First = S.Found.Where.Line, Last = S.Found.LastLine;
  if (S.Found.Where.File != S.source().Path || !First || Last < First ||
      Last > Lines.size())
    return "";
  return join(ArrayRef(Lines).slice(First - 1, Last - First + 1), "\n") + "\n";
}

/// For variants, the first in full and the others as their differences from it.
static void addCode(Subject &S, const std::string &Title,
                    const std::string &Text,
                    std::pair<const Subject *, std::string> &First) {
  if (!First.first || First.first->Result.Name != S.Result.Name) {
    First = {&S, Text};
    S.Result.Listings.push_back({Title, Text});
    return;
  }
  std::string Changes = diffText(First.second, Text);
  S.Result.Listings.push_back(
      {Title + ", as a diff from " + First.first->title(),
       Changes.empty() ? "no difference\n" : Changes});
}

void addListings(MutableArrayRef<Subject> Subjects, const Options &Asked) {

  // Saved results may be turned into a page later.
  bool ForPage =
      Asked.Printed == Format::Html ||
      any_of(Asked.Files, [](const Output &File) {
        return File.Kind == Format::Html || File.Kind == Format::Json;
      });
  std::pair<const Subject *, std::string> FirstAssembly, FirstIR;
  for (Subject &S : Subjects) {
    if (S.Hosted || !S.From->Code)
      continue;
    if (std::string Text = ForPage ? sourceOf(S) : ""; !Text.empty())
      S.Result.Listings.push_back({"source", Text, /*PageOnly=*/true});
    if (Asked.Assembly || ForPage) {
      addCode(S,
              S.Known && S.Known->Copies
                  ? "assembly (timed as 16 copies less 8)"
                  : "assembly",
              S.From->Code->listReachable(S.loop(Loop::Single), S.source()),
              FirstAssembly);
      S.Result.Listings.back().PageOnly = !Asked.Assembly;
    }
    if (Asked.IR)
      addCode(S, "LLVM IR",
              S.Found.IR.empty()
                  ? "only the built-in compiler's IR can be shown\n"
                  : S.Found.IR,
              FirstIR);
  }
}

} // namespace jitbench
