// Asks a compiler's driver what it would link.

#include "CommandLine.h"
#include "ParsedFlags.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Target/Processor.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace clang::options;

namespace jitbench {

/// Stands for the program's objects, and marks the linker's command.
constexpr StringLiteral Placeholder = "/dev/null";

static Expected<Flags> askBuiltin(const Flags &Command) {
  clang::DiagnosticOptions Options;
  clang::DiagnosticsEngine Quiet(clang::DiagnosticIDs::create(), Options,
                                 new clang::IgnoringDiagConsumer());
  clang::driver::Driver Driver(clangPath(), sys::getDefaultTargetTriple(),
                               Quiet);
  Driver.setCheckInputsExist(false);
  std::unique_ptr<clang::driver::Compilation> Plan(
      Driver.BuildCompilation(map_to_vector(
          Command, [](const std::string &Word) { return Word.c_str(); })));
  if (!Plan || Plan->getJobs().size() != 1)
    return createStringError(
        "the compiler flags do not describe one link; give "
        "source files before '--'");
  const opt::ArgStringList &Arguments = Plan->getJobs().begin()->getArguments();
  return Flags(Arguments.begin(), Arguments.end());
}

static Expected<Flags> askProgram(Flags Command) {
  Command.emplace_back("-###");
  Expected<std::string> Output = askCompiler(Command);
  if (!Output)
    return Output.takeError();
  for (StringRef Line : split(*Output, '\n')) {
    if (!Line.starts_with(" ") || !Line.contains(Placeholder))
      continue;
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line, Saver, Words);
    return Flags(Words.begin() + 1, Words.end());
  }
  return createStringError(Command.front() +
                           " does not answer -### as clang and g++ do");
}

Expected<Flags> linkLine(StringRef Compiler, ArrayRef<std::string> Given) {
  Flags Command{Compiler.empty() ? clangPath() : Compiler.str(),
                Placeholder.str()};
  append_range(Command, targetFlags(Compiler.str()));
  for (const ParsedFlag &F : parseFlags(Given))
    if (!F.is(OPT_c, OPT_x, OPT_o, OPT_flto_EQ, OPT_M_Group, OPT_fuse_ld_EQ,
              OPT_mllvm, OPT_fpass_plugin_EQ) &&
        !(isCrossCompiling() &&
          F.is(OPT_target, OPT_march_EQ, OPT_mcpu_EQ, OPT_mtune_EQ)) &&
        (!F.is(OPT_target) || Compiler.empty() || clangMajorOf(Compiler.str())))
      F.appendTo(Command);
  // The compiler may have been named without its "++".
  if (!Compiler.empty() && !Compiler.contains("++"))
    append_range(
        Command,
        Flags{is_contained(Given, "-stdlib=libc++") ? "-lc++" : "-lstdc++",
              "-lm"});
  Expected<Flags> Line =
      Compiler.empty() ? askBuiltin(Command) : askProgram(Command);
  if (Line)
    erase(*Line, Placeholder);
  return Line;
}

} // namespace jitbench
