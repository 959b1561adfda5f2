// Functions that are entered by their own program.

#include "jitbench/Run/Benchmark.h"
#include "jitbench/Stats/Summary.h"
#include "jitbench/Support/Errors.h"

using namespace llvm;

namespace jitbench {

static std::optional<CodeRef> findFunction(const BuiltProgram &B,
                                           const std::string &Symbol) {
  for (unsigned Object = 0; Object < B.Linked.Objects.size(); ++Object)
    if (B.Code->defines({Object, Symbol}))
      return CodeRef{Object, Symbol};
  return std::nullopt;
}

namespace {
struct ProgramEntry : Entry {
  ProgramEntry(CodeRef Main, std::shared_ptr<const Entry> Clock)
      : Main(std::move(Main)), Clock(std::move(Clock)) {}

  static std::optional<CodeRef> ownCode(const Benchmark &S) {
    for (const std::string &Symbol : S.Calls.Within.Symbols)
      if (std::optional<CodeRef> Found = findFunction(*S.From, Symbol))
        return Found;
    return std::nullopt;
  }
  CodeRef timedCode(const Benchmark &S) const override {
    return ownCode(S).value_or(Main);
  }
  /// Any part of the program can change what the function is given.
  uint64_t fingerprint(const Benchmark &S) const override {
    return S.fingerprintFrom({Main}) + hash_value(S.InProgram);
  }
  protocol::Entries
  locate(const Benchmark &S,
         function_ref<uint64_t(const CodeRef &)> Find) const override {
    return Clock->locate(S, Find);
  }
  void describe(const Benchmark &S, BenchmarkResult &Result) const override {
    if (std::optional<CodeRef> Own = ownCode(S))
      Result.CodeBytes = S.From->Code->sizeFrom(*Own);
  }
  void checkCode(const Benchmark &, BenchmarkResult &) const override {}
  void complete(const Benchmark &S, Host &,
                BenchmarkResult &Result) const override {
    const ProgramPlan &Plan = S.Calls.Within;
    if (Result.Error || !Plan.Shares)
      return;
    if (Plan.How == ProgramPlan::Sampled && Plan.Waits)
      Result.Label = "processor time";
    Result.ProgramCalls = Plan.Calls;
    Result.Share = Plan.Shares->empty() ? 1 : median(*Plan.Shares);
  }

  CodeRef Main;
  /// That of an empty benchmark, whose process gives the clock rate.
  std::shared_ptr<const Entry> Clock;
};
} // namespace

Expected<std::vector<Benchmark>> listInProgram(const BuiltProgram &B,
                                               const Selection &Asked) {
  std::optional<CodeRef> Main = findFunction(B, "main");
  if (!Main)
    return failAs<NoBenchmark>(
        "--in-program: there is no main; name all of the program's sources, or "
        "use -p with --cmake-target");
  std::vector<Benchmark> Found;
  for (const Benchmark &Empty : listHarnessed(B, {}))
    for (const std::string &Name : Asked.InProgram) {
      Benchmark &S = Found.emplace_back(Empty);
      S.Id = {S.InProgram = S.Found.Name = Name};
      S.Source = B.LinkTime || Main->Object >= B.Jobs.size() ? 0 : Main->Object;
      S.Found.Where = {B.Jobs[S.Source].Path};
      S.Entered = std::make_shared<ProgramEntry>(*Main, Empty.Entered);
    }
  return Found;
}

} // namespace jitbench
