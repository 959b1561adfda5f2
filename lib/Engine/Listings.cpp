#include "jitbench/Analysis/Diff.h"
#include "jitbench/Engine/Explain.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

static std::string sourceOf(const Benchmark &S) {
  SmallVector<StringRef> Lines;
  S.source().Text.split(Lines, '\n');
  unsigned First = S.Found.Where.Line, Last = S.Found.LastLine;
  if (S.Found.Where.File != S.source().Path || !First || Last < First ||
      Last > Lines.size())
    return "";
  return join(ArrayRef(Lines).slice(First - 1, Last - First + 1), "\n") + "\n";
}

/// For variants, the first in full and the others as their differences from it.
static Listing listCode(const Benchmark &S, const std::string &Title,
                        const std::string &Text,
                        std::pair<const Benchmark *, std::string> &First) {
  if (!First.first || First.first->Id.name() != S.Id.name()) {
    First = {&S, Text};
    return {Title, Text};
  }
  std::string Changes = diffText(First.second, Text);
  return {Title + ", as a diff from " + First.first->Id.title(),
          Changes.empty() ? "no difference\n" : Changes};
}

std::vector<std::vector<Listing>> makeListings(ArrayRef<Benchmark> All,
                                               const InsightOptions &Asked) {
  std::vector<std::vector<Listing>> Lists(All.size());
  std::pair<const Benchmark *, std::string> FirstAssembly, FirstIR;
  for (auto [S, Own] : zip(All, Lists)) {
    if (S.timedCode().Symbol.empty() || !S.Found.Unsuitable.empty())
      continue;
    if (std::string Text = Asked.ForPage ? sourceOf(S) : ""; !Text.empty())
      Own.push_back({"source", Text, /*PageOnly=*/true});
    if (Asked.Assembly || Asked.ForPage) {
      Own.push_back(listCode(S, "assembly", S.assembly(), FirstAssembly));
      Own.back().PageOnly = !Asked.Assembly;
    }
    if (Asked.IR && !S.Registered)
      Own.push_back(listCode(S, "LLVM IR", S.Found.IR, FirstIR));
  }
  return Lists;
}

} // namespace jitbench
