// Frames, and what goes into the records that they carry.

#include "Wire.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

StringRef wireVersion() { return JITBENCH_WIRE_VERSION; }

bool writeFrame(int FD, uint64_t Kind, StringRef Payload) {
  FrameHeader Header{Kind, Payload.size()};
  std::string Bytes(reinterpret_cast<char *>(&Header), sizeof(Header));
  Bytes += Payload;
  return protocol::transfer(
      Bytes.data(), Bytes.size(), [FD](const char *At, size_t Left) {
        return sys::RetryAfterSignal(-1, ::write, FD, At, Left);
      });
}

bool readFrame(int FD, FrameHeader &Header, std::string &Payload) {
  auto Read = [FD](char *At, size_t Left) {
    return sys::RetryAfterSignal(-1, ::read, FD, At, Left);
  };
  constexpr uint64_t MaxBytes = uint64_t(4) << 30;
  if (!protocol::transfer(reinterpret_cast<char *>(&Header), sizeof(Header),
                          Read) ||
      Header.Size > MaxBytes)
    return false;
  Payload.resize(Header.Size);
  return protocol::transfer(Payload.data(), Payload.size(), Read);
}

/// The name by which the dynamic loader finds the library at \p Path.
static std::string sonameOf(StringRef Path) {
  std::string Bytes = contentsOf(Path), Name = sys::path::filename(Path).str();
  auto File = expectedToOptional(object::ELF64LEFile::create(Bytes));
  auto Entries =
      File ? expectedToOptional(File->dynamicEntries()) : std::nullopt;
  std::map<int64_t, uint64_t> Values;
  for (const auto &Each : Entries.value_or(object::ELF64LE::DynRange()))
    Values[Each.getTag()] = Each.getVal();
  if (Values.contains(ELF::DT_SONAME))
    if (auto Text = expectedToOptional(File->toMappedAddr(
            Values[ELF::DT_STRTAB] + Values[ELF::DT_SONAME])))
      return reinterpret_cast<const char *>(*Text);
  return Name;
}

static std::vector<std::string> keysOf(const StringSet<> &Set) {
  return {Set.keys().begin(), Set.keys().end()};
}

SentProgram sendable(const BuiltProgram &B) {
  const Program &P = B.Linked;
  SentProgram Sent{.LibraryVariables = keysOf(P.LibraryVariables),
                   .SharedVariables = keysOf(P.SharedVariables),
                   .Replacements = P.Replacements,
                   .Exports = P.Exports,
                   .Imports = keysOf(B.Imports),
                   .Advice = P.Advice,
                   .HasUserLibraries = P.HasUserLibraries,
                   .AllowsUndefined = P.AllowsUndefined,
                   .ReadsOutside = B.ReadsOutside,
                   .TakesOver = B.hasAdaptedLoops()};
  for (MemoryBufferRef Each : P.Objects)
    Sent.Objects.push_back(
        {Each.getBufferIdentifier().str(), Each.getBuffer().str()});
  for (const std::string &Path : P.SharedLibraries)
    Sent.Libraries.push_back(
        {sonameOf(Path), isSystemFile(Path) || !sys::path::is_absolute(Path)
                             ? ""
                             : contentsOf(Path)});
  return Sent;
}

Expected<std::unique_ptr<ReceivedProgram>> receive(SentProgram Sent) {
  auto Made = std::make_unique<ReceivedProgram>();
  BuiltProgram &B = Made->Built;
  Program &P = B.Linked;
  P = {.Replacements = Sent.Replacements,
       .Exports = Sent.Exports,
       .Advice = Sent.Advice,
       .HasUserLibraries = Sent.HasUserLibraries,
       .AllowsUndefined = Sent.AllowsUndefined};
  P.LibraryVariables.insert_range(Sent.LibraryVariables);
  P.SharedVariables.insert_range(Sent.SharedVariables);
  B.Imports.insert_range(Sent.Imports);
  B.ReadsOutside = Sent.ReadsOutside;
  B.Jobs = {{.TakesOver = Sent.TakesOver}};
  for (const SentFile &Each : Sent.Objects)
    P.Objects.push_back(*P.Storage.emplace_back(
        MemoryBuffer::getMemBufferCopy(Each.Bytes, Each.Name)));

  for (const SentFile &Each : Sent.Libraries) {
    std::string &Path = P.SharedLibraries.emplace_back(Each.Name);
    if (Each.Bytes.empty())
      continue;
    if (!Made->Folder) {
      auto Folder = TemporaryFolder::make("", "libraries");
      if (!Folder)
        return Folder.takeError();
      P.LibraryFolders = {(*Folder)->Path};
      Made->Folder = *Folder;
    }
    Path = P.LibraryFolders.front() + "/" + sys::path::filename(Path).str();
    if (Error E = writeFile(Path, [&](raw_ostream &Out) { Out << Each.Bytes; }))
      return E;
  }
  if (Error E = MachineCode::read(P.Objects).moveInto(B.Code))
    return E;
  return Made;
}

SentBenchmark sendable(const Benchmark &S, uint64_t Program) {
  SentBenchmark Sent{.Program = Program,
                     .Path = S.source().Path.str(),
                     .Symbol = S.Found.Symbol,
                     .InProgram = S.InProgram,
                     .Object = S.Object,
                     .Threads = S.Threads,
                     .Parameters = S.Found.Parameters,
                     .Result = S.Found.Result,
                     .InputPeriod = S.InputPeriod,
                     .SteadyInputs = S.SteadyInputs,
                     .Between = S.Calls.Between,
                     .Copied = S.Calls.Copied,
                     .Renewed = S.Calls.Renewed,
                     .Cold = S.Cold,
                     .Singly = S.Singly};
  Sent.Harness = S.Entered->locate(S, [&](const CodeRef &Function) {
    Sent.Functions.push_back(Function);
    return Sent.Functions.size();
  });
  if (S.ownLoop())
    Sent.Own = *S.ownLoop();
  return Sent;
}

namespace {
/// It can be started. All else is the near side's business.
struct ReceivedEntry : Entry {
  ReceivedEntry(SentBenchmark Sent, Concluder Conclude)
      : Sent(std::move(Sent)), Conclude(std::move(Conclude)) {}

  const OwnLoop *ownLoop() const override {
    return Sent.Own ? &*Sent.Own : nullptr;
  }
  protocol::Entries
  locate(const Benchmark &,
         function_ref<uint64_t(const CodeRef &)> Find) const override {
    protocol::Entries Own = Sent.Harness;
    for (uint64_t *Address :
         {&Own.Enter, &Own.Make, &Own.Drop, &Own.Call, &Own.Work, &Own.Main,
          Own.Loops, Own.Loops + 1, Own.Loops + 2, Own.Loops + 3})
      *Address = *Address ? Find(Sent.Functions[*Address - 1]) : 0;
    return Own;
  }
  CodeRef timedCode(const Benchmark &) const override { return {}; }
  uint64_t fingerprint(const Benchmark &) const override { return 0; }
  void describe(const Benchmark &, BenchmarkResult &) const override {}
  void conclude(Process &Timed, BenchmarkResult &Result) const override {
    Conclude(Timed, Result);
  }
  void checkCode(const Benchmark &, BenchmarkResult &) const override {}

  SentBenchmark Sent;
  Concluder Conclude;
};
} // namespace

Benchmark receive(SentBenchmark Sent, BuiltProgram &From, Concluder Conclude) {
  From.Jobs.front().Path = Sent.Path;
  return {.From = &From,
          .Object = Sent.Object,
          .Found = {.Symbol = Sent.Symbol,
                    .Parameters = Sent.Parameters,
                    .Result = Sent.Result},
          .Entered = std::make_shared<ReceivedEntry>(Sent, std::move(Conclude)),
          .InputPeriod = Sent.InputPeriod,
          .SteadyInputs = Sent.SteadyInputs,
          .Cold = Sent.Cold,
          .Singly = Sent.Singly,
          .Threads = Sent.Threads,
          .Calls = {.Between = Sent.Between,
                    .Renewed = Sent.Renewed,
                    .Copied = Sent.Copied},
          .InProgram = Sent.InProgram};
}

} // namespace jitbench
