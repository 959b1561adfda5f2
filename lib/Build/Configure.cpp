// Configures another version of a CMake project as today's was.

#include "Steps.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Serialize.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

using Words = std::vector<std::string>;

static Words filesBelow(const std::string &Folder,
                        function_ref<bool(const std::string &)> Skips) {
  Words Paths;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           It(Folder, Problem, /*follow_symlinks=*/false),
       End;
       It != End && !Problem; It.increment(Problem))
    if (Skips(It->path()))
      It.no_push();
    else if (It->type() != sys::fs::file_type::directory_file)
      Paths.push_back(It->path());
  sort(Paths);
  return Paths;
}

Words listFiles(const SourceTree &Tree) {
  return filesBelow(Tree.folder(), [](const std::string &Path) {
    return sys::path::filename(Path).starts_with(".") ||
           sys::fs::exists(Path + "/CMakeCache.txt");
  });
}

Words changedBuildFiles(const SourceTree &Tree) {
  Words Changed;
  for (StringRef Path : listFiles(Tree)) {
    if (!is_contained(
            {".cmake", ".in", ".cmakein", ".mk", ".am", ".ac", ".bzl"},
            sys::path::extension(Path)) &&
        !is_contained({"CMakeLists.txt", "meson.build", "meson_options.txt",
                       "Makefile", "BUILD", "BUILD.bazel"},
                      sys::path::filename(Path)))
      continue;
    std::string Today = Tree.top() + Path.substr(Tree.folder().size()).str();
    if (!sys::fs::exists(Today) || Tree.hasOther(Today))
      Changed.push_back(Today.substr(Tree.top().size() + 1));
  }
  return Changed;
}

static Expected<Words> commandFor(const SourceTree &Tree,
                                  const std::string &TodaysBuild,
                                  const std::string &Folder) {
  auto Saved = MemoryBuffer::getFile(TodaysBuild + "/CMakeCache.txt");
  if (!Saved)
    return createStringError("the build folder is not CMake's");
  Words Command{"cmake", "-Wno-dev", "-B", Folder};
  for (StringRef Line : split((*Saved)->getBuffer(), '\n')) {
    auto [Declared, Value] = Line.rtrim('\r').split('=');
    auto [Name, Type] = Declared.split(':');
    if (Line.starts_with("#") || Line.starts_with("//") || Type.empty())
      continue;
    if (Name == "CMAKE_COMMAND" && sys::fs::can_execute(Value))
      Command.front() = Value;
    else if (Name == "CMAKE_GENERATOR")
      append_range(Command, Words{"-G", Value.str()});
    else if (Name == "CMAKE_HOME_DIRECTORY")
      append_range(Command, Words{"-S", Tree.place(Value)});
    else if (Name.ends_with("_SOURCE_DIR") && Value.starts_with(TodaysBuild) &&
             Value.ends_with("-src"))
      Command.push_back("-DFETCHCONTENT_SOURCE_DIR_" +
                        sys::path::filename(Value).drop_back(4).upper() + "=" +
                        Value.str());
    // A setting that names today's build folder would have CMake write there.
    else if (Type != "INTERNAL" && Type != "STATIC" &&
             !Value.contains(TodaysBuild) &&
             !(Name.starts_with("FETCHCONTENT_") && Value.empty()))
      Command.push_back(
          "-D" + Declared.str() + "=" +
          (sys::path::is_absolute(Value) && !sys::fs::can_execute(Value)
               ? Tree.map(Value)
               : Value.str()));
  }
  append_range(Command, Words{"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                              "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"});
  return Command;
}

Error configure(const SourceTree &Tree, const std::string &TodaysBuild,
                const std::string &Folder, const Cache &Store) {
  constexpr uint64_t MaxKeptBytes = 64 << 20;
  Expected<Words> Command = commandFor(Tree, TodaysBuild, Folder);
  if (!Command)
    return Command.takeError();

  // A revision's folder is named by its contents. Paths and contents alternate.
  std::string Key = "configure" + pack(*Command);
  std::optional<Cache::Entry> Found =
      Tree.isRevision() ? Store.load(Key) : std::nullopt;
  if (std::optional<Words> Files =
          Found ? unpack<Words>(Found->Payload) : std::nullopt) {
    for (size_t I = 0; I + 1 < Files->size(); I += 2) {
      if (std::error_code Problem =
              sys::fs::create_directories(sys::path::parent_path((*Files)[I])))
        return createFileError((*Files)[I], Problem);
      if (Error E = writeFile(
              (*Files)[I], [&](raw_ostream &Out) { Out << (*Files)[I + 1]; }))
        return E;
    }
    return Error::success();
  }

  // Some projects write to their sources while they are configured.
  Words Before = listFiles(Tree);
  if (Expected<std::string> Printed = runProgram(*Command, /*WithErrors=*/true);
      !Printed) {
    std::string Text = toString(Printed.takeError());
    return createStringError(
        "CMake failed: " +
        StringRef(Text)
            .substr(std::min(Text.find("CMake Error"), Text.size()))
            .split('\n')
            .first);
  }
  Words Kept;
  for (const std::string &Path :
       filesBelow(Folder, [](const std::string &Each) {
         return StringRef(Each).contains("/CompilerId") ||
                StringRef(Each).ends_with(".bin");
       }))
    append_range(
        Kept,
        Words{Path,
              expectedToOptional(readFile(Path, MaxKeptBytes)).value_or("")});
  if (Tree.isRevision() && listFiles(Tree) == Before)
    Store.store(Key, pack(Kept), "");
  return Error::success();
}

} // namespace jitbench
