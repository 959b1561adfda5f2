// Has the built-in Clang, or another compiler, do the work of a job.

#ifndef JITBENCH_LIB_FRONTEND_COMPILERS_H
#define JITBENCH_LIB_FRONTEND_COMPILERS_H

#include "Cache/Manifest.h"
#include "jitbench/Harness/Harness.h"
#include "jitbench/Harness/Unit.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitbench {

using Recorder = llvm::IntrusiveRefCntPtr<RecordingFileSystem>;

bool applyLLVMOptions(const std::vector<std::string> &Options);

/// Compiles or surveys \p Job as if it began with the precompiled \p Header,
/// if any. \p HarnessText gets the harness. It may use so many \p Cores.
Unit runClang(const CompileJob &Job, const Recorder &Files,
              llvm::StringRef Header, std::string &HarnessText, unsigned Cores);

/// Only parses the source, exactly as it stands.
void diagnose(const CompileJob &Job);
/// For a source that needs no harness from this compiler: another does not say
/// which headers it has looked for in vain.
void findHeaders(const CompileJob &Job, const Recorder &Files);

/// Precompiles the source as a header; empty on failure.
llvm::SmallVector<char, 0> precompile(const CompileJob &Job,
                                      const Recorder &Files);

/// Makes \p Result's object, and its IR and remarks where the job wants them.
/// \p Harness follows the source; for IR, it is the whole module.
void compileExternal(const CompileJob &Job, const std::string &Harness,
                     RecordingFileSystem &Files, Unit &Result);

OptRunner runOpt;

/// The timing loop and the functions that it reaches, demangled, with the
/// lines of the job's source among their instructions.
std::string listIR(llvm::Module &M, const FoundBenchmark &B,
                   const CompileJob &Job);

} // namespace jitbench

#endif
