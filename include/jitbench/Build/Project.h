// The sources of a project, today or in another version, and how each is built.

#ifndef JITBENCH_BUILD_PROJECT_H
#define JITBENCH_BUILD_PROJECT_H

#include "jitbench/Build/SourceTree.h"
#include "jitbench/Core/Message.h"
#include "jitbench/Frontend/Cache.h"
#include "jitbench/Frontend/Database.h"
#include <map>

namespace jitbench {

class CMakeProject;

struct ProjectSource {
  /// In the order in which they are searched for a symbol.
  enum Use {
    InLibrary,
    /// Its target has a main.
    InProgram,
    /// Only another version's tree has it.
    Unlisted,
    /// A test, an example, or a source with a main.
    Never
  };

  std::string Path, Text;
  /// The folder of its target's objects, if that is known.
  std::string Target;
  Use Rank = InLibrary;
  DefinedNames Seems;
};

/// How the build links one target.
struct LinkStep {
  /// The folder of its objects, and the name of the file that it makes.
  std::string Target, Output;
  Flags Words;
};

class Project {
public:
  /// With \p MayConfigure, CMake stands in for a database that is missing.
  static llvm::Expected<std::shared_ptr<Project>>
  open(llvm::StringRef BuildFolder, const Cache &Store, bool MayConfigure);
  /// Makes today's version by the steps that versionIn() will take for another
  /// copy of \p Top, where CMake can.
  llvm::Error prepareToCompare(const std::string &Top, const Cache &Store);
  std::shared_ptr<Project> versionIn(std::shared_ptr<const SourceTree> Other,
                                     const Cache &Store) const;

  /// The folder above today's sources.
  std::string root() const;
  /// As CMake's project() gives it, or empty.
  std::string name() const;
  /// \p Path is today's, or this version's.
  llvm::Expected<DatabaseEntry> flagsFor(llvm::StringRef Path) const;
  /// Reads them all, the first time.
  const std::vector<ProjectSource> &sources();
  const std::vector<LinkStep> &linkSteps();
  /// The libraries from elsewhere that \p Steps link, as link flags.
  std::vector<Flags> outsideLibraries(llvm::ArrayRef<LinkStep> Steps) const;

  /// Whether \p Path lies in the user's build folder, and that is not the
  /// sources'.
  bool isInBuildFolder(llvm::StringRef Path) const;
  /// Whether its own CMake files have decided how it is built.
  bool isConfigured() const { return !Generated.empty(); }
  /// With the user's folders in place of this version's.
  std::string asToday(llvm::StringRef Text) const;

  /// These let a version take over what another has compiled, if all that it
  /// read is the same there.
  std::optional<Unit> findCompiled(const CompileJob &Job,
                                   const std::string &Variant);
  void keepCompiled(const CompileJob &Job, const std::string &Variant,
                    const Unit &Result);

  /// What was assumed of another version.
  std::vector<Note> Notes;
  /// A change in how it is built that could not be followed, with the reason.
  Message Unfollowed;
  /// What the build tool said, if it failed to generate a file.
  std::string Ungenerated;

private:
  struct Compiled {
    Unit Result;
    /// Today's paths, and a hash of what each stood for.
    std::vector<std::pair<std::string, uint64_t>> Files;
  };

  llvm::Error configure(const std::string &Top, const Cache &Store);
  void listSources();
  std::string ownCopyOf(const std::string &Today) const;
  uint64_t hashOf(const std::string &Today);
  std::string keyFor(const CompileJob &Job, const std::string &Variant) const;

  /// Its own if it is configured, and otherwise the user's.
  Database Entries;
  std::string BuildFolder;
  /// Its own build folder, if it is configured.
  std::string Generated;
  std::shared_ptr<const SourceTree> Tree;
  std::shared_ptr<CMakeProject> CMake;
  /// Why today's version could not be configured.
  std::string Unconfigured;
  std::optional<std::vector<ProjectSource>> Sources;
  std::optional<std::vector<LinkStep>> Links;
  llvm::StringMap<uint64_t> Hashes;
  /// All versions share it.
  std::shared_ptr<std::multimap<std::string, Compiled>> Units;
};

/// Gives \p Tree's copies of the folders and files that \p Given names. What
/// those folders lack is sought in today's.
Flags redirectFlags(const Flags &Given, const SourceTree &Tree);

/// Or for mocks, benchmarks, examples or fuzzing.
bool isNamedForTests(llvm::StringRef Name);
/// The folder in which CMake and Meson keep the objects of a target.
std::string targetOf(llvm::StringRef Object);

} // namespace jitbench

#endif
