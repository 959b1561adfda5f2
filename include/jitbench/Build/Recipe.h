// Which programs a request needs.

#ifndef JITBENCH_BUILD_RECIPE_H
#define JITBENCH_BUILD_RECIPE_H

#include "jitbench/Build/Project.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Support/Subprocess.h"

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
  /// The project's executable that the program is, if any.
  std::string Target;
  bool KeepIR = false;
  /// Of the project's flags, only those count that run and write nothing.
  bool OnlyLists = false;
  /// Set on another version: the label of the variant that it is compared with.
  std::optional<std::string> VersionOf;
  /// Where that version's files are, if they are in a tree of their own.
  std::shared_ptr<const SourceTree> Tree;
  /// Some variant needs the built-in compiler as a program. That gets another
  /// harness and takes longer to start, so the others use it as well.
  bool UsesClangProgram = false;
  /// Its compiler is the project's, which the user has not asked for by name.
  bool HasProjectCompiler = false;
  /// Another version, but for the snippet, which is today's.
  bool HasTodaysSnippet = false;
  /// On how it came to be built this way.
  std::vector<Note> Notes;
  /// The profile that its flags name, if jitbench has made that.
  std::shared_ptr<const MemoryFile> Profile;

  /// The label of its variant, in whatever version.
  const std::string &variant() const {
    return VersionOf ? *VersionOf : How.Label;
  }
  /// For source \p Index, as a user would recognize them.
  Flags flags(size_t Index) const;
  /// The same as Common, for any source. The project may settle its language.
  llvm::Expected<Flags> commonFor(Source &File) const;
  /// \p Given, after the defaults if they apply.
  Flags complete(const Flags &Given) const;
  /// In place of the project's compiler, with a note that \p Need needs it.
  llvm::Error useClang(const Message &Need);
  /// Makes it the version that is called \p Name.
  void markAsVersion(const std::string &Name);
};

/// Null without -p.
llvm::Expected<std::shared_ptr<Project>> projectOf(const Snippet &S,
                                                   const Cache &Store);

/// One for each variant.
llvm::Expected<std::vector<Recipe>> recipesFor(const Snippet &S,
                                               const Cache &Store);
llvm::Expected<std::vector<Recipe>>
recipesFor(const Snippet &S, const std::shared_ptr<Project> &Within);

/// What a program that records a profile takes from Clang's runtime.
constexpr const char *ProfileRuntime[] = {"lprofWriteData",
                                          "lprofGetVPDataReader"};
/// \p R, made to record a profile.
llvm::Expected<Recipe> forTraining(Recipe R);
/// \p R, made to use what such programs have \p Recorded.
llvm::Expected<Recipe> withProfiles(Recipe R,
                                    llvm::ArrayRef<std::string> Recorded);

/// The strings in \p Text that may name a file for the assembler to include.
std::vector<llvm::StringRef> quotedNames(llvm::StringRef Text);
bool includesInAssembly(llvm::StringRef Text);

} // namespace jitbench

#endif
