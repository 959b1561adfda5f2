// Ties the names that users type to the symbols of functions.

#ifndef JITBENCH_HARNESS_FUNCTIONNAMES_H
#define JITBENCH_HARNESS_FUNCTIONNAMES_H

#include "llvm/ADT/StringRef.h"

namespace jitbench {

/// With its scopes and template arguments, and without its parameters. A part
/// or a clone that a compiler has made of a function goes by that one's name.
std::string qualifiedName(llvm::StringRef Symbol);

/// Whether \p Name is that. Without template arguments it means all instances,
/// and with parameters one overload.
bool isNamed(llvm::StringRef Symbol, llvm::StringRef Name);

/// Stands for every function of the user's.
constexpr char AnyFunction[] = "*";

} // namespace jitbench

#endif
