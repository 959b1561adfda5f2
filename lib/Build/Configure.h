// Configures another version of a CMake project as today's was.

#ifndef JITBENCH_LIB_BUILD_CONFIGURE_H
#define JITBENCH_LIB_BUILD_CONFIGURE_H

#include "jitbench/Build/SourceTree.h"
#include "jitbench/Frontend/Cache.h"

namespace jitbench {

/// All files of \p Tree, but for hidden ones and those of build folders.
std::vector<std::string> listFiles(const SourceTree &Tree);

/// Those of them that describe the build and differ from today's, from its top.
std::vector<std::string> changedBuildFiles(const SourceTree &Tree);

/// Fills \p Folder with a compile_commands.json and the generated headers.
/// \p TodaysBuild is only read, and nothing is downloaded.
llvm::Error configure(const SourceTree &Tree, const std::string &TodaysBuild,
                      const std::string &Folder, const Cache &Store);

} // namespace jitbench

#endif
