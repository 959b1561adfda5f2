// Flags from compile_commands.json.

#include "ParsedFlags.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::options;
using namespace clang::tooling;

namespace jitbench {

static DatabaseEntry entryFor(const CompileCommand &Command) {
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

Expected<DatabaseEntry> readDatabase(StringRef BuildFolder, StringRef Source) {
  std::string Path = BuildFolder.str(), Problem;
  if (sys::fs::is_directory(Path))
    Path += "/compile_commands.json";
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(
        "-p: cannot read " + Path + ": " + File.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  std::unique_ptr<CompilationDatabase> Database =
      JSONCompilationDatabase::loadFromBuffer((*File)->getBuffer(), Problem,
                                              JSONCommandLineSyntax::Gnu);
  if (!Database)
    return createStringError("-p: " + Path + ": " + Problem);

  SmallString<128> Absolute(Source);
  if (std::error_code Unknown = sys::fs::make_absolute(Absolute))
    return createFileError(Source, Unknown);
  Database = expandResponseFiles(std::move(Database), vfs::getRealFileSystem());
  const CompilationDatabase &Listed = *Database;
  Database = inferMissingCompileCommands(std::move(Database));
  std::vector<CompileCommand> Commands = Database->getCompileCommands(Absolute);
  erase_if(Commands,
           [](const CompileCommand &C) { return C.CommandLine.empty(); });
  if (Commands.empty())
    return createStringError("-p: " + Path + " lists no files");

  // For a file that is not listed, Clang borrows the first configuration only.
  if (StringRef Model = Commands.front().Heuristic;
      Model.consume_front("inferred from "))
    for (CompileCommand &Other : Listed.getCompileCommands(Model))
      Commands.push_back(transferCompileCommand(std::move(Other), Absolute));
  return entryFor(*std::ranges::max_element(Commands, {}, rankOf));
}

} // namespace jitbench
