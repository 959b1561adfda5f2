// The syntax of --variant.

#include "Parsing.h"
#include "jitbench/Options/Snippet.h"

using namespace llvm;

namespace jitbench {

Expected<Variant> parseVariant(StringRef Text, StringRef Folder) {
  auto [Label, Rest] = Text.split('=');
  bool Labelled =
      Text.contains('=') && !Label.starts_with("-") && !Label.contains(" -");
  Variant V{(Labelled ? Label : Text).trim().str()};
  if (Error E = splitWords(Labelled ? Rest : Text).moveInto(V.Own))
    return E;
  for (size_t I = 0; I < V.Own.size();)
    if (V.Own[I].starts_with("-")) {
      I += std::max<size_t>(flagLength(ArrayRef(V.Own).drop_front(I)), 1);
    } else if (languageOf(V.Own[I])) {
      V.Sources.push_back(rebasePath(V.Own[I], Folder));
      V.Own.erase(V.Own.begin() + I);
    } else {
      ++I;
    }
  if (!V.Own.empty() && !V.Own.front().starts_with("-") &&
      !isBinary(V.Own.front())) {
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
  V.Pgo = std::erase(V.Own, "--pgo");
  V.Own = rebaseFlags(V.Own, Folder);
  if (V.Label.empty())
    V.Label = "default";
  return V;
}

} // namespace jitbench
