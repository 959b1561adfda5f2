#include "jitbench/Frontend/Database.h"
#include "ParsedFlags.h"
#include "jitbench/Support/Files.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::options;
using namespace clang::tooling;

namespace jitbench {

static DatabaseEntry entryOf(const CompileCommand &Command) {
  DatabaseEntry Entry{{"-Wno-unknown-warning-option"}};
  std::vector<ParsedFlag> All =
      parseFlags(ArrayRef(Command.CommandLine).drop_front());
  for (size_t I = 0; I < All.size(); ++I) {
    const ParsedFlag &F = All[I];
    // A precompiled header is another compiler's; its source serves as well.
    if (F.is(OPT_Xclang) && StringRef(F.Value).starts_with("-include") &&
        I + 1 < All.size()) {
      if (const std::string &File = All[++I].Value; F.Value == "-include")
        append_range(Entry.Common, Flags{"-include", File});
    } else if (!F.is(OPT_INPUT, OPT__DASH_DASH, OPT_c, OPT_o, OPT_x,
                     OPT_M_Group, OPT_driver_mode, OPT_include_pch) &&
               F.Words.front() != "-Winvalid-pch") {
      F.appendTo(F.isKnown() ? Entry.Common : Entry.ForGCC);
    }
  }
  Entry.Common = rebaseFlags(Entry.Common, Command.Directory);
  if (StringRef(Command.CommandLine.front()).contains("clang"))
    Entry.ForGCC.clear();
  return Entry;
}

/// Higher for what is nearer to a release.
static auto rankOf(const CompileCommand &Command) {
  const Flags &Words = Command.CommandLine;
  return std::tuple(optimizes(Words), is_contained(Words, "-DNDEBUG"),
                    !is_contained(Words, "-Os"), !is_contained(Words, "-g"));
}

Expected<Database> Database::open(StringRef Place) {
  std::string Path = Place.str(), Problem;
  if (sys::fs::is_directory(Path))
    Path += "/compile_commands.json";
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(
        "-p: cannot read " + Path + ": " + File.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  std::unique_ptr<CompilationDatabase> Read =
      JSONCompilationDatabase::loadFromBuffer((*File)->getBuffer(), Problem,
                                              JSONCommandLineSyntax::Gnu);
  if (!Read)
    return createStringError("-p: " + Path + ": " + Problem);
  Read = expandResponseFiles(std::move(Read), vfs::getRealFileSystem());
  Database Own;
  Own.Folder = sys::path::parent_path(realPath(Path));
  Own.Exact = Read.get();
  Own.Inferring = inferMissingCompileCommands(std::move(Read));
  return Own;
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
