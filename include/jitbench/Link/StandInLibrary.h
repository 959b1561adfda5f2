// The dynamic loader runs before the program is there, so an executor preloads
// a library that stands in for it. That has a TLS segment of the right shape,
// since thread-local variables are as fast as an executable's only in static
// TLS, and a symbol for all that other libraries need of the program.

#ifndef JITBENCH_LINK_STANDINLIBRARY_H
#define JITBENCH_LINK_STANDINLIBRARY_H

#include "jitbench/Link/Layout.h"

namespace jitbench {

/// The file's bytes, or none if it is not needed. The executor fills in the
/// initial values, and redirects the libraries to all but thread-locals.
std::string makeStandInLibrary(const Layout &L,
                               llvm::ArrayRef<ElfObject> Objects,
                               llvm::ArrayRef<std::string> Exports);

} // namespace jitbench

#endif
