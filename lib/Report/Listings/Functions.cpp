// The functions of a program that are worth timing.

#include "Text.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Report/Listings.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace jitbench {

std::string tabulate(ArrayRef<CalledFunction> All) {
  constexpr size_t MaxRows = 25;
  constexpr double LeastShare = 0.005;
  auto Row = [](ArrayRef<std::string> Figures, StringRef Name) {
    std::string Line;
    for (const std::string &Each : Figures)
      Line += std::string(std::max(12 - sys::unicode::columnWidthUTF8(Each), 1),
                          ' ') +
              Each;
    return Line + "  " + printable(Name) + "\n";
  };
  std::string Text = Row({"share", "inclusive", "calls", "a call"}, "function");
  for (const CalledFunction &F : All.take_front(MaxRows))
    if (F.Share >= LeastShare)
      Text += Row({formatFixed(100 * F.Share, 1) + "%",
                   formatDuration(F.InclusiveNs), formatCount(F.Calls),
                   formatDuration(F.InclusiveNs / F.Calls)},
                  F.Name);
  return Text + "\nThese times are rough, and include what a function calls. "
                "--in-program=NAME times one.\n";
}

} // namespace jitbench
