// Compiler command lines, understood through Clang's own option table.

#ifndef JITBENCH_FRONTEND_FLAGS_H
#define JITBENCH_FRONTEND_FLAGS_H

#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// After -Xclang. The driver's own flag would link a runtime that writes a
/// file.
constexpr char RecordsProfile[] = "-fprofile-instrument=llvm";

using Flags = std::vector<std::string>;

/// How many arguments make up the flag at the front; none if Clang does not
/// know it or it lacks its value.
size_t flagLength(llvm::ArrayRef<std::string> Arguments);

/// Replaces the paths in -I, -L and their like.
Flags mapPaths(llvm::ArrayRef<std::string> Given,
               llvm::function_ref<std::string(llvm::StringRef)> Map);
/// Those that name a folder to search.
Flags searchFlags(llvm::ArrayRef<std::string> Given);

/// These take a relative path as relative to \p Folder.
std::string rebasePath(llvm::StringRef Path, llvm::StringRef Folder);
Flags rebaseFlags(llvm::ArrayRef<std::string> Given, llvm::StringRef Folder);

bool optimizes(llvm::ArrayRef<std::string> Given);

/// Puts the defaults before \p Given, unless it overrides them.
Flags withDefaults(llvm::ArrayRef<std::string> Given);

/// Refuses flags whose effect a JIT cannot reproduce.
llvm::Error checkFlags(llvm::ArrayRef<std::string> Given);
/// Those that are known neither to run a program nor to write a file.
Flags onlyHarmless(llvm::ArrayRef<std::string> Given);
/// The first that GCC would refuse, or empty.
std::string firstOnlyForClang(llvm::ArrayRef<std::string> Given);
bool usesProfile(llvm::ArrayRef<std::string> Given);
bool asksForLTO(llvm::ArrayRef<std::string> Given);

/// The arguments that \p Compiler (empty for the built-in one) would give to
/// the linker for these flags and input files.
llvm::Expected<Flags> linkLine(llvm::StringRef Compiler,
                               llvm::ArrayRef<std::string> Given);

} // namespace jitbench

#endif
