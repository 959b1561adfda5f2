// The recipes for today's version of a snippet and for others, made alike.

#ifndef JITBENCH_BUILD_VERSIONS_H
#define JITBENCH_BUILD_VERSIONS_H

#include "jitbench/Build/Recipe.h"

namespace jitbench {

struct OtherVersion {
  std::vector<Recipe> Whole;
  /// Where both the snippet and other files have changed: those as they were,
  /// with today's snippet. These need not build.
  std::vector<Recipe> WithTodaysSnippet;
};

class Versions {
public:
  /// Other versions are read by the same rules as \p S was, from \p
  /// CommandLine. Both have to outlive the result.
  static llvm::Expected<Versions>
  open(const Snippet &S, const ArgumentList &CommandLine, const Cache &Store);

  /// For a commit of the repository that --against has led to.
  llvm::Expected<OtherVersion> at(llvm::StringRef Revision) const;

  std::vector<Recipe> Today;
  /// What --against names, unless that is saved results.
  OtherVersion Against;

private:
  Versions(const Snippet &S, const ArgumentList &CommandLine,
           const Cache &Store)
      : S(&S), CommandLine(&CommandLine), Store(Store) {}
  llvm::Expected<std::shared_ptr<SourceTree>> openTree(llvm::StringRef Name);
  llvm::Expected<std::vector<Recipe>>
  recipesIn(const std::shared_ptr<SourceTree> &Tree,
            const std::shared_ptr<Project> &Own, const std::string &Label,
            bool WithTodaysSnippet) const;
  llvm::Expected<OtherVersion> read(const std::shared_ptr<SourceTree> &Tree,
                                    const std::string &Label) const;

  const Snippet *S;
  const ArgumentList *CommandLine;
  Cache Store;
  std::shared_ptr<Project> Within;
  std::string Repository;
};

} // namespace jitbench

#endif
