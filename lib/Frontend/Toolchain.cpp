#include "jitbench/Frontend/Toolchain.h"
#include "CommandLine.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include <map>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

/// Whether each command succeeded, and what it printed.
static std::map<Flags, std::pair<bool, std::string>> Answers;

Expected<std::string> askCompiler(const Flags &Command) {
  auto [Known, IsNew] = Answers.try_emplace(Command);
  auto &[Succeeded, Text] = Known->second;
  if (IsNew) {
    Expected<std::string> Printed = runProgram(Command, /*WithErrors=*/true);
    Succeeded = static_cast<bool>(Printed);
    Text = Printed ? *Printed : toString(Printed.takeError());
  }
  return Succeeded ? Expected<std::string>(Text) : createStringError(Text);
}

void forgetCompilers() { Answers.clear(); }

static std::string answerTo(const Flags &Command) {
  return expectedToOptional(askCompiler(Command)).value_or("");
}

std::string versionOf(const std::string &Compiler) {
  std::string Text = answerTo({Compiler, "--version"});
  return Text.empty() ? Compiler : Text.substr(0, Text.find('\n'));
}

unsigned clangMajorOf(const std::string &Compiler) {
  std::string Version = versionOf(Compiler);
  unsigned Major = 0;
  StringRef(Version).split("clang version ").second.consumeInteger(10, Major);
  return Major;
}

std::string describeLibrary(StringRef Definitions) {
  auto ValueOf = [&](const std::string &Name) {
    return Definitions.split("define " + Name + " ")
        .second.take_while(isDigit)
        .str();
  };
  if (unsigned Version = 0; to_integer(ValueOf("_LIBCPP_VERSION"), Version))
    return formatv("libc++ {0}.{1}.{2}", Version / 10000, Version / 100 % 100,
                   Version % 100);
  return ValueOf("__GLIBCXX__").empty()
             ? ""
             : "libstdc++ " + ValueOf("_GLIBCXX_RELEASE") + " (" +
                   ValueOf("__GLIBCXX__") + ")";
}

std::string standardLibraryOf(const CompileJob &Job) {
  Flags Command{Job.Compiler, "-E",        "-dM",      "-x",
                "c++",        "/dev/null", "-include", "cstddef"};
  append_range(Command, targetFlags(Job.Compiler));
  copy_if(Job.Flags, std::back_inserter(Command), [](StringRef Flag) {
    return Flag.contains("stdlib=") || Flag.starts_with("--gcc-") ||
           Flag.starts_with("--sysroot=");
  });
  return describeLibrary(answerTo(Command));
}

static std::string pathOf(StringRef Program) {
  ErrorOr<std::string> Found = sys::findProgramByName(Program);
  return Found ? *Found : Program.str();
}

Expected<std::string> optOf(const std::string &Compiler) {
  std::string Path = pathOf(Compiler),
              Version = answerTo({Compiler, "--version"}),
              Suffix = "-" + std::to_string(clangMajorOf(Compiler));
  // A wrapper lies apart from its Clang, which says where it is itself.
  StringRef Installed =
      StringRef(Version).split("InstalledDir: ").second.split('\n').first;
  std::string Real = realPath(Path);
  for (StringRef Folder : {sys::path::parent_path(Real), Installed})
    for (const std::string &Name : {"opt" + Suffix, std::string("opt")})
      if (std::string Opt = (Folder + "/" + Name).str();
          sys::fs::can_execute(Opt))
        return Opt;
  return createStringError("error: --passes needs an opt beside " + Real +
                           "; build or install it");
}

static std::string stampOf(const std::string &Path) {
  struct stat Status = {};
  return stat(Path.c_str(), &Status) || !S_ISREG(Status.st_mode)
             ? ""
             : formatv("{0} {1} {2} {3}.{4}\n", Path, Status.st_ino,
                       Status.st_size, Status.st_ctim.tv_sec,
                       Status.st_ctim.tv_nsec)
                   .str();
}

std::string identityOf(const CompileJob &Job) {
  // With -pipe, GCC's plan names no temporary file.
  Flags Command = externalCommand(Job, "/dev/null", "/dev/null");
  append_range(Command, Flags{"-pipe", "-###"});
  std::string Plan = answerTo(Command), Identity = Plan;

  std::set<std::string> Files{pathOf(Job.Compiler)};
  if (!Job.Passes.empty())
    Files.insert(expectedToOptional(optOf(Job.Compiler)).value_or(""));
  for (StringRef Line : split(Plan, '\n')) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line.starts_with(" ") ? Line : "", Saver, Words);
    if (!Words.empty())
      Files.insert(pathOf(Words.front()));
    for (StringRef Word : Words)
      Files.insert({Word.str(), Word.rsplit('=').second.str()});
  }
  for (const std::string &Path : Files) {
    std::string Stamp = stampOf(Path);
    Identity += Stamp;
    std::string Libraries = Stamp.empty() ? "" : answerTo({"ldd", Path});
    for (StringRef Line : split(Libraries, '\n'))
      Identity += stampOf(Line.split(" => ").second.rsplit(" (").first.str());
  }

  // GCC's plan shows what it takes from the environment, which CI changes in
  // every job. A script, or a pass under development, may read any variable.
  if (!clangMajorOf(Job.Compiler) && !needClangProgram(Job.Flags) &&
      !readSystemValue(pathOf(Job.Compiler)).starts_with("#!"))
    return Identity;
  std::set<StringRef> Variables;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!is_contained({"_", "OLDPWD", "SHLVL"},
                      StringRef(*Entry).split('=').first))
      Variables.insert(*Entry);
  return Identity + join(Variables, "\n");
}

Expected<std::string> profileRuntime() {
  Expected<std::string> Builtins =
      askCompiler({builtinCompilerProgram(), "--rtlib=compiler-rt",
                   "-print-libgcc-file-name"});
  if (!Builtins)
    return Builtins;
  auto [Before, After] = StringRef(*Builtins).trim().rsplit("builtins");
  std::string Path = (Before + "profile" + After).str();
  if (!sys::fs::exists(Path))
    return createStringError("--pgo needs Clang's runtime libraries, and " +
                             Path + " is missing");
  return Path;
}

} // namespace jitbench
