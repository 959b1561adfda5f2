// Google Benchmark's options, where jitbench has no twin of them.

#ifndef JITBENCH_LIB_OPTIONS_GOOGLEOPTIONS_H
#define JITBENCH_LIB_OPTIONS_GOOGLEOPTIONS_H

#include "SettingOptions.h"
#include "jitbench/Options/Request.h"

namespace jitbench {

bool meansTrue(llvm::StringRef Value);

/// Gives the options of jitbench's own that \p Option stands for, if any.
llvm::Expected<std::vector<GivenOption>>
translateGoogleOption(const GivenOption &Option, GoogleOptions &Google);

} // namespace jitbench

#endif
