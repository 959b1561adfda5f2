// The syntax of --variant.

#ifndef JITBENCH_LIB_OPTIONS_VARIANT_H
#define JITBENCH_LIB_OPTIONS_VARIANT_H

#include "jitbench/Options/Request.h"

namespace jitbench {

/// "[LABEL=][COMPILER] FLAGS AND SOURCES". Relative paths start in \p Folder.
llvm::Expected<Variant> parseVariant(llvm::StringRef Text,
                                     llvm::StringRef Folder);

} // namespace jitbench

#endif
