// The full command line for a job.

#ifndef JITBENCH_LIB_FRONTEND_COMMANDLINE_H
#define JITBENCH_LIB_FRONTEND_COMMANDLINE_H

#include "jitbench/Frontend/Flags.h"

namespace jitbench {

/// The clang++ of the LLVM that jitbench was built with. It is never run for
/// ordinary sources: its place is what locates the headers. An installation
/// that has those itself has such a place, and no program there.
const std::string &clangPath();

/// For the built-in Clang. Its input is a stand-in for the job's text. Where
/// another compiler makes the object, only flags that affect parsing are kept.
Flags builtinCommand(const CompileJob &Job);

Flags externalCommand(const CompileJob &Job, llvm::StringRef Input,
                      llvm::StringRef Output);

constexpr char RemarkPasses[] = "vectorize|^inline$";

/// A harness in IR has "ptr", which Clang 14 reads only on request.
bool needsOpaquePointers(const CompileJob &Job);

/// Whether only a real clang++ can do the job: a plug-in needs LLVM's shared
/// library, and assembly a separate mode.
bool needsClangProgram(const CompileJob &Job);

/// Whether the flags make the compiler use files behind the manifest's back.
bool flagsDefeatCaching(const Flags &Given);

} // namespace jitbench

#endif
