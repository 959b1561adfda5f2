// Link-time optimization, through LLVM's LTO library.

#include "Compilers.h"
#include "ParsedFlags.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Support/ForkPool.h"
#include "jitbench/Support/Limits.h"
#include "jitbench/Support/Serialize.h"
#include "jitbench/Target/Processor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/LTO/LTO.h"
#include <unistd.h>

using namespace llvm;
using namespace clang::options;

namespace jitbench {

static auto fields(LinkTimeJob &Job) {
  auto &[A, B, C, D, E] = Job;
  return std::tie(A, B, C, D, E);
}

/// As Clang's driver would tell lld.
static Expected<lto::Config> configure(const Flags &Given) {
  lto::Config C;
  Flags ForLLVM;
  for (const ParsedFlag &F : parseFlags(Given))
    if (F.is(OPT_mllvm))
      ForLLVM.push_back(F.Value);
    else if (F.is(OPT_O_Group))
      C.OptLevel = F.is(OPT_O0)                                ? 0
                   : F.is(OPT_Ofast, OPT_O4) || F.Value == "3" ? 3
                   : is_contained({"1", "g", ""}, F.Value)     ? 1
                                                               : 2;
  if (!applyLLVMOptions(ForLLVM))
    return createStringError("");
  C.CGOptLevel = *CodeGenOpt::getLevel(C.OptLevel);
  C.PTO.LoopVectorization = C.PTO.SLPVectorization = C.OptLevel > 1;
  C.Options.FunctionSections = C.Options.DataSections = C.Options.UseInitArray =
      true;
  C.DiagHandler = [](const DiagnosticInfo &Problem) {
    if (Problem.getSeverity() != DS_Error)
      return;
    DiagnosticPrinterRawOStream Printer(errs());
    Problem.print(Printer);
    _exit(1);
  };
  return C;
}

static Expected<std::vector<std::string>> run(const LinkTimeJob &Job) {
  initializeTargets();
  Expected<lto::Config> Config = configure(Job.CompilerFlags);
  if (!Config)
    return Config.takeError();
  lto::LTO Link(std::move(*Config),
                lto::createInProcessThinBackend(
                    hardware_concurrency(usableProcessors())));

  // A strong definition prevails, or else the first.
  std::vector<std::unique_ptr<lto::InputFile>> Files;
  StringMap<const lto::InputFile::Symbol *> Prevailing;
  for (auto [Name, Bytes] : zip(Job.Names, Job.Modules)) {
    if (Error E = lto::InputFile::create({Bytes, Name})
                      .moveInto(Files.emplace_back()))
      return createFileError(Name, std::move(E));
    for (const lto::InputFile::Symbol &S : Files.back()->symbols()) {
      auto IsStrong = [](const auto &One) {
        return !One.isWeak() && !One.isCommon();
      };
      if (S.isUndefined())
        continue;
      const lto::InputFile::Symbol *&Best = Prevailing[S.getName()];
      if (Best && IsStrong(*Best) && IsStrong(S))
        return createStringError("duplicate symbol '" + demangle(S.getName()) +
                                 "', again in " + Name);
      if (!Best || IsStrong(S))
        Best = &S;
    }
  }
  for (std::unique_ptr<lto::InputFile> &File : Files) {
    std::vector<lto::SymbolResolution> Resolutions;
    for (const lto::InputFile::Symbol &S : File->symbols()) {
      lto::SymbolResolution &R = Resolutions.emplace_back();
      bool Overridden = binary_search(Job.Overridden, S.getName()) &&
                        (S.isWeak() || S.isCommon());
      R.Prevailing = Prevailing.lookup(S.getName()) == &S && !Overridden;
      R.FinalDefinitionInLinkageUnit = Prevailing.contains(S.getName());
      R.VisibleToRegularObj = binary_search(Job.Exported, S.getName()) ||
                              S.isUsed() || !S.isExecutable();
    }
    if (Error E = Link.add(std::move(File), Resolutions))
      return E;
  }

  std::vector<SmallString<0>> Outputs(Link.getMaxTasks());
  if (Error E = Link.run([&](unsigned Task, const Twine &) {
        return std::make_unique<CachedFileStream>(
            std::make_unique<raw_svector_ostream>(Outputs[Task]));
      }))
    return E;
  std::vector<std::string> Objects;
  for (StringRef Output : Outputs)
    if (!Output.empty())
      Objects.push_back(Output.str());
  return Objects;
}

Expected<std::vector<std::string>>
optimizeAtLinkTime(const LinkTimeJob &Job, const Cache &Store,
                   function_ref<bool()> Interrupted) {
  std::string Key = describeSurroundings() + pack(Job);
  if (std::optional<Cache::Entry> Found = Store.load(Key))
    if (auto Objects = unpack<std::vector<std::string>>(Found->Payload))
      return *Objects;

  std::function<std::string()> Task = [&]() -> std::string {
    growHeapInHugePages();
    Expected<std::vector<std::string>> Objects = run(Job);
    if (Objects)
      return pack(*Objects);
    errs() << toString(Objects.takeError());
    return "";
  };
  ForkResult Ended = runForked(Task, Interrupted).front();
  auto Objects = unpack<std::vector<std::string>>(Ended.Value.value_or(""));
  if (!Objects)
    return createStringError("link-time optimization failed: " +
                             StringRef(Ended.Output).trim());
  Store.store(Key, *Ended.Value, "");
  return *Objects;
}

} // namespace jitbench
