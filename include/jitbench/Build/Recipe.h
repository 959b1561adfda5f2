// Which programs a request needs.

#ifndef JITBENCH_BUILD_RECIPE_H
#define JITBENCH_BUILD_RECIPE_H

#include "jitbench/Build/Project.h"
#include "jitbench/Options/Snippet.h"

namespace jitbench {

/// One way of building one version of a snippet.
struct Recipe {
  Variant How;
  std::vector<Source> Sources;
  /// For each source, but for the defaults and the variant's own.
  std::vector<Flags> Common;
  /// The same for the link, with the objects and libraries among them.
  Flags Linking;
  /// With -p. Its flags are taken as they are, with no defaults.
  std::shared_ptr<Project> Within;
  /// What the user adds to the flags of its sources.
  Flags Added;
  bool KeepIR = false, TrustsDatabase = true;
  /// Set on another version: the label of the variant that it is compared with.
  std::optional<std::string> VersionOf;
  /// Where that version's files are, if they are in a tree of their own.
  std::shared_ptr<const SourceTree> Tree;
  /// Some variant needs the built-in compiler as a program. That gets another
  /// harness and takes longer to start, so the others use it as well.
  bool UsesClangProgram = false;

  /// For source \p Index, as a user would recognize them.
  Flags flags(size_t Index) const;
  /// The same as Common, for a source of the project's.
  llvm::Expected<Flags> commonFor(llvm::StringRef Path) const;
  /// \p Given, after the defaults if they apply.
  Flags complete(const Flags &Given) const;
  /// Makes it the version that is called \p Name.
  void markAsVersion(const std::string &Name);
};

/// One for each variant. \p Within stands in for the project that -p names.
llvm::Expected<std::vector<Recipe>>
recipesFor(const Snippet &S, std::shared_ptr<Project> Within = nullptr);

/// The same for the version that \p Against names, as --against would. That is
/// read by the same rules as \p S was, from \p CommandLine.
llvm::Expected<std::vector<Recipe>>
recipesForOtherVersion(const Snippet &S, const ArgumentList &CommandLine,
                       llvm::StringRef Against, const Recipe &Today,
                       const Cache &Store);

/// The strings in \p Text that may name a file for the assembler to include.
std::vector<llvm::StringRef> quotedNames(llvm::StringRef Text);
bool includesInAssembly(llvm::StringRef Text);

} // namespace jitbench

#endif
