#include "Text.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Report/Listings.h"
#include "jitbench/Report/Wording/Messages.h"

using namespace llvm;

namespace jitbench {

Listing listSuggestions(ArrayRef<Suggestion> Found, size_t Tried) {
  std::string Text =
      Found.empty() ? "  " + word({msg::NoSuggestion, Tried}) + "\n" : "";
  for (const Suggestion &S : Found)
    Text +=
        "  " + S.Change + "\n    " + formatRatio(S.Ratio) +
        " times the time (" + formatRatio(S.Bounds.Low) + " … " +
        formatRatio(S.Bounds.High) + "), with " +
        (S.IsClose ? "an answer that differs by rounding" : "the same answer") +
        ".\n" +
        (S.Assumes.empty() ? "" : "    It assumes that " + S.Assumes + ".\n");
  return {"suggestions", Text};
}

} // namespace jitbench
