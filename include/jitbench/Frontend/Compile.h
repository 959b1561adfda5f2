// Turns sources into objects that hold a harness for each benchmark.

#ifndef JITBENCH_FRONTEND_COMPILE_H
#define JITBENCH_FRONTEND_COMPILE_H

#include "jitbench/Frontend/Cache.h"
#include "jitbench/Frontend/Flags.h"
#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace jitbench {

/// Compiles on all cores, each job in a forked process, so that neither -mllvm
/// options nor a crash reach another. See runForked() for \p Meanwhile.
std::vector<Unit> compileAll(llvm::ArrayRef<CompileJob> Jobs,
                             const Cache &Store,
                             llvm::function_ref<bool()> Interrupted,
                             llvm::function_ref<void()> Meanwhile = {});

/// The same source for the built-in compiler, with CompileJob::Checked.
CompileJob withChecks(CompileJob Job);
/// For the built-in compiler, with probes in the functions that have \p Name.
CompileJob withProbes(CompileJob Job, const std::string &Name);

/// Such as "clang 22.1.8".
std::string builtinCompilerVersion();
/// The same compiler as a program, in which plugins run.
std::string builtinCompilerProgram();
/// Whether the program \p Compiler makes the code that the built-in one does.
bool isBuiltinCompiler(const std::string &Compiler);
/// Whether \p Given ask for something that only that program can do.
bool needClangProgram(const std::vector<std::string> &Given);

/// What a compilation depends on besides its job and the files that it reads.
std::string describeSurroundings();

struct LinkTimeJob {
  /// Their names, and their bitcode.
  std::vector<std::string> Names, Modules;
  /// Sorted. Code outside the modules uses the first, and defines the second.
  std::vector<std::string> Exported, Overridden;
  Flags CompilerFlags;
};

/// Gives objects, in a forked process or from the cache. No variable becomes
/// known to the optimizer for being in it.
llvm::Expected<std::vector<std::string>>
optimizeAtLinkTime(const LinkTimeJob &Job, const Cache &Store,
                   llvm::function_ref<bool()> Interrupted);

} // namespace jitbench

#endif
