// The steps of a build, beside compiling.

#ifndef JITBENCH_LIB_BUILD_STEPS_H
#define JITBENCH_LIB_BUILD_STEPS_H

#include "jitbench/Build/Builder.h"
#include "jitbench/Build/SourceTree.h"
#include "jitbench/Frontend/Cache.h"

namespace jitbench {

/// \p Surveys have been parsed, and so know where the swept names are. Gives
/// each of them at each point, yet to be compiled.
llvm::Expected<Programs> expandSurveys(const Programs &Surveys,
                                       llvm::ArrayRef<Sweep> Sweeps);

/// The job for one source of \p R, with no benchmarks chosen.
llvm::Expected<CompileJob> jobFor(const Recipe &R, const Source &File,
                                  const Flags &Common, const Builder &Tools);

/// Chooses what programs' objects are linked with.
class Linker {
public:
  explicit Linker(const Builder &Tools) : Tools(Tools) {}

  /// Asks the compiler's driver ahead of time what \p B most likely needs.
  void prepare(BuiltProgram &B) { consumeError(lineFor(B, {}).takeError()); }
  /// From the units so far, and with \p More on the link line.
  llvm::Expected<Program> resolve(BuiltProgram &B, const Flags &More = {});
  /// Fills in all that follows from the compiled units.
  llvm::Error finish(BuiltProgram &B);
  /// The same, where the first unit may have other parts.
  llvm::Error finishParts(BuiltProgram &B);

private:
  llvm::Expected<const Flags &> lineFor(BuiltProgram &B, const Flags &More);
  llvm::Error optimize(BuiltProgram &B);

  const Builder &Tools;
  std::map<Flags, Flags> LinkLines;
};

/// Adds the project's sources that \p B needs. Gives advice on what is still
/// missing.
llvm::Expected<std::string> addProjectSources(BuiltProgram &B, Linker &Link,
                                              const Builder &Tools,
                                              BuildLog &Log);

/// All files of \p Tree, but for hidden ones and those of build folders.
std::vector<std::string> listFiles(const SourceTree &Tree);

/// Those of them that describe the build and differ from today's, from its top.
std::vector<std::string> changedBuildFiles(const SourceTree &Tree);

/// Fills \p Folder with a compile_commands.json and the generated headers.
/// \p TodaysBuild is only read, and nothing is downloaded.
llvm::Error configure(const SourceTree &Tree, const std::string &TodaysBuild,
                      const std::string &Folder, const Cache &Store);

} // namespace jitbench

#endif
