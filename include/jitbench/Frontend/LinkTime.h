// Link-time optimization, through LLVM's LTO library.

#ifndef JITBENCH_FRONTEND_LINKTIME_H
#define JITBENCH_FRONTEND_LINKTIME_H

#include "jitbench/Frontend/Cache.h"
#include "jitbench/Frontend/Flags.h"

namespace jitbench {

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
