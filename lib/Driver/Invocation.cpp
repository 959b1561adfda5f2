#include "Commands.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

Expected<Snippet> Invocation::read(ArrayRef<std::string> Inputs) {
  Expected<Snippet> S = readSnippet(Inputs, CommandLine);
  if (!S)
    return S;
  for (const std::string &Warning : S->Warnings)
    errs() << Warning << '\n';
  for (const Source &File : S->Sources)
    FilesRead.push_back(File.Path);
  const BuildOptions &Asked = S->Asked.Building;
  for (const Variant &V : Asked.Variants)
    append_range(FilesRead, V.Sources);
  if (!Asked.BuildFolder.empty())
    FilesRead.push_back(sys::fs::is_directory(Asked.BuildFolder)
                            ? Asked.BuildFolder + "/compile_commands.json"
                            : Asked.BuildFolder);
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
  Progress Watcher{[this](StringRef Phase) { Display.enter(Phase); },
                   [this](double Fraction) { Display.progress(Fraction); },
                   Around.Interrupted};
  return Remote ? Remote->host(Asked, Watcher)
                : makeLocalHost(Around.Prefix, Asked, Watcher);
}

static void warnOfHeaders(const BuiltProgram &B, StringSet<> &Seen) {
  for (const Unit &U : ArrayRef(B.Units).take_front(B.From->Sources.size()))
    for (const std::string &Path : U.Headers) {
      if (!Seen.insert(Path).second)
        continue;
      if (auto File = MemoryBuffer::getFile(Path))
        for (const std::string &Warning :
             findUnreadDirectives((*File)->getBuffer(), Path))
          errs() << Warning << '\n';
    }
}

Expected<Programs> Invocation::build(ArrayRef<Recipe> Recipes,
                                     const Request &Asked,
                                     std::optional<std::string> *Failed) {
  Display.enter("compiling");
  BuildLog Log;
  Expected<Programs> Built =
      builder(Asked.Building).build(Recipes, Asked.Choosing, Log);
  // Variants often fail alike.
  if (Built || Asked.Action == Command::Watch ||
      DiagnosticsSeen.insert(Log.Diagnostics).second)
    errs() << Log.Diagnostics;
  if (Failed)
    *Failed = Log.Failed;
  append_range(FilesRead, Log.FilesRead);
  if (!Built)
    return Built;
  for (const auto &B : *Built) {
    append_range(FilesRead, B->Linked.UserFiles);
    for (const CompileJob &Job : B->Jobs)
      FilesRead.push_back(Job.Path);
    if (!B->From->VersionOf)
      warnOfHeaders(*B, HeadersSeen);
  }
  return Built;
}

} // namespace jitbench
