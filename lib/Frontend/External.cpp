// Has another compiler do the work of a job.

#include "CommandLine.h"
#include "Compilers.h"
#include "ParsedFlags.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Harness/Harness.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include <list>

using namespace llvm;
using namespace clang::options;

namespace jitbench {

Expected<std::string> runOpt(const CompileJob &Job, StringRef Module,
                             StringRef Pipeline,
                             ArrayRef<std::string> ForTarget) {
  Flags Command(1);
  if (Error E = optOf(Job.Compiler).moveInto(Command.front()))
    return E;
  append_range(Command, ForTarget);
  for (const ParsedFlag &F : parseFlags(Job.Flags))
    if (F.is(OPT_fpass_plugin_EQ))
      Command.push_back("-load-pass-plugin=" + F.Value);
    else if (F.is(OPT_mllvm) && Pipeline == Job.Passes)
      Command.push_back(F.Value);
  if (needsOpaquePointers(Job))
    Command.emplace_back("-opaque-pointers");
  MemoryFile Input, Output;
  Input.write(Module);
  append_range(Command, Flags{"-passes=" + Pipeline.str(), "-S", Input.path(),
                              "-o", Output.path()});
  Expected<std::string> Printed = runProgram(Command, /*WithErrors=*/true);
  if (!Printed)
    return createStringError("error: --passes: " +
                             toString(Printed.takeError()));
  errs() << *Printed;
  return Output.read();
}

static std::string wholeSource(const CompileJob &Job,
                               const std::string &Harness) {
  if (Job.Kind == Language::IR)
    return Harness;
  StringRef Text = Job.Text;
  Text.consume_front("\xEF\xBB\xBF");
  std::string Whole;
  raw_string_ostream Out(Whole);
  (Out << "#line 1 \"").write_escaped(Job.Path) << "\"\n" << Text << "\n\n";
  // The marker makes what follows a system header, which raises no warnings.
  if (!Harness.empty())
    Out << "#ifdef __clang__\n#pragma clang diagnostic ignored "
           "\"-Weverything\"\n#endif\n"
        << "#pragma GCC diagnostic ignored \"-Wpedantic\"\n"
        << "#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"\n"
        << "# 1 \"" << HarnessFileName << "\" 3\n"
        << Harness;
  return Whole;
}

/// From the rule that -MD writes.
static void recordDependencies(StringRef Rule, RecordingFileSystem &Files) {
  std::string Path;
  for (Rule = Rule.split(": ").second; !Rule.empty();
       Rule = Rule.drop_front()) {
    if (Rule.starts_with("\\ ") || Rule.starts_with("\\#") ||
        Rule.starts_with("$$")) {
      Rule = Rule.drop_front();
      Path += Rule.front();
    } else if (!isSpace(Rule.front()) && !Rule.starts_with("\\\n")) {
      Path += Rule.front();
    } else if (std::string Whole = std::exchange(Path, "");
               !Whole.empty() && !Whole.starts_with("/proc/")) {
      (void)Files.openFileForRead(Whole);
    }
  }
}

static void listExternalIR(const CompileJob &Job, Flags Command,
                           const MemoryFile &Output, Unit &Result) {
  append_range(Command, Flags{"-S", "-emit-llvm"});
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      clangMajorOf(Job.Compiler) &&
              !errorToBool(runProgram(Command).takeError())
          ? parseIR({Output.read(), Job.Path}, Problem, Context)
          : nullptr;
  for (FoundBenchmark &B : Result.Benchmarks)
    B.IR = M ? listIR(*M, B, Job)
             : Job.Compiler + " has no LLVM IR that jitbench can read; --asm "
                              "shows its code\n";
}

void compileExternal(const CompileJob &Job, const std::string &Harness,
                     RecordingFileSystem &Files, Unit &Result) {
  MemoryFile Source, Object, Dependencies, Remarks;
  Source.write(wholeSource(Job, Harness));
  bool IsClang = clangMajorOf(Job.Compiler);

  // A profile knows a static function by the name of its file.
  bool KeepsName = IsClang && usesProfile(Job.Flags) &&
                   sys::fs::exists(Job.Path) && Job.Kind != Language::IR;
  Flags Command =
      externalCommand(Job, KeepsName ? Job.Path : Source.path(), Object.path());
  if (KeepsName)
    append_range(Command, Flags{"-Xclang", "-remap-file", "-Xclang",
                                Job.Path + ";" + Source.path()});
  std::list<MemoryFile> Headers;
  for (const auto &[Path, Text] : Job.Rewritten) {
    Headers.emplace_back().write(Text);
    append_range(Command, Flags{"-Xclang", "-remap-file", "-Xclang",
                                Path + ";" + Headers.back().path()});
  }
  Flags Whole = Command;
  if (Job.Kind != Language::IR)
    append_range(Whole, Flags{"-MD", "-MF", Dependencies.path()});
  if (Job.KeepRemarks)
    append_range(
        Whole,
        IsClang
            ? Flags{"-foptimization-record-file=" + Remarks.path(),
                    std::string("-foptimization-record-passes=") + RemarkPasses}
            : Flags{"-fopt-info-vec-optimized-missed=" + Remarks.path()});

  Expected<std::string> Printed = runProgram(Whole, /*WithErrors=*/true);
  Result.CompileNs = processorNs(/*OfChildren=*/true);
  Result.Failed = !Printed;
  // For IR, opt has spoken already. The built-in parser would repeat the
  // compiler.
  Result.Diagnostics =
      (Job.Kind == Language::IR ? Result.Diagnostics : "") +
      (Printed ? *Printed : toString(Printed.takeError()) + "\n");
  // A compiler that fails tries to delete its outputs, which are in memory.
  for (size_t At = 0;
       (At = Result.Diagnostics.find(": error: unable to remove file")) !=
       std::string::npos;) {
    size_t Start = Result.Diagnostics.rfind('\n', At) + 1;
    Result.Diagnostics.erase(Start,
                             Result.Diagnostics.find('\n', At) + 1 - Start);
  }
  Result.Object = Object.read();
  Result.Remarks = Remarks.read();
  recordDependencies(Dependencies.read(), Files);
  if (Job.KeepIR && !Result.Failed)
    listExternalIR(Job, Command, Object, Result);
}

} // namespace jitbench
