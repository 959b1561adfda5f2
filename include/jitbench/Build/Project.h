// The sources of a project, today or in another version, and how each is built.

#ifndef JITBENCH_BUILD_PROJECT_H
#define JITBENCH_BUILD_PROJECT_H

#include "jitbench/Build/SourceTree.h"
#include "jitbench/Core/Message.h"
#include "jitbench/Frontend/Cache.h"
#include "jitbench/Frontend/Database.h"
#include <map>

namespace jitbench {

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

class Project {
public:
  static llvm::Expected<std::shared_ptr<Project>>
  open(llvm::StringRef BuildFolder);
  /// Where its build files differ, CMake configures it anew.
  std::shared_ptr<Project> versionIn(std::shared_ptr<const SourceTree> Other,
                                     const Cache &Store) const;

  /// The folder above today's sources.
  std::string root() const;
  /// \p Path is today's, or this version's.
  llvm::Expected<DatabaseEntry> flagsFor(llvm::StringRef Path) const;
  /// Reads them all, the first time.
  const std::vector<ProjectSource> &sources();
  /// The libraries from elsewhere that its targets link, as link flags.
  std::vector<Flags> outsideLibraries();

  /// Whether \p Path lies in today's build folder, and that is not the
  /// sources'.
  bool isGenerated(llvm::StringRef Path) const;
  /// Whether configuring this version has made the same file.
  bool hasEqualCopy(const std::string &Path);

  /// These let a version take over what another has compiled, if all that it
  /// read is the same there.
  const Unit *findCompiled(const CompileJob &Job, const std::string &Variant);
  void keepCompiled(const CompileJob &Job, const std::string &Variant,
                    const Unit &Result);

  /// What was assumed of another version.
  std::vector<Note> Notes;
  /// A template for generated files that differs, and could not be applied.
  std::string StaleTemplate;

private:
  struct Compiled {
    Unit Result;
    /// Today's paths, and a hash of what each stood for.
    std::vector<std::pair<std::string, uint64_t>> Files;
  };

  void listSources();
  bool hasOwnCopy(llvm::StringRef Path) const;
  std::string asToday(std::string Text) const;
  uint64_t hashOf(const std::string &Today);
  std::string keyFor(const CompileJob &Job, const std::string &Variant) const;

  Database Today;
  std::shared_ptr<const SourceTree> Tree;
  /// This version's own, if it was configured.
  std::optional<Database> Configured;
  std::optional<std::vector<ProjectSource>> Sources;
  llvm::StringMap<uint64_t> Hashes;
  /// All versions share it.
  std::shared_ptr<std::multimap<std::string, Compiled>> Units;
};

/// Gives \p Tree's copies of the folders and files that \p Given names. What
/// those folders lack is sought in today's.
Flags redirectFlags(const Flags &Given, const SourceTree &Tree);

} // namespace jitbench

#endif
