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

Expected<Flags> databaseFlags(StringRef BuildFolder, StringRef Source) {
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
  std::vector<CompileCommand> Commands =
      inferMissingCompileCommands(
          expandResponseFiles(std::move(Database), vfs::getRealFileSystem()))
          ->getCompileCommands(Absolute);
  if (Commands.empty() || Commands.front().CommandLine.empty())
    return createStringError("-p: " + Path + " lists no files");

  // The project may be built by another compiler, with options of its own.
  Flags Kept{"-Wno-unknown-warning-option"};
  for (const ParsedFlag &F :
       parseFlags(ArrayRef(Commands.front().CommandLine).drop_front()))
    if (F.isKnown() && !F.is(OPT_INPUT, OPT__DASH_DASH, OPT_c, OPT_o, OPT_x,
                             OPT_M_Group, OPT_driver_mode))
      F.appendTo(Kept);
  return rebaseFlags(Kept, Commands.front().Directory);
}

} // namespace jitbench
