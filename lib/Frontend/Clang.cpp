// Runs the built-in Clang. Diagnostics go to standard error, and -mllvm options
// last for the life of the process, so call these in a process of their own.

#include "CommandLine.h"
#include "Compilers.h"
#include "Parts.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Harness/Harness.h"
#include "jitbench/Support/ForkPool.h"
#include "jitbench/Support/Subprocess.h"
#include "jitbench/Target/Processor.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Timer.h"

using namespace clang;

namespace jitbench {

using Body = llvm::function_ref<bool(CompilerInstance &)>;

bool applyLLVMOptions(const std::vector<std::string> &Options) {
  // A second attempt at the same job must not repeat them.
  static bool Applied = false;
  if (Options.empty() || std::exchange(Applied, true))
    return true;
  std::vector<const char *> Arguments{"error: -mllvm"};
  for (const std::string &Option : Options)
    Arguments.push_back(Option.c_str());
  return llvm::cl::ParseCommandLineOptions(static_cast<int>(Arguments.size()),
                                           Arguments.data(), "", &llvm::errs());
}

namespace {
class Tool : public tooling::ToolAction {
public:
  Tool(const CompileJob &Job, Body Run) : Job(Job), Run(Run) {}

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Containers,
                     DiagnosticConsumer *Driver) override {
    // Another compiler judges its flags for itself.
    if (Driver->getNumErrors() && Job.Compiler.empty() && !Job.Checked)
      return false;
    // The process is about to end, so tearing down would be wasted time.
    Invocation->getFrontendOpts().DisableFree = true;
    Invocation->getCodeGenOpts().DisableFree = true;
    CompilerInstance Compiler(std::move(Invocation), std::move(Containers));
    Compiler.setVirtualFileSystem(Files->getVirtualFileSystemPtr());
    Compiler.createDiagnostics();
    for (const auto &[Path, Text] : Job.Rewritten)
      Compiler.getPreprocessorOpts().addRemappedFile(
          Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
    return applyLLVMOptions(Compiler.getFrontendOpts().LLVMArgs) &&
           (Compiler.getCodeGenOpts().TimePasses ? runTimed(Compiler)
                                                 : Run(Compiler));
  }

private:
  /// For -ftime-report, whose timer Clang's own main makes and prints.
  bool runTimed(CompilerInstance &Compiler) {
    Compiler.createFrontendTimer();
    Compiler.getFrontendTimer().startTimer();
    bool Done = Run(Compiler);
    Compiler.getFrontendTimer().stopTimer();
    llvm::TimerGroup::printAll(llvm::errs());
    llvm::TimerGroup::clearAll();
    return Done;
  }

  const CompileJob &Job;
  Body Run;
};

template <typename Action> class WithHarness : public Action {
public:
  WithHarness(const CompileJob &Job, Unit &Result, const HarnessOutput &Harness)
      : Job(Job), Result(Result), Harness(Harness) {}

  void ExecuteAction() override {
    if (Job.Kind != Language::IR)
      awaitHarnessTrigger(this->getCompilerInstance(), Job, Result, Harness,
                          !std::is_same_v<Action, SyntaxOnlyAction>);
    Action::ExecuteAction();
  }

private:
  const CompileJob &Job;
  Unit &Result;
  const HarnessOutput &Harness;
};

/// GeneratePCHAction can only write to a file.
class PrecompileInMemory : public ASTFrontendAction {
public:
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "-", "", Output,
        Compiler.getCodeGenOpts(),
        Compiler.getFrontendOpts().ModuleFileExtensions,
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }
};
} // namespace

static bool invoke(const CompileJob &Job,
                   llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                   Body Run) {
  initializeTargets();
  llvm::errs().enable_colors(Job.Color);
  Tool Action(Job, Run);
  auto Manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(),
                                                        std::move(Files));
  DiagnosticOptions Options;
  Options.ShowColors = Job.Color;
  TextDiagnosticPrinter Printer(llvm::errs(), Options);
  tooling::ToolInvocation Call(builtinCommand(Job), &Action, Manager.get(),
                               std::make_shared<PCHContainerOperations>());
  Call.setDiagnosticConsumer(&Printer);
  return Call.run();
}

/// The source may differ from the file, or have no file.
static void setSource(CompilerInstance &Compiler, const std::string &Path,
                      StringRef Text) {
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(Path, Input.getKind());
  Compiler.getCodeGenOpts().MainFileName = llvm::sys::path::filename(Path);
  // Text that stands in for an unknown file would date from 1970.
  if (Text.contains("__TIMESTAMP__")) {
    Compiler.createFileManager();
    Compiler.getFileManager().getOptionalFileRef(Path);
  }
  Compiler.getPreprocessorOpts().addRemappedFile(
      Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
}

constexpr char HeaderPath[] = "/<jitbench>/includes.pch";

static llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withHeader(const Recorder &Files, StringRef Header) {
  if (Header.empty())
    return Files;
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Memory->addFile(HeaderPath, 0,
                  llvm::MemoryBuffer::getMemBuffer(Header, HeaderPath, false));
  auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Files);
  Both->pushOverlay(Memory);
  return Both;
}

/// It owns the module, which is not worth freeing in a process about to end.
static CodeGenAction *makeAction(const CompileJob &Job, Unit &Result,
                                 const HarnessOutput &Harness) {
  if (Job.EmitIR)
    return new WithHarness<EmitLLVMAction>(Job, Result, Harness);
  if (Job.LinkTime)
    return new WithHarness<EmitBCAction>(Job, Result, Harness);
  return new WithHarness<EmitObjAction>(Job, Result, Harness);
}

static bool emitObject(CompilerInstance &Compiler, const CompileJob &Job,
                       Unit &Result, const HarnessOutput &Harness) {
  // Parts would share a file, and for IR input Clang ignores a stream.
  SmallString<0> InMemory;
  MemoryFile InFile;
  Compiler.setOutputStream(
      std::make_unique<llvm::raw_svector_ostream>(InMemory));
  Compiler.getFrontendOpts().OutputFile = InFile.path();
  Compiler.getFrontendOpts().UseTemporary = false;
  Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
      [&](llvm::PassBuilder &Passes) {
        registerPasses(Passes, Job, Result.Benchmarks);
      });
  MemoryFile Remarks;
  if (Job.KeepRemarks) {
    Compiler.getCodeGenOpts().OptRecordFile = Remarks.path();
    Compiler.getCodeGenOpts().OptRecordFormat = "yaml";
    Compiler.getCodeGenOpts().OptRecordPasses = RemarkPasses;
  }
  CodeGenAction &Action = *makeAction(Job, Result, Harness);
  llvm::BuryPointer(&Action);
  if (!Compiler.ExecuteAction(Action))
    return false;
  Result.Object = Job.Kind == Language::IR ? InFile.read() : InMemory.str();
  Result.Remarks = Remarks.read();
  if (std::unique_ptr<llvm::Module> M =
          Job.KeepIR ? Action.takeModule() : nullptr)
    for (FoundBenchmark &B : Result.Benchmarks)
      if (!B.Harness.empty())
        B.IR = listIR(*M, B, Job);
  return true;
}

static bool compileIR(CompilerInstance &Compiler, const CompileJob &Job,
                      Unit &Result, const HarnessOutput &Harness) {
  std::string &Bitcode = Harness.Text;
  if (llvm::Error E = addHarnessToIR(Job, Compiler.getTargetOpts().CPU,
                                     Compiler.getTargetOpts().FeaturesAsWritten,
                                     runOpt, Result)
                          .moveInto(Bitcode)) {
    llvm::errs() << toString(std::move(E)) << "\n";
    return false;
  }
  if (Job.SurveyOnly || !Job.Compiler.empty())
    return true;
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(llvm::MemoryBufferRef(Bitcode, Job.Path),
                            Input.getKind());
  Compiler.getCodeGenOpts().DisableLLVMPasses |= !Job.Passes.empty();
  return emitObject(Compiler, Job, Result, Harness);
}

static bool survey(CompilerInstance &Compiler, const CompileJob &Job,
                   Unit &Result, const HarnessOutput &Harness) {
  WithHarness<SyntaxOnlyAction> Action(Job, Result, Harness);
  return Compiler.ExecuteAction(Action);
}

/// Another compiler's IR is out of reach, so this one's stands in.
static bool learnFromOwnIR(CompilerInstance &Compiler, const CompileJob &Job,
                           Unit &Result, const HarnessOutput &Harness) {
  Compiler.getCodeGenOpts().DisableLLVMPasses = true;
  WithHarness<EmitLLVMOnlyAction> Action(Job, Result, Harness);
  if (!Compiler.ExecuteAction(Action))
    return false;
  learnUses(*Action.takeModule(), Result.Benchmarks);
  return true;
}

static std::string standardLibraryOf(const CompilerInstance &Compiler) {
  for (const HeaderSearchOptions::Entry &Folder :
       Compiler.getHeaderSearchOpts().UserEntries)
    for (const char *Name : {"/bits/c++config.h", "/__config"})
      if (auto File = llvm::MemoryBuffer::getFile(Folder.Path + Name))
        return describeLibrary((*File)->getBuffer());
  return "";
}

Unit runClang(const CompileJob &Job, const Recorder &Files, StringRef Header,
              std::string &HarnessText, unsigned Cores) {
  Unit Result;
  Parts Divided(mayBeDivided(Job) && !Job.SurveyOnly ? Cores : 1);
  HarnessOutput Harness{
      HarnessText, usesProfile(Job.Flags),
      [&](std::vector<FoundBenchmark> &All) { return Divided.divide(All); }};
  auto Run = [&](auto Step) {
    Result = {};
    Result.Failed = !invoke(
        Job, withHeader(Files, Header), [&](CompilerInstance &Compiler) {
          if (Job.Kind == Language::IR)
            return compileIR(Compiler, Job, Result, Harness);
          setSource(Compiler, Job.Path,
                    Job.Text + (Job.IsLibrary ? "" : HarnessTrigger));
          if (Job.Kind == Language::Cxx)
            Result.StandardLibrary = standardLibraryOf(Compiler);
          if (!Header.empty()) {
            // The manifest has vouched for the header's contents already.
            PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
            Options.ImplicitPCHInclude = HeaderPath;
            Options.DisablePCHOrModuleValidation =
                DisableValidationForModuleKind::PCH;
          }
          return Step(Compiler, Job, Result, Harness);
        });
  };
  Run(!Job.SurveyOnly && Job.Compiler.empty() ? emitObject : survey);
  if (!Divided.join(Result)) {
    takeOwnOutput();
    return runClang(Job, Files, Header, HarnessText, 1);
  }
  if (!Result.Failed && !Job.SurveyOnly && !Job.Compiler.empty() &&
      Job.Kind != Language::IR &&
      llvm::any_of(Result.Benchmarks,
                   std::mem_fn(&FoundBenchmark::hasMadeUpInputs)))
    Run(learnFromOwnIR);
  return Result;
}

void diagnose(const CompileJob &Job) {
  invoke(Job, llvm::vfs::getRealFileSystem(), [&](CompilerInstance &Compiler) {
    setSource(Compiler, Job.Path, Job.Text);
    SyntaxOnlyAction Action;
    return Compiler.ExecuteAction(Action);
  });
}

void findHeaders(const CompileJob &Job, const Recorder &Files) {
  invoke(Job, Files, [&](CompilerInstance &Compiler) {
    setSource(Compiler, Job.Path, Job.Text);
    PreprocessOnlyAction Action;
    return Compiler.ExecuteAction(Action);
  });
  takeOwnOutput();
}

SmallVector<char, 0> precompile(const CompileJob &Job, const Recorder &Files) {
  PrecompileInMemory Action;
  bool Done = invoke(Job, Files, [&](CompilerInstance &Compiler) {
    setSource(Compiler, Job.Path, Job.Text);
    Compiler.getLangOpts().CompilingPCH = true;
    Compiler.getLangOpts().PCHInstantiateTemplates = true;

    // A warning would be heard once, and then never again.
    return Compiler.ExecuteAction(Action) &&
           !Compiler.getDiagnostics().getNumWarnings();
  });
  return Done ? std::move(Action.Output->Data) : SmallVector<char, 0>();
}

} // namespace jitbench
