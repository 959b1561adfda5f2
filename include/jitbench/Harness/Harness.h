// Gives a source's benchmarks their timing loops: as text within the one parse
// of a snippet, or as IR.

#ifndef JITBENCH_HARNESS_HARNESS_H
#define JITBENCH_HARNESS_HARNESS_H

#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// The file name under which the harness appears.
constexpr char HarnessFileName[] = "<jitbench>";

/// To follow the snippet. The parser looks one token ahead, so an empty
/// declaration makes sure that the snippet's last one is complete.
constexpr char HarnessTrigger[] =
    "\n\n#pragma clang diagnostic ignored \"-Weverything\"\n"
    "#line 1 \"<jitbench>\"\n"
    "typedef char __jitbench_End;\n"
    "#pragma __jitbench_harness\n";

struct HarnessOutput {
  std::string &Text;
  /// Whether the compiler reads a profile.
  bool UsesProfile;
  /// Chooses the FoundBenchmark::Part whose harness is written.
  std::function<unsigned(std::vector<FoundBenchmark> &)> ChoosePart;
};

/// When \p Compiler reaches HarnessTrigger, describes the file in \p Result,
/// and writes \p Harness and, if it \p Compiles, parses that next.
void awaitHarnessTrigger(clang::CompilerInstance &Compiler,
                         const CompileJob &Job, Unit &Result,
                         const HarnessOutput &Harness, bool Compiles);

/// Has the opt of a job's own compiler run a pipeline, and gives text.
using OptRunner = llvm::Expected<std::string>(
    const CompileJob &Job, llvm::StringRef Module, llvm::StringRef Pipeline,
    llvm::ArrayRef<std::string> ForTarget);

/// Lists the benchmarks in \p Result, runs Job.Passes, if any, for \p CPU, and
/// gives the module with the harness in it: text for another compiler, and
/// otherwise bitcode.
llvm::Expected<std::string> addHarnessToIR(const CompileJob &Job,
                                           llvm::StringRef CPU,
                                           llvm::ArrayRef<std::string> Features,
                                           OptRunner &RunOpt, Unit &Result);

/// The inputs of \p Benchmarks are fitted to their code meanwhile.
void registerPasses(llvm::PassBuilder &Passes, const CompileJob &Job,
                    std::vector<FoundBenchmark> &Benchmarks);
/// That step by itself; see Inputs/Uses.h.
void learnUses(llvm::Module &M, std::vector<FoundBenchmark> &Benchmarks);

} // namespace jitbench

#endif
