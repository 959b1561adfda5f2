// Thread-local variables are as fast as an executable's only in static TLS,
// which the dynamic loader sizes once, at start-up. An executor therefore
// preloads a library that has nothing but a TLS segment of the right shape.

#ifndef JITBENCH_LINK_THREADLOCALLIBRARY_H
#define JITBENCH_LINK_THREADLOCALLIBRARY_H

#include "jitbench/Link/Layout.h"

namespace jitbench {

/// The file's bytes. The initial values are left for the executor to fill in.
std::string makeThreadLocalLibrary(const Layout &L);

} // namespace jitbench

#endif
