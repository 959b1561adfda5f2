// Chooses what goes into a program, as a static linker would.

#ifndef JITBENCH_LINK_PROGRAM_H
#define JITBENCH_LINK_PROGRAM_H

#include "jitbench/Object/ElfObject.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitbench {

struct Program {
  /// Those that were given, in order, and then what the link line added.
  std::vector<llvm::MemoryBufferRef> Objects;
  /// Paths, or names for the loader to find, in the order in which symbols are
  /// sought.
  std::vector<std::string> SharedLibraries;
  /// Where the dependencies of those may be.
  std::vector<std::string> LibraryFolders;
  /// The undefined symbols that name a variable of a shared library.
  llvm::StringSet<> LibraryVariables;
  /// What both the program and a library define, sorted. Libraries use the
  /// program's.
  std::vector<std::string> Replacements;
  /// What the user's libraries need, and only the program defines.
  std::vector<std::string> Exports;
  /// Inline variables and static locals that a shared library has too.
  /// Its constructors run first, so its copy is the one to use.
  llvm::StringSet<> SharedVariables;
  /// The objects, archives and libraries that it uses, but for the system's.
  std::vector<std::string> UserFiles;
  /// What no input defines, and what only the system's shared libraries do.
  std::vector<std::string> Unresolved, FromSystem;
  /// What to do about the first, if it is known.
  std::string Advice;
  bool HasUserLibraries = false;
  /// Whether it allocates without calling libc's malloc.
  bool HasOwnAllocator = false;
  /// Whoever sets this must run nothing that reaches an undefined symbol.
  bool AllowsUndefined = false;
  std::vector<std::shared_ptr<llvm::MemoryBuffer>> Storage;
};

/// \p LinkLine holds the arguments that the compiler would pass to ld.
/// \p Objects must outlive the result. With \p HasObjects, they stand for the
/// link line's own too. Any of the result's may be bitcode.
llvm::Expected<Program>
resolveProgram(llvm::ArrayRef<llvm::MemoryBufferRef> Objects,
               llvm::ArrayRef<std::string> LinkLine, bool HasObjects = false);

/// Edits copies of \p P's objects, so that they agree on shared and common
/// variables.
void unifyVariables(llvm::MutableArrayRef<ElfObject> Objects, const Program &P);

} // namespace jitbench

#endif
