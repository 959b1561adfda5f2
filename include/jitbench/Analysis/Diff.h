// Differences between two lists of lines.

#ifndef JITBENCH_ANALYSIS_DIFF_H
#define JITBENCH_ANALYSIS_DIFF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace jitbench {

/// The positions of lines that the two have in common, in order.
std::vector<std::pair<size_t, size_t>>
alignLines(llvm::ArrayRef<llvm::StringRef> Old,
           llvm::ArrayRef<llvm::StringRef> New);

/// Changed lines marked - and +, with a little context; empty if none differ.
std::string diffText(llvm::StringRef Old, llvm::StringRef New);

} // namespace jitbench

#endif
