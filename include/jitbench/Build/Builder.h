// Makes programs from recipes.

#ifndef JITBENCH_BUILD_BUILDER_H
#define JITBENCH_BUILD_BUILDER_H

#include "jitbench/Analysis/MachineCode.h"
#include "jitbench/Build/Recipe.h"
#include "jitbench/Frontend/Cache.h"
#include "jitbench/Link/Program.h"

namespace jitbench {

/// A recipe at one point of a sweep.
struct BuiltProgram {
  std::shared_ptr<const Recipe> From;
  SweepPoint Point;
  /// Where the swept names are, in all sources.
  std::vector<Settable> Settables;
  /// One of each for each source, and then for those taken from the project.
  /// Unless they are optimized at link time, they are its first objects.
  std::vector<CompileJob> Jobs;
  std::vector<Unit> Units;
  /// The benchmarking libraries that were compiled for it: names and objects.
  std::vector<std::pair<std::string, std::string>> Runtimes;
  Program Linked;
  std::optional<MachineCode> Code;
  /// Every symbol that a source takes from elsewhere.
  llvm::StringSet<> Imports;
  /// Whether its calls can depend on more than its own memory.
  bool ReadsOutside = true;
  bool LinkTime = false;
  /// The same source with the harness of other benchmarks, one for each of
  /// Unit::OtherParts.
  std::vector<std::shared_ptr<BuiltProgram>> OtherParts;
  /// For one of those, the program that has it.
  const BuiltProgram *Whole = nullptr;

  /// For each function that is timed in it, the same program with probes there.
  std::map<std::string, std::shared_ptr<BuiltProgram>> Probed;
  /// Its code has been changed since those were made.
  bool IsAltered = false;

  /// If so, a program with probes is like it but for those.
  bool isByBuiltinCompiler() const;
  /// All parts give the same object, whose address stands for the compilation.
  const CompileJob &job(size_t Index) const {
    return (Whole ? Whole->Jobs : Jobs)[Index];
  }
  /// The program that holds the harness of \p B.
  const BuiltProgram &partFor(const FoundBenchmark &B) const {
    return B.Part ? *OtherParts[B.Part - 1] : *this;
  }
  bool usesGoogleBenchmark() const;
  /// Whether loops of Catch2 or nanobench have been taken over.
  bool hasAdaptedLoops() const;
  /// The linked object that holds \p Symbol of source \p Index.
  unsigned objectOf(unsigned Index, const std::string &Symbol) const;
};
using Programs = std::vector<std::shared_ptr<BuiltProgram>>;

/// What a build leaves behind, whether it fails or not.
struct BuildLog {
  /// What the compilers said, each thing once.
  std::string Diagnostics;
  /// And those that were looked for in vain.
  std::vector<std::string> FilesRead;
  /// The variant whose snippet did not compile, if any.
  std::optional<std::string> Failed;
};

using CompiledJobs = std::vector<std::pair<CompileJob, Unit>>;

struct Builder {
  /// The folder that holds bin, libexec and share.
  std::string Prefix;
  Cache Store;
  std::function<bool()> Interrupted = [] { return false; };
  /// Is told when linking begins.
  std::function<void()> Linking = [] {};
  bool Color = false;
  /// What compileAhead() has made.
  const CompiledJobs *Ready = nullptr;

  /// The one way in which any side of any run is built.
  llvm::Expected<Programs> build(llvm::ArrayRef<Recipe> Recipes,
                                 const Selection &Wanted, BuildLog &Log) const;

  /// Does the compiling of several builds at once, and so on all cores.
  CompiledJobs compileAhead(
      llvm::ArrayRef<std::pair<std::vector<Recipe>, Selection>> Builds) const;

  /// \p Model again, with another object for source \p Index.
  llvm::Expected<std::shared_ptr<BuiltProgram>>
  withObject(const BuiltProgram &Model, size_t Index, std::string Object) const;
  /// \p Model again, with checks for undefined behaviour; null if the built-in
  /// compiler cannot make that.
  std::shared_ptr<BuiltProgram> withChecks(const BuiltProgram &Model) const;
};

/// Adds notes on what the sides of a comparison have in common. Where there is
/// evidence that such a file should have differed, a gate could hold by
/// accident: with \p Gated, that is an error.
llvm::Error checkSharedFiles(const Programs &All, const std::string &Prefix,
                             bool Gated, RunResults &Results);

/// Puts \p Previous, relabelled, before \p All.
void addPrevious(Programs &All, const Programs &Previous);

} // namespace jitbench

#endif
