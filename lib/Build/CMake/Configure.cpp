// Every version is copied to one place and configured there by one command, so
// nothing but its own files can make it differ from another.

#include "CMake.h"
#include "Git.h"
#include "jitbench/Build/SourceTree.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Serialize.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitbench {

static auto fields(Assignment &A) { return std::tie(A.Name, A.Value); }
static auto fields(Configuration &C) {
  return std::tie(C.Root, C.Built, C.Written, C.Failure, C.Ungenerated);
}
static auto fields(CMakeProject::Choices &C) {
  return std::tie(C.PresetName, C.PresetVariables, C.Names);
}

constexpr char UserPresets[] = "CMakeUserPresets.json";

/// A target that uses every library which has only headers.
constexpr char Probe[] = R"(
function(jitbench_use_libraries folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL INTERFACE_LIBRARY)
      target_link_libraries(jitbench_probe PRIVATE ${target})
    endif()
  endforeach()
  get_directory_property(inner DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(each IN LISTS inner)
    jitbench_use_libraries("${each}")
  endforeach()
endfunction()
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR AND NOT jitbench_probed)
  set(jitbench_probed ON)
  enable_language(C CXX)
  file(TOUCH "${CMAKE_BINARY_DIR}/probe.c" "${CMAKE_BINARY_DIR}/probe.cpp")
  cmake_language(DEFER CALL add_library jitbench_probe OBJECT
    "${CMAKE_BINARY_DIR}/probe.c" "${CMAKE_BINARY_DIR}/probe.cpp")
  cmake_language(DEFER CALL jitbench_use_libraries "${CMAKE_SOURCE_DIR}")
endif()
)";

std::shared_ptr<CMakeProject>
CMakeProject::open(const std::string &BuildFolder) {
  std::string Text = contentsOf(BuildFolder + "/CMakeCache.txt");
  CacheEntries Spelled = parseCache(Text);
  std::string Home = valueIn(Spelled, "CMAKE_HOME_DIRECTORY");
  if (Home.empty() || !sys::fs::is_directory(Home))
    return nullptr;
  auto Own = std::make_shared<CMakeProject>();
  Own->Build = realPath(BuildFolder);
  Own->Home = realPath(Home);
  // CMake keeps a path as the shell has spelled it.
  constexpr char Mark[] = "\1";
  Text = replaced(Text, valueIn(Spelled, "CMAKE_CACHEFILE_DIR"), Mark);
  Own->UserKey = replaced(replaced(Text, Home, Own->Home), Mark, Own->Build);
  Own->User = parseCache(Own->UserKey);
  for (const auto &[Name, Entry] : Own->User)
    if (sys::fs::file_status File; Entry.Value.ends_with(".cmake"))
      Own->UserKey +=
          isWithin(Entry.Value, Own->Home) && !isWithin(Entry.Value, Own->Build)
              ? ""
              : contentsOf(Entry.Value);
    else if (Name.ends_with("_COMPILER") && !sys::fs::status(Entry.Value, File))
      Own->UserKey += std::to_string(File.getSize());
  Own->UserKey += contentsOf(Own->Home + "/" + UserPresets);
  return Own;
}

Flags CMakeProject::start() const {
  std::string CMake = valueIn(User, "CMAKE_COMMAND");
  return {sys::fs::can_execute(CMake) ? CMake : "cmake", "-S",
          staged("source") + Home.substr(Top.size()), "-B", staged("build")};
}

std::string CMakeProject::asUser(StringRef Text,
                                 const std::string &Root) const {
  return replaced(replaced(Text, Root + "/build", Build), Root + "/source",
                  Top);
}

/// Whether CMake will only read what a setting names.
static bool isOnlyRead(StringRef Name, const std::string &Path) {
  static const Regex Searched(
      "PREFIX_PATH|MODULE_PATH|_ROOT|INCLUDE|VCPKG|SOURCE_CACHE");
  return sys::fs::is_regular_file(Path) || Searched.match(Name) ||
         sys::fs::exists(Path + "/" + Name.drop_back(4) + "Config.cmake") ||
         sys::fs::exists(Path + "/" + Name.drop_back(4).lower() +
                         "-config.cmake");
}

/// A setting that names one of the user's folders would have CMake write there.
std::string CMakeProject::stagedValue(const std::string &Name) const {
  std::string Value = valueIn(User, Name);
  Flags Parts;
  for (StringRef Each : split(Value, ';')) {
    bool InBuild = isWithin(Each, Build) && !isWithin(Home, Build);
    std::string Own =
        InBuild ? replaced(Each, Build, staged("build"))
                : replaced((Each + "/").str(), Top + "/", staged("source/"));
    Own.resize(Own.size() - !InBuild);
    Parts.push_back(Name.size() > 4 && Each.starts_with("/") &&
                            !sys::fs::exists(Own) &&
                            isOnlyRead(Name, Each.str())
                        ? Each.str()
                        : Own);
  }
  return join(Parts, ";");
}

Flags CMakeProject::commandFor(const Choices &Tried) const {
  Preset Own;
  if (!Tried.PresetName.empty())
    Own = readPreset(start(), Tried.PresetName)
              .value_or(Preset{Tried.PresetVariables});
  // A version must not see the repository that the workspace may lie in.
  Flags Command{"env", "GIT_CEILING_DIRECTORIES=" + Workspace->Path};
  append_range(Command, concat<const std::string>(Own.Environment, start()));
  // Only Ninja can generate sources without building all the rest.
  std::string Generator = valueIn(User, "CMAKE_GENERATOR");
  if (!Generator.starts_with("Ninja") && sys::findProgramByName("ninja"))
    Generator = "Ninja";
  append_range(Command,
               Flags{"-G", Generator, "-Wno-dev", "--no-warn-unused-cli"});
  for (const std::string &Variable : Own.Variables)
    Command.push_back("-D" + Variable);
  for (const std::string &Name : Tried.Names)
    Command.push_back("-D" + Name + "=" + stagedValue(Name));
  for (const auto &[Name, Entry] : User)
    if (Name.starts_with("FETCHCONTENT_SOURCE_DIR_") && !Entry.Value.empty())
      Command.push_back("-D" + Name + "=" + Entry.Value);
    else if (Name.ends_with("_SOURCE_DIR") && Entry.Value.ends_with("-src"))
      Command.push_back("-DFETCHCONTENT_SOURCE_DIR_" +
                        sys::path::filename(Entry.Value).drop_back(4).upper() +
                        "=" + Entry.Value);
  append_range(Command, Flags{"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                              "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
                              "-DVCPKG_MANIFEST_INSTALL=OFF"});
  if (NeedsProbe)
    Command.push_back("-DCMAKE_PROJECT_INCLUDE=" + staged("probe.cmake"));
  return Command;
}

/// A link into the user's build folder would let CMake write there.
Error CMakeProject::stage(const std::string &Folder, const Flags &Files) const {
  for (const char *Name : {"source", "build"})
    if (std::error_code Problem = sys::fs::remove_directories(staged(Name)))
      return createFileError(staged(Name), Problem);
  Flags Copied;
  for (const std::string &Name : Files)
    if (std::string Path = Folder + "/" + Name;
        !sys::fs::is_symlink_file(Path) || !isWithin(realPath(Path), Build))
      Copied.push_back(Name);
  if (Error E = copyFiles(Folder, staged("source"), Copied))
    return E;
  consumeError(copyFiles(Home, start()[2], Flags{UserPresets}));
  return writeFile(staged("probe.cmake"),
                   [](raw_ostream &Out) { Out << Probe; });
}

/// From its first error to the end of that paragraph.
static std::string reasonIn(StringRef Printed) {
  constexpr size_t MaxLines = 8;
  size_t Start = std::min({Printed.find("CMake Error"), Printed.find("FAILED:"),
                           Printed.find("error")});
  SmallVector<StringRef> Lines;
  Printed.substr(Start == StringRef::npos ? 0 : Start)
      .split("\n\n\n")
      .first.split(Lines, '\n', -1, false);
  return join(ArrayRef(Lines).take_front(MaxLines), "\n");
}

/// The sources have to be staged.
Configuration CMakeProject::run(const Choices &Tried,
                                const Flags &Files) const {
  auto Reason = [&](Error Problem) {
    return Problem
               ? asUser(reasonIn(toString(std::move(Problem))), Workspace->Path)
               : "";
  };
  auto Stamp = [&](const std::string &Name) {
    sys::fs::file_status File;
    return sys::fs::status(staged("source/" + Name), File)
               ? sys::TimePoint<>()
               : File.getLastModificationTime();
  };
  std::map<std::string, sys::TimePoint<>> Before;
  for (const std::string &Name : Files)
    Before[Name] = Stamp(Name);
  Configuration Made{Workspace->Path};
  Made.Failure =
      Reason(runProgram(commandFor(Tried), /*WithErrors=*/true).takeError());
  if (Made.Failure.empty())
    Made.Ungenerated =
        Reason(generateSources(start().front(), staged("build")));

  for (const std::string &Name :
       filesBelow(staged("build"), [](StringRef Path) {
         return Path.contains("/CompilerId") ||
                is_contained({".a", ".pch", ".gch"},
                             sys::path::extension(Path));
       }))
    if (std::string Text = contentsOf(staged("build/" + Name));
        !Text.starts_with("\177ELF"))
      Made.Built.push_back({Name, Text});
  for (const std::string &Name :
       filesBelow(staged("source"), [](StringRef) { return false; }))
    if (Before[Name] != Stamp(Name) && isCode(Name))
      Made.Written.push_back({Name, contentsOf(staged("source/" + Name))});
  return Made;
}

static std::string hashOfFiles(const std::string &Folder,
                               ArrayRef<std::string> Files) {
  std::string All;
  for (const std::string &Name : Files)
    All +=
        Name + '\0' + utohexstr(xxh3_64bits(contentsOf(Folder + "/" + Name)));
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(All));
  return utohexstr(Hash.high64) + utohexstr(Hash.low64);
}

template <typename T>
static std::optional<T> loadRecord(const Cache &Store, StringRef Key) {
  std::optional<Cache::Entry> Found = Store.load(Key);
  return Found ? unpack<T>(Found->Payload) : std::nullopt;
}

Expected<Configuration> CMakeProject::configureWith(const Choices &Tried,
                                                    const std::string &Folder,
                                                    const Cache &Store) {
  Flags Files = listOwnFiles(Folder);
  // What a sparse checkout lacks, or what is deleted and not yet staged.
  erase_if(Files, [&](const std::string &Name) {
    return sys::fs::get_file_type(Folder + "/" + Name, /*Follow=*/false) ==
           sys::fs::file_type::status_error;
  });
  std::string Key = "configuration" + pack(Tried) + hashOfFiles(Folder, Files) +
                    UserKey + Top + std::to_string(NeedsProbe);
  if (Known.contains(Key))
    return Known[Key];
  if (std::optional<Configuration> Saved =
          loadRecord<Configuration>(Store, Key))
    return *Saved;
  if (Error E = stage(Folder, Files))
    return E;
  Configuration &Made = Known[Key] = run(Tried, Files);
  if (Made.Failure.empty() && Made.Ungenerated.empty())
    Store.store(Key, pack(Made), "");
  return Made;
}

/// An entry is the user's choice if today's sources do not give it by
/// themselves.
Error CMakeProject::findChoices(const Cache &Store) {
  constexpr unsigned MaxRounds = 4;
  static const Regex SetsBuildType("set *\\( *CMAKE_BUILD_TYPE",
                                   Regex::IgnoreCase);
  Flags Files = listOwnFiles(Top), Scripts;
  copy_if(Files, std::back_inserter(Scripts), describesBuild);
  std::string Key = "choices" + hashOfFiles(Top, Scripts) + UserKey;
  if ((Chosen = loadRecord<Choices>(Store, Key)))
    return Error::success();

  Choices Tried{.Names = certainChoices(
                    User, any_of(Scripts, [&](const std::string &Name) {
                      return SetsBuildType.match(contentsOf(Top + "/" + Name));
                    }))};
  if (sys::fs::exists(Home + "/CMakePresets.json")) {
    if (Error E = stage(Top, Files))
      return E;
    auto NameIn = [](StringRef Variable) {
      return Variable.split('=').first.split(':').first.str();
    };
    // A cache has a compiler's whole path.
    auto Holds = [&](StringRef Variable) {
      std::string Name = NameIn(Variable), Value = valueIn(User, Name),
                  Own = asUser(Variable.split('=').second, Workspace->Path);
      return User.contains(Name) &&
             (Value == Own || Value.ends_with("/" + Own));
    };
    Tried.PresetName = findPreset(start(), Holds);
    if (!Tried.PresetName.empty())
      Tried.PresetVariables =
          readPreset(start(), Tried.PresetName).value_or(Preset()).Variables;
    for (const std::string &Variable : Tried.PresetVariables)
      if (Holds(Variable))
        erase(Tried.Names, NameIn(Variable));
  }
  for (unsigned Round = 1;; ++Round) {
    Expected<Configuration> Made = configureWith(Tried, Top, Store);
    if (!Made)
      return Made.takeError();
    CacheEntries Own;
    for (const auto &[Name, Text] : Made->Built)
      if (Name == "CMakeCache.txt")
        Own = parseCache(asUser(Text, Made->Root));
    size_t Before = Tried.Names.size();
    // Where the defaults fail, the cache ends there.
    for (bool OrLacks : {false, !Made->Failure.empty()})
      for (const std::string &Name : Tried.Names.size() == Before
                                         ? otherEntries(User, Own, OrLacks)
                                         : Flags())
        if (!is_contained(Tried.Names, Name))
          Tried.Names.push_back(Name);
    if (Tried.Names.size() > Before && Round < MaxRounds)
      continue;
    if (Made->Failure.empty())
      Store.store(Key, pack(Tried), "");
    Chosen = Tried;
    return Error::success();
  }
}

Expected<Configuration> CMakeProject::configure(const std::string &TodaysTop,
                                                const std::string &Folder,
                                                const Cache &Store) {
  Top = TodaysTop;
  if (!isWithin(Home, Top))
    return createStringError("the project's top folder, " + Home +
                             ", lies outside " + Top);
  if (!Workspace)
    if (Error E = TemporaryFolder::make(Store.folder(), "project")
                      .moveInto(Workspace))
      return E;
  if (Error E = Chosen ? Error::success() : findChoices(Store))
    return E;
  Expected<Configuration> Made = configureWith(*Chosen, Folder, Store);
  if (Made && !Made->Failure.empty())
    return createStringError(Made->Failure);
  return Made;
}

std::string CMakeProject::describeChoices() const {
  Flags Words;
  if (Chosen && !Chosen->PresetName.empty())
    Words.push_back("--preset=" + Chosen->PresetName);
  for (const std::string &Name : Chosen ? Chosen->Names : Flags())
    if (std::string Value = valueIn(User, Name);
        !Value.empty() && !Value.starts_with("/"))
      Words.push_back("-D" + Name + "=" + Value);
  return join(Words, " ");
}

} // namespace jitbench
