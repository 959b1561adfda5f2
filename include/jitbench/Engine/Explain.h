// Listings and warnings that come from a benchmark's compiled code.

#ifndef JITBENCH_LIB_DRIVER_EXPLAIN_H
#define JITBENCH_LIB_DRIVER_EXPLAIN_H

#include "Launcher.h"

namespace jitbench {

void checkForWork(Subject &S);

/// What --asm and --ir show, and the source for an HTML report.
void addListings(llvm::MutableArrayRef<Subject> Subjects, const Options &Asked);

/// What --explain shows.
void explain(llvm::MutableArrayRef<Subject> Subjects, Launcher &Launch,
             Workshop &Shop);

} // namespace jitbench

#endif
