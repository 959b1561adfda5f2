#include "jitbench/Frontend/Compile.h"
#include "Cache/Manifest.h"
#include "CommandLine.h"
#include "Compilers.h"
#include "jitbench/Frontend/Records.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Harness/Harness.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/ForkPool.h"
#include "jitbench/Support/Limits.h"
#include "jitbench/Support/Subprocess.h"
#include "jitbench/Target/Processor.h"
#include "clang/Basic/Version.inc"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace jitbench {

std::string builtinCompilerVersion() { return "clang " CLANG_VERSION_STRING; }

std::string builtinCompilerProgram() {
  // An archive has no such program, and any compiler can run the assembler.
  return sys::fs::can_execute(clangPath()) ? clangPath() : "c++";
}

bool isBuiltinCompiler(const std::string &Compiler) {
  ErrorOr<std::string> Path = sys::findProgramByName(Compiler);
  return Path && sys::fs::equivalent(*Path, clangPath());
}

static std::string describeCompiler() {
  const auto &[Triple, Name, Features] = targetProcessor();
  std::vector<std::string> Parts{Triple, Name, ownProcessor().Name};
  append_range(Parts, Features);

  // Clang is linked into this very file.
  sys::fs::file_status Self;
  if (!sys::fs::status("/proc/self/exe", Self))
    append_range(
        Parts,
        Flags{std::to_string(Self.getSize()),

              std::to_string(
                  Self.getLastModificationTime().time_since_epoch().count())});
  for (const char *Name :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SOURCE_DATE_EPOCH"})
    Parts.push_back(sys::Process::GetEnv(Name).value_or(""));
  return pack(Parts);
}

std::string describeSurroundings() {
  return describeCompiler() + pack(realPath("."));
}

static std::string keyFor(const CompileJob &Job) {
  static const std::string Anywhere = describeCompiler(),
                           Here = describeSurroundings();
  // A library that is no file of the user's names only absolute paths.
  return (Job.IsLibrary && Job.Path.starts_with("<") ? Anywhere : Here) +
         pack(Job);
}

static std::optional<Cache::Entry> loadFresh(const Cache &Store,
                                             const CompileJob &Job) {
  std::optional<Cache::Entry> Found =
      Store.enabled() ? Store.load(keyFor(Job)) : std::nullopt;
  std::optional<Manifest> Facts =
      Found ? unpack<Manifest>(Found->Manifest) : std::nullopt;
  if (!Facts || !stillHolds(*Facts))
    Found.reset();
  return Found;
}

static void storeIfSafe(const Cache &Store, const CompileJob &Job,
                        StringRef Payload, const RecordingFileSystem &Files) {
  if (Store.enabled() && Files.cacheable() && !defeatsCaching(Job.Text))
    Store.store(keyFor(Job), Payload, pack(Files.manifest()));
}

/// This does without huge pages. A hypervisor may have taken the free ones
/// back, and fetching as many as it needs would make it end after the
/// compilation.
static void ensureHeader(const CompileJob &Header, const Cache &Store) {
  if (loadFresh(Store, Header))
    return;
  Recorder Files = new RecordingFileSystem();
  if (SmallVector<char, 0> Bytes = precompile(Header, Files); !Bytes.empty())
    storeIfSafe(Store, Header, {Bytes.data(), Bytes.size()}, *Files);
}

/// Gives nothing unless the outcome is just what a plain compilation's would
/// be.
static std::optional<Unit>
compileWithHeader(const CompileJob &Job, const Cache &Store,
                  const Recorder &Files, std::string &Harness, unsigned Cores) {
  std::optional<Preamble> Parts = splitPreamble(Job);
  std::optional<Cache::Entry> Header =
      Parts ? loadFresh(Store, Parts->Header) : std::nullopt;
  if (!Header)
    return std::nullopt;
  for (const Fact &F : unpack<Manifest>(Header->Manifest).value_or(Manifest()))
    Files->record(F);
  Unit Result = runClang(Parts->Rest, Files, Header->Payload, Harness, Cores);
  Result.Diagnostics = takeOwnOutput();
  StringRef Text = Result.Diagnostics;
  if (Result.Failed || Text.contains(PreambleFileName) ||
      Text.contains("included from"))
    return std::nullopt;
  return Result;
}

static Unit compileBuiltin(const CompileJob &Job, const Cache &Store,
                           const Recorder &Files, std::string &Harness,
                           unsigned Cores) {
  if (std::optional<Unit> Quick =
          compileWithHeader(Job, Store, Files, Harness, Cores))
    return *Quick;
  Harness.clear();
  Unit Result = runClang(Job, Files, "", Harness, Cores);
  Result.Diagnostics = takeOwnOutput();
  // An unfinished declaration runs on into the text that was appended.
  bool Spilled = StringRef(Result.Diagnostics).contains(HarnessFileName);
  if (Result.Failed && Spilled) {
    diagnose(Job);
    if (std::string Plain = takeOwnOutput(); StringRef(Plain).contains("error"))
      Result.Diagnostics = Plain;
  }
  return Result;
}

static Unit compile(const CompileJob &Job, const Cache &Store, unsigned Cores) {
  growHeapInHugePages();
  Recorder Files = new RecordingFileSystem();
  std::string Harness;
  Unit Result;
  if (Job.IsLibrary && !Job.Compiler.empty() && Job.Kind <= Language::C)
    findHeaders(Job, Files);
  else if (Job.Kind != Language::Assembly)
    Result = compileBuiltin(Job, Store, Files, Harness, Cores);

  Result.CompileNs =
      processorNs(/*OfChildren=*/false) + processorNs(/*OfChildren=*/true);
  if (!Result.Failed && !Job.Compiler.empty() && !Job.SurveyOnly)
    compileExternal(Job, Harness, *Files, Result);
  Result.Headers = Files->userFiles(Fact::Contents);
  Result.Sought = Files->userFiles(Fact::Type);
  erase(Result.Headers, Job.Path);
  if (!Result.Failed)
    storeIfSafe(Store, Job, pack(Result), *Files);
  return Result;
}

std::vector<Unit> compileAll(ArrayRef<CompileJob> Asked, const Cache &Shared,
                             function_ref<bool()> Interrupted,
                             function_ref<void()> Meanwhile) {
  const Cache Off;
  std::vector<CompileJob> Jobs = Asked;
  std::vector<Unit> Units(Jobs.size());
  std::vector<std::function<std::string()>> Tasks;
  std::vector<std::pair<size_t, Unit *>> Awaited;
  StringSet<> Headers;
  for (auto [Job, Result] : zip(Jobs, Units)) {
    const Cache *Store = flagsDefeatCaching(Job.Flags) ? &Off : &Shared;
    if (Job.Compiler.empty() && needsClangProgram(Job))
      Job.Compiler = builtinCompilerProgram();
    // Each child would otherwise ask for itself.
    if (!Job.Compiler.empty())
      versionOf(Job.Compiler);
    if (!Job.Compiler.empty() && !Job.SurveyOnly && Store->enabled())
      Job.Identity = identityOf(Job);
    std::optional<Cache::Entry> Found = loadFresh(*Store, Job);
    if (auto Cached = Found ? unpack<Unit>(Found->Payload) : std::nullopt) {
      Result = std::move(*Cached);
      continue;
    }
    Awaited.emplace_back(Tasks.size(), &Result);
    Tasks.emplace_back([Store, Given = &Job, &Awaited] {
      unsigned Cores = usableProcessors();
      return pack(compile(*Given, *Store, Cores / Awaited.size()));
    });

    // Another core readies the includes for the next edit, or the next job.
    std::optional<Preamble> Parts =
        Store->enabled() && (!Job.IsLibrary || Job.Compiler.empty())
            ? splitPreamble(Job)
            : std::nullopt;
    if (Parts && Headers.insert(pack(Parts->Header)).second)
      Tasks.emplace_back([Store, Header = Parts->Header] {
        ensureHeader(Header, *Store);
        return std::string();
      });
  }

  std::vector<ForkResult> Results = runForked(Tasks, Interrupted, Meanwhile);
  for (auto [Task, Result] : Awaited) {
    const ForkResult &Ended = Results[Task];
    // An option such as -mllvm --version makes the compiler exit early.
    const char *Cause =
        Ended.Value ? "error: the compiler exited without making an object\n"
                    : "";
    *Result = unpack<Unit>(Ended.Value.value_or(""))
                  .value_or(Unit{.Failed = true,
                                 .Diagnostics = Ended.Output + Cause});
  }
  return Units;
}

} // namespace jitbench
