#include "Commands.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

Expected<Snippet> Invocation::read(ArrayRef<std::string> Inputs) const {
  Expected<Snippet> S = readSnippet(Inputs, CommandLine);
  if (S)
    for (const std::string &Warning : S->Warnings)
      errs() << Warning << '\n';
  return S;
}

Builder Invocation::builder(const BuildOptions &Asked) {
  return {Around.Prefix,
          Asked.CacheBytes ? Cache(Cache::defaultFolder(), Asked.CacheBytes)
                           : Cache(),
          Around.Interrupted,
          [this] { Display.enter("linking"); },
          wantsColor(STDERR_FILENO),
          &Ready};
}

std::unique_ptr<Host> Invocation::host(const Request &Asked) {
  return makeLocalHost(Around.Prefix, Asked,
                       {[this](StringRef Phase) { Display.enter(Phase); },
                        [this](double Fraction) { Display.progress(Fraction); },
                        Around.Interrupted});
}

Expected<Programs> Invocation::build(ArrayRef<Recipe> Recipes,
                                     const Request &Asked) {
  Display.enter("compiling");
  BuildLog Log;
  Expected<Programs> Built =
      builder(Asked.Building).build(Recipes, Asked.Choosing, Log);
  errs() << Log.Diagnostics;
  append_range(FilesRead, Log.FilesRead);
  return Built;
}

} // namespace jitbench
