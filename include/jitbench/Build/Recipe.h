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
  std::vector<std::string> Binaries;
  /// For each source, but for the defaults and the variant's own.
  std::vector<Flags> Common;
  bool KeepIR = false;
  /// Set on another version: the label of the variant that it is compared with.
  std::optional<std::string> VersionOf;
  /// Where that version's files are, if they are in a tree of their own.
  std::shared_ptr<const SourceTree> Tree;

  /// For source \p Index, as a user would recognize them.
  Flags flags(size_t Index) const;
  /// Makes it the version that is called \p Name.
  void markAsVersion(const std::string &Name);
};

/// One for each variant.
llvm::Expected<std::vector<Recipe>> recipesFor(const Snippet &S);

/// The same for the version that --against names, if it names one. That is read
/// by the same rules as \p S was, from \p CommandLine.
llvm::Expected<std::vector<Recipe>>
recipesForOtherVersion(const Snippet &S, const ArgumentList &CommandLine);

} // namespace jitbench

#endif
