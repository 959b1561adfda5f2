// Configures any version of a CMake project as the user's build folder was, and
// never writes to that folder or to the sources.

#ifndef JITBENCH_LIB_BUILD_CMAKE_CMAKE_H
#define JITBENCH_LIB_BUILD_CMAKE_CMAKE_H

#include "jitbench/Frontend/Cache.h"
#include "jitbench/Frontend/Flags.h"
#include "jitbench/Support/Subprocess.h"
#include <map>

namespace jitbench {

// Settings.cpp

struct CacheEntry {
  std::string Type, Value;
};
using CacheEntries = std::map<std::string, CacheEntry>;

/// From the text of a CMakeCache.txt.
CacheEntries parseCache(llvm::StringRef Text);
std::string valueIn(const CacheEntries &All, const std::string &Name);
/// The entries that no project's defaults decide.
Flags certainChoices(const CacheEntries &User, bool ProjectSetsBuildType);
/// The entries of \p User that \p Own has with another value or, \p OrLacks,
/// not at all.
Flags otherEntries(const CacheEntries &User, const CacheEntries &Own,
                   bool OrLacks);

// Presets.cpp

struct Preset {
  /// As for -D, and as for env.
  Flags Variables, Environment;
};
/// \p Start is CMake's command with its folders. Nothing if there is no such
/// one.
std::optional<Preset> readPreset(const Flags &Start, const std::string &Name);
/// The one whose variables \p Holds most of; empty if none fits.
std::string
findPreset(const Flags &Start,
           llvm::function_ref<bool(llvm::StringRef Variable)> Holds);

// Generate.cpp

/// Has the build in \p Folder make the sources and headers that it generates.
llvm::Error generateSources(const std::string &CMake,
                            const std::string &Folder);

// Configure.cpp

/// What CMake has made of one version.
struct Configuration {
  /// Where that happened, with a "source" and a "build" folder.
  std::string Root;
  /// Names and contents: the build folder's, and what was written to the
  /// sources.
  std::vector<Assignment> Built, Written;
  /// CMake's reason if it failed, and the build tool's if generating did.
  std::string Failure, Ungenerated;
};

class CMakeProject {
public:
  /// Null unless CMake has made \p BuildFolder.
  static std::shared_ptr<CMakeProject> open(const std::string &BuildFolder);

  /// \p Folder is a version of \p Top, which holds Home.
  llvm::Expected<Configuration> configure(const std::string &Top,
                                          const std::string &Folder,
                                          const Cache &Store);
  std::string name() const { return valueIn(User, "CMAKE_PROJECT_NAME"); }
  /// The preset and the settings that carry over, for a note.
  std::string describeChoices() const;

  /// The user's folders, with links followed.
  std::string Build, Home;
  /// With no target that compiles anything, it is given one.
  bool NeedsProbe = false;
  std::shared_ptr<TemporaryFolder> Workspace;

  /// What the user has chosen, as against what is a version's default.
  struct Choices {
    std::string PresetName;
    /// For a version that lacks that preset.
    Flags PresetVariables;
    /// Of entries of the user's cache.
    Flags Names;
  };

private:
  std::string staged(llvm::StringRef Name) const {
    return Workspace->Path + "/" + Name.str();
  }
  Flags start() const;
  std::string asUser(llvm::StringRef Text, const std::string &Root) const;
  std::string stagedValue(const std::string &Name) const;
  Flags commandFor(const Choices &Tried) const;
  llvm::Error stage(const std::string &Folder, const Flags &Files) const;
  Configuration run(const Choices &Tried, const Flags &Files) const;
  llvm::Expected<Configuration> configureWith(const Choices &Tried,
                                              const std::string &Folder,
                                              const Cache &Store);
  llvm::Error findChoices(const Cache &Store);

  std::string Top;
  CacheEntries User;
  /// Changes with the user's cache, and with the files that it names.
  std::string UserKey;
  std::optional<Choices> Chosen;
  std::map<std::string, Configuration> Known;
};

} // namespace jitbench

#endif
