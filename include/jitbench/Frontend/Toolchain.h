// What can be learned of a compiler that is another program.

#ifndef JITBENCH_FRONTEND_TOOLCHAIN_H
#define JITBENCH_FRONTEND_TOOLCHAIN_H

#include "jitbench/Frontend/Flags.h"
#include "jitbench/Harness/Unit.h"

namespace jitbench {

/// Gives all that \p Command prints. It runs only once, until
/// forgetCompilers().
llvm::Expected<std::string> askCompiler(const Flags &Command);
void forgetCompilers();

/// The first line of its --version.
std::string versionOf(const std::string &Compiler);
/// Zero unless it is a Clang.
unsigned clangMajorOf(const std::string &Compiler);

/// The C++ library whose macros \p Definitions has, with its version.
std::string describeLibrary(llvm::StringRef Definitions);
std::string standardLibraryOf(const CompileJob &Job);

/// The archive that a program needs to record a profile for the built-in Clang.
llvm::Expected<std::string> profileRuntime();
/// The opt that was built with it.
llvm::Expected<std::string> optOf(const std::string &Compiler);

/// Changes whenever Job.Compiler could make another object of the same files:
/// with its programs, their libraries, its plugins, or the environment.
std::string identityOf(const CompileJob &Job);

/// What makes \p Compiler build for targetProcessor(): another program where it
/// is GCC, and flags where it is Clang. Empty stands for the built-in one.
std::string compilerForTarget(const std::string &Compiler);
Flags targetFlags(const std::string &Compiler);

} // namespace jitbench

#endif
