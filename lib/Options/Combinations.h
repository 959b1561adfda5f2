// What options mean together.

#ifndef JITBENCH_LIB_OPTIONS_COMBINATIONS_H
#define JITBENCH_LIB_OPTIONS_COMBINATIONS_H

#include "SettingOptions.h"
#include "jitbench/Options/Request.h"

namespace jitbench {

/// --format goes to a file whose extension allows it, or else to standard
/// output.
llvm::Error chooseFormats(llvm::ArrayRef<std::string> Saved,
                          std::optional<Format> Named, OutputOptions &Writing);

/// Gives each stage what it needs to know of another's options.
void derive(Request &O);

/// Refuses options that mean nothing together, by their names.
llvm::Error checkCombinations(const Request &O,
                              llvm::ArrayRef<GivenOption> Given,
                              llvm::ArrayRef<ArgumentList> Lists);

} // namespace jitbench

#endif
