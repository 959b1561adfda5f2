#include "Variant.h"

using namespace llvm;

namespace jitbench {

Expected<Variant> parseVariant(StringRef Text, StringRef Folder) {
  auto [Label, Rest] = Text.split('=');
  bool Labelled =
      Text.contains('=') && !Label.starts_with("-") && !Label.contains(" -");
  Variant V{(Labelled ? Label : Text).trim().str()};
  if (Error E = splitWords(Labelled ? Rest : Text).moveInto(V.Own))
    return E;
  if (!V.Own.empty() && !V.Own.front().starts_with("-")) {
    V.Compiler = StringRef(V.Own.front()).contains('/')
                     ? rebasePath(V.Own.front(), Folder)
                     : V.Own.front();
    V.Own.erase(V.Own.begin());
  }
  erase_if(V.Own, [&](StringRef Word) {
    bool IsPipeline =
        Word.consume_front("--passes=") || Word.consume_front("-passes=");
    V.Passes = IsPipeline ? Word.str() : V.Passes;
    return IsPipeline;
  });
  V.Own = rebaseFlags(V.Own, Folder);
  if (V.Label.empty())
    V.Label = "default";
  return V;
}

} // namespace jitbench
