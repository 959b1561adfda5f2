// The steps of a build, beside compiling.

#ifndef JITBENCH_LIB_BUILD_STEPS_H
#define JITBENCH_LIB_BUILD_STEPS_H

#include "jitbench/Build/Builder.h"

namespace jitbench {

/// The places of the swept names.
std::vector<Settable> settablesOf(const BuiltProgram &Survey);

/// \p Surveys have been parsed, and so know where the swept names are. Gives
/// each of them at each point, yet to be compiled.
llvm::Expected<Programs> expandSurveys(const Programs &Surveys,
                                       llvm::ArrayRef<Sweep> Sweeps);

/// The job for one source of \p R, with no benchmarks chosen.
llvm::Expected<CompileJob> jobFor(const Recipe &R, const Source &File,
                                  const Flags &Common, const Builder &Tools);

/// Keeps sources from holding the implementation of Catch2, doctest or
/// nanobench, which the Linker then compiles by itself.
void separateImplementations(llvm::MutableArrayRef<CompileJob> Jobs,
                             const Builder &Tools);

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
  /// Fills in Runtimes, and adds to \p Line what needs no compiling.
  llvm::Error addLibraries(BuiltProgram &B, Flags &Line);
  llvm::Error optimize(BuiltProgram &B);

  const Builder &Tools;
  std::map<Flags, Flags> LinkLines;
  /// The last that were compiled.
  std::vector<CompileJob> LibraryJobs;
  std::vector<Unit> LibraryUnits;
};

/// Tries a source again with the standard headers that it lacks, and says if it
/// needs a later standard.
void supplyHeaders(CompileJob &Job, Unit &Failed, const Builder &Tools);
/// Defines what \p B's benchmarks only declare, unless a library does.
llvm::Error addStandIns(BuiltProgram &B, Linker &Link, const Builder &Tools);

/// Adds the project's sources that \p B needs. Gives advice on what is still
/// missing.
llvm::Expected<std::string> addProjectSources(BuiltProgram &B, Linker &Link,
                                              const Builder &Tools,
                                              BuildLog &Log);

} // namespace jitbench

#endif
