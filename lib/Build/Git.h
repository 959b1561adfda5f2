// Asks git, and never changes a work tree or its index.

#ifndef JITBENCH_LIB_BUILD_GIT_H
#define JITBENCH_LIB_BUILD_GIT_H

#include "jitbench/Frontend/Flags.h"

namespace jitbench {

/// Gives the fields that it prints, which end in NULs. \p Index stands in for
/// the repository's own.
llvm::Expected<Flags> git(const std::string &Repository, const Flags &Arguments,
                          const std::string &Index = "");
/// The top of the work tree that \p Folder lies in.
llvm::Expected<std::string> repositoryOf(llvm::StringRef Folder);
/// What to do about a \p Revision that \p Repository lacks; it may be empty.
std::string adviseOnRevision(const std::string &Repository,
                             llvm::StringRef Revision);

/// Those that a fresh copy of \p Top would have, from there: none that git
/// ignores, and none of a build folder.
Flags listOwnFiles(const std::string &Top);

} // namespace jitbench

#endif
