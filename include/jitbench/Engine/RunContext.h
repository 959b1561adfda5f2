// The machine that measures, and what it is good for.

#ifndef JITBENCH_LIB_DRIVER_MACHINE_H
#define JITBENCH_LIB_DRIVER_MACHINE_H

#include "Build.h"

namespace jitbench {

std::string versionText();

/// All but the timer's cost, which measuring finds.
Context describeRun(const Snippet &S, llvm::ArrayRef<Recipe> Recipes);

/// The first line of a file under /proc or /sys that starts with \p Key, from
/// after its colon; with no key, the first line. Empty if there is none.
std::string readSystemValue(const llvm::Twine &Path, llvm::StringRef Key = "");

/// What --check-machine prints.
llvm::Error checkMachine(Workshop &Shop, llvm::raw_ostream &Out);

} // namespace jitbench

#endif
