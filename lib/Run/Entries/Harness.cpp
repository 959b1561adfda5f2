// Functions that are entered through jitbench's own harness.

#include "jitbench/Frontend/OneLiner.h"
#include "jitbench/Link/Symbols.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Run/Benchmark.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

/// For a main that does its own timing.
static std::optional<Warning> checkWholeProgram(const Benchmark &S) {
  static const Regex Clock("_clock3now|^(clock|clock_gettime|gettimeofday|"
                           "timespec_get|getrusage|omp_get_wtime)$");
  if (!S.isMain() || !S.jobOf(S.Object).Functions.empty())
    return std::nullopt;
  if (!S.source().Text.contains("rdtsc") &&
      none_of(S.imports(), [](StringRef Name) { return Clock.match(Name); }))
    return std::nullopt;

  constexpr size_t MaxNamed = 4;
  Message Functions;
  size_t Named = 0;
  for (const PassedOver &F : S.From->Units[S.Source].Others)
    if (F.UsedByMain && F.CanBeNamed && Named++ < MaxNamed)
      extend(Functions, msg::OrFunction, F.Name);
  return warning(
      {msg::ReadsClock,
       Message(Functions ? msg::NameWork : msg::MoveWork, Functions)});
}

namespace {
struct HarnessEntry : Entry {
  CodeRef timedCode(const Benchmark &S) const override {
    return S.loop(Loop::Single);
  }

  uint64_t fingerprint(const Benchmark &S) const override {
    std::vector<CodeRef> Roots;
    for (const char *Part : harness::Loops)
      Roots.push_back(S.harnessPart(Part));
    for (const char *Part : {harness::Enter, harness::Make, harness::Drop})
      Roots.push_back(S.harnessPart(Part));
    return S.fingerprintFrom(Roots);
  }

  protocol::Entries
  locate(const Benchmark &S,
         function_ref<uint64_t(const CodeRef &)> Find) const override {
    protocol::Entries Found{.Enter = Find(S.harnessPart(harness::Enter)),
                            .Make = Find(S.harnessPart(harness::Make)),
                            .Drop = Find(S.harnessPart(harness::Drop)),
                            .Call = Find(S.harnessPart(harness::Call)),
                            .Work = Find(S.harnessPart(harness::Work)),
                            .TakesArguments = S.isMain(),
                            .ParameterCount = S.Found.ParameterCount,
                            .ResultBytes = S.Found.ResultBytes};
    for (auto [Kind, Address] : enumerate(Found.Loops))
      Address = Find(S.loop(static_cast<Loop>(Kind)));
    return Found;
  }

  void describe(const Benchmark &S, BenchmarkResult &Result) const override {
    if ((Result.CodeBytes = S.functionBytes()))
      return;
    uint64_t Whole = S.From->Code->sizeFrom(S.loop(Loop::Single));
    Result.CodeBytes =
        Whole - std::min(Whole, S.From->Code->sizeFrom(S.loop(Loop::Empty)));
  }

  void checkCode(const Benchmark &S, BenchmarkResult &Result) const override {
    // Made-up inputs have a note of their own.
    if (S.Found.hasMadeUpInputs())
      erase_if(Result.Warnings, [](const Warning &W) {
        return W.Kind == WarningKind::Denormal;
      });
    // Handing out an object's address is work enough. With nothing to time,
    // other warnings say nothing more.
    if (!S.Found.ReturnsReference &&
        !S.From->Code->copiesDoWork(S.loop(Loop::Few), S.loop(Loop::Many),
                                    S.SteadyInputs ? 0 : S.Found.InputLoads))
      Result.Warnings = {warning(msg::NothingLeft)};
    if (std::optional<Warning> Own = checkWholeProgram(S))
      Result.Warnings.insert(Result.Warnings.begin(), *Own);
    if (!S.Found.LazyResult.empty())
      Result.Warnings.push_back(warning({msg::LazyResult, S.Found.LazyResult}));
  }
};
} // namespace

/// A source that a program takes functions from is its library, and those that
/// the program happens not to call are no benchmarks.
static void dropLibraries(std::vector<Benchmark> &Found,
                          const BuiltProgram &B) {
  auto Main = find_if(
      Found, [](const Benchmark &S) { return S.Found.Symbol == "main"; });
  if (Main == Found.end() || Found.size() == 1)
    return;
  std::vector<std::vector<GlobalSymbol>> Symbols;
  StringMap<unsigned> Definers;
  for (const Unit &U : B.Units)
    for (const GlobalSymbol &S :
         Symbols.emplace_back(expectedToOptional(symbolsOf({U.Object, ""}))
                                  .value_or(std::vector<GlobalSymbol>())))
      if (S.IsDefined && S.IsStrong)
        Definers[S.Name] = Symbols.size() - 1;
  SetVector<unsigned> Used;
  Used.insert(Main->Source);
  for (size_t I = 0; I < Used.size(); ++I)
    for (const GlobalSymbol &S : Symbols[Used[I]])
      if (!S.IsDefined && Definers.contains(S.Name))
        Used.insert(Definers[S.Name]);
  erase_if(Found, [&](const Benchmark &S) {
    return S.Source != Used.front() && Used.contains(S.Source);
  });
}

std::vector<Benchmark> listHarnessed(const BuiltProgram &B,
                                     const Selection &Asked) {
  std::vector<Benchmark> Found;
  StringMap<unsigned> Uses;
  StringSet<> Symbols;
  for (auto [Index, U] : enumerate(B.Units))
    for (const FoundBenchmark &F : U.Benchmarks) {
      // Another source calls it, or has it from the same header.
      bool Repeated = !Symbols.insert(F.Symbol + F.Where.File).second;
      if (Repeated || (Asked.Functions.empty() && B.Imports.contains(F.Symbol)))
        continue;
      Found.push_back({{F.Name},
                       &B.partFor(F),
                       static_cast<unsigned>(Index),
                       B.objectOf(Index, F.Harness + harness::Enter),
                       F,
                       std::make_shared<HarnessEntry>()});
      ++Uses[F.Name];
    }
  if (Asked.Functions.empty())
    dropLibraries(Found, B);
  if (Found.size() > 1 && Asked.Functions.empty())
    erase_if(Found,
             [](const Benchmark &S) { return S.Found.Symbol == "main"; });

  StringSet<> Names;
  for (Benchmark &S : Found) {
    for (auto [Index, Text] : enumerate(Asked.Expressions))
      if (S.Found.Name == expressionFunction(Index))
        S.Id.Function = StringRef(Text).trim();
    if (Uses[S.Found.Name] > 1 || !Names.insert(S.Id.Function).second)
      S.Id.Place = S.Found.Where;
  }
  return Found;
}

} // namespace jitbench
