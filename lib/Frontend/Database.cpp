#include "jitbench/Frontend/Database.h"
#include "ParsedFlags.h"
#include "jitbench/Support/Files.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::options;
using namespace clang::tooling;

namespace jitbench {

/// A launcher, such as ccache, may stand before it.
static ArrayRef<std::string> fromCompiler(ArrayRef<std::string> Words) {
  while (Words.size() > 1 &&
         is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache"},
                      sys::path::filename(Words.front())))
    Words = Words.drop_front();
  return Words;
}

/// These write files, or ask for warnings that are meant for the project's own
/// code: a benchmark has no prototype, and may be in another language.
static bool servesOnlyTheBuild(const ParsedFlag &F) {
  static const Regex Others("^-(Wp,-M|pedantic|save-temps|fdeps-|fmodule-"
                            "mapper|fmodules-ts|ftime-trace|"
                            "gsplit-dwarf|fstack-usage)");
  return F.is(OPT_INPUT, OPT__DASH_DASH, OPT_c, OPT_o, OPT_x, OPT_M_Group,
              OPT_driver_mode, OPT_include_pch) ||
         Others.match(F.Words.front()) ||
         (F.is(OPT_W_Group) && !F.Words.front().starts_with("-Wno-"));
}

static DatabaseEntry entryOf(const CompileCommand &Command) {
  ArrayRef<std::string> Words = fromCompiler(Command.CommandLine);
  DatabaseEntry Entry{.Compiler =
                          StringRef(Words.front()).contains('/')
                              ? rebasePath(Words.front(), Command.Directory)
                              : Words.front()};
  Entry.IsCxx = sys::path::filename(Entry.Compiler).contains("++") &&
                Command.Heuristic.empty();
  std::vector<ParsedFlag> All = parseFlags(Words.drop_front());
  for (size_t I = 0; I < All.size(); ++I) {
    const ParsedFlag &F = All[I];
    if (F.is(OPT_x) && Command.Heuristic.empty())
      Entry.IsCxx = F.Value == "c++";
    // A precompiled header is another compiler's; its source serves as well.
    if (F.is(OPT_Xclang) && StringRef(F.Value).starts_with("-include") &&
        I + 1 < All.size()) {
      if (const std::string &File = All[++I].Value; F.Value == "-include")
        append_range(Entry.Common, Flags{"-include", File});
    } else if (!servesOnlyTheBuild(F)) {
      F.appendTo(F.isKnown() ? Entry.Common : Entry.ForGCC);
    }
  }
  Entry.Common = rebaseFlags(Entry.Common, Command.Directory);
  if (sys::path::filename(Entry.Compiler).contains("clang"))
    Entry.ForGCC.clear();
  return Entry;
}

/// Higher for what is nearer to a release.
static auto rankOf(const CompileCommand &Command) {
  const Flags &Words = Command.CommandLine;
  return std::tuple(optimizes(Words), is_contained(Words, "-DNDEBUG"),
                    !is_contained(Words, "-Os"), !is_contained(Words, "-g"));
}

static Expected<std::unique_ptr<CompilationDatabase>> parse(StringRef Text) {
  std::string Problem;
  std::unique_ptr<CompilationDatabase> Read =
      JSONCompilationDatabase::loadFromBuffer(Text, Problem,
                                              JSONCommandLineSyntax::Gnu);
  if (!Read)
    return createStringError(Problem);
  return Read;
}

Expected<Database> Database::read(StringRef Text, const std::string &Folder) {
  Expected<std::unique_ptr<CompilationDatabase>> Parsed = parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  auto Read = expandResponseFiles(std::move(*Parsed), vfs::getRealFileSystem());
  Database Own;
  Own.Folder = Folder;
  Own.Exact = Read.get();
  Own.Inferring = inferMissingCompileCommands(std::move(Read));
  return Own;
}

Expected<Database> Database::open(StringRef Place) {
  std::string Path = Place.str();
  if (sys::fs::is_directory(Path))
    Path += "/compile_commands.json";
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(
        "-p: cannot read " + Path + ": " + File.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  Expected<Database> Own =
      read((*File)->getBuffer(), sys::path::parent_path(realPath(Path)).str());
  if (!Own)
    return createStringError("-p: " + Path + ": " + toString(Own.takeError()));
  return Own;
}

Expected<Database>
Database::respelled(StringRef Text, const std::string &Folder,
                    function_ref<std::string(StringRef)> Respell) {
  Expected<std::unique_ptr<CompilationDatabase>> Parsed = parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  json::Array Entries;
  for (const CompileCommand &Command : (*Parsed)->getAllCompileCommands())
    Entries.push_back(json::Object{
        {"directory", Respell(Command.Directory)},
        {"file", Respell(Command.Filename)},
        {"arguments", json::Array(map_range(Command.CommandLine, Respell))}});
  return read(formatv("{0}", json::Value(std::move(Entries))).str(), Folder);
}

std::vector<Database::Listed> Database::list() const {
  std::vector<Listed> All;
  for (const CompileCommand &Command : Exact->getAllCompileCommands()) {
    auto Output = find(Command.CommandLine, "-o");
    SmallString<128> Source(rebasePath(Command.Filename, Command.Directory));
    sys::path::remove_dots(Source, true);
    All.push_back(
        {Source.str().str(), Command.CommandLine.end() - Output > 1
                                 ? rebasePath(Output[1], Command.Directory)
                                 : ""});
  }
  return All;
}

Expected<DatabaseEntry> Database::entryFor(StringRef Source) const {
  SmallString<128> Absolute(Source);
  if (std::error_code Unknown = sys::fs::make_absolute(Absolute))
    return createFileError(Source, Unknown);
  std::vector<CompileCommand> Commands =
      Inferring->getCompileCommands(Absolute);
  erase_if(Commands,
           [](const CompileCommand &C) { return C.CommandLine.empty(); });
  if (Commands.empty())
    return createStringError("-p: " + Folder +
                             "/compile_commands.json lists no files");
  // For a file that is not listed, Clang borrows the first configuration only.
  if (StringRef Model = Commands.front().Heuristic;
      Model.consume_front("inferred from "))
    for (CompileCommand &Other : Exact->getCompileCommands(Model))
      Commands.push_back(transferCompileCommand(std::move(Other), Absolute));
  return entryOf(*std::ranges::max_element(Commands, {}, rankOf));
}

} // namespace jitbench
