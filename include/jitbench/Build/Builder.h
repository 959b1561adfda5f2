// A program compiled one way, at one point of a sweep.

#ifndef JITBENCH_LIB_DRIVER_BUILD_H
#define JITBENCH_LIB_DRIVER_BUILD_H

#include "Console.h"
#include "Snippet.h"
#include "jitbench/Analysis/MachineCode.h"
#include "jitbench/Driver/Driver.h"
#include "jitbench/Frontend/Cache.h"
#include "jitbench/JIT/Program.h"

namespace jitbench {

/// What every stage of a run shares.
struct Workshop {
  const Surroundings &Around;
  Cache Store;
  Console Display;
  /// Every file that was read, for --watch.
  std::vector<std::string> FilesRead;
};

struct Recipe {
  Variant How;
  std::vector<Source> Sources;
  std::vector<std::string> Binaries;
  /// For each source, but for the defaults and the variant's own.
  std::vector<Flags> Common;
  /// Set on another version: the label of the variant that it is compared with.
  std::optional<std::string> VersionOf;
};

struct Build {
  std::shared_ptr<const Recipe> From;
  SweepPoint Point;
  /// Where the swept names are, in all sources.
  std::vector<Settable> Settables;
  /// One of each for each source. They are the program's first objects.
  std::vector<CompileJob> Jobs;
  std::vector<Unit> Units;
  Program Linked;
  std::optional<MachineCode> Code;
  /// Every symbol that a source takes from elsewhere.
  llvm::StringSet<> Imports;
  /// Whether its calls can depend on more than its own memory.
  bool ReadsOutside = true;

  bool usesGoogleBenchmark() const;
};
using Builds = std::vector<std::shared_ptr<Build>>;

/// One for each variant.
llvm::Expected<std::vector<Recipe>> recipesFor(const Snippet &S);

/// Prints the compiler's diagnostics, unless \p Quiet.
llvm::Expected<Builds> buildAll(llvm::ArrayRef<Recipe> Recipes,
                                const Options &Asked, Workshop &Shop,
                                bool Quiet = false);

/// The flags for source \p Index, as a user would recognize them.
Flags flagsOf(const Recipe &R, size_t Index);

} // namespace jitbench

#endif
