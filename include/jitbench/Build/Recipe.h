// Which programs a request needs.

#ifndef JITBENCH_BUILD_RECIPE_H
#define JITBENCH_BUILD_RECIPE_H

#include "jitbench/Build/SourceTree.h"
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
  /// A project's flags are taken as they are, with no defaults.
  bool FromDatabase = false;
  bool KeepIR = false;
  /// Set on another version: the label of the variant that it is compared with.
  std::optional<std::string> VersionOf;
  /// Where that version's files are, if they are in a tree of their own.
  std::shared_ptr<const SourceTree> Tree;

  /// For source \p Index, as a user would recognize them.
  Flags flags(size_t Index) const;
  /// \p Given, after the defaults if they apply.
  Flags complete(const Flags &Given) const;
  /// Makes it the version that is called \p Name.
  void markAsVersion(const std::string &Name);
};

/// One for each variant.
llvm::Expected<std::vector<Recipe>> recipesFor(const Snippet &S);

/// The same for the version that --against names, if it names one. That is read
/// by the same rules as \p S was, from \p CommandLine. \p Scratch is as for
/// SourceTree::checkOut.
llvm::Expected<std::vector<Recipe>>
recipesForOtherVersion(const Snippet &S, const ArgumentList &CommandLine,
                       llvm::StringRef Scratch);

/// The strings in \p Text that may name a file for the assembler to include.
std::vector<llvm::StringRef> quotedNames(llvm::StringRef Text);
bool includesInAssembly(llvm::StringRef Text);

} // namespace jitbench

#endif
