// The stages that show a benchmark's code.

#include "Steps.h"
#include "jitbench/Analysis/Diff.h"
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

static bool hasCode(const Case &C) {
  return !C.Of->timedCode().Symbol.empty() && C.Of->Found.Unsuitable.empty();
}

/// For variants, the first in full and the others as their differences from it.
static void listCode(RunState &Run, msg::Kind Title, bool PageOnly,
                     function_ref<std::string(const Benchmark &)> TextOf) {
  const Case *First = nullptr;
  std::string Whole;
  for (Case &C : make_filter_range(Run.Cases, hasCode)) {
    if (Title == msg::IRTitle && C.Of->ownLoop())
      continue;
    if (!First || First->Result.Name != C.Result.Name) {
      First = &C;
      C.Result.Listings.push_back(
          {word(Title), Whole = TextOf(*C.Of), PageOnly});
      continue;
    }
    std::string Changes = diffText(Whole, TextOf(*C.Of));
    C.Result.Listings.push_back(
        {word({msg::DiffTitle, Title, First->title()}),
         Changes.empty() ? word(msg::NoDifference) : Changes, PageOnly});
  }
}

void listForPage(RunState &Run) {
  for (Case &C : make_filter_range(Run.Cases, hasCode))
    if (std::string Text = sourceOf(*C.Of); !Text.empty())
      C.Result.Listings.push_back(
          {word(msg::SourceTitle), Text, /*PageOnly=*/true});
  if (!Run.Asked.Insight.Assembly)
    listAssembly(Run);
}

void listAssembly(RunState &Run) {
  listCode(Run, msg::AssemblyTitle, !Run.Asked.Insight.Assembly,
           std::mem_fn(&Benchmark::assembly));
}

void listIR(RunState &Run) {
  auto Own = find_if(Run.Cases, [](const Case &C) { return C.Of->ownLoop(); });
  if (Own != Run.Cases.end())
    Run.Results.note({msg::NoIR, Own->Of->ownLoop()->Library});
  listCode(Run, msg::IRTitle, false,
           [](const Benchmark &S) { return S.Found.IR; });
}

} // namespace jitbench
