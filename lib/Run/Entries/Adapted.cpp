// The benchmarks of Catch2 and nanobench, which are found by running the test
// cases that hold them.

#include "Hosted.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace jitbench {

using hosted::Step;

namespace {
struct AdaptedEntry : HostedEntry {
  AdaptedEntry(hosted::Order Order, const Step &Facts = {})
      : HostedEntry(Order, {.Library = textIn(Facts.Library),
                            .Iterations = Facts.Iterations,
                            .Start = startOf(Order.Index, Order.TestCase),
                            .Units = Facts.Units}),
        Facts(Facts) {
    if (Facts.RelativeTo < Order.Index)
      Own.RelativeTo = startOf(Facts.RelativeTo, Order.TestCase);
  }
  static std::optional<uint64_t> startOf(uint64_t Index, uint64_t TestCase) {
    return Index == hosted::ListAll ? std::nullopt
                                    : std::optional(TestCase << 32 | Index);
  }

  void describe(const Benchmark &S, BenchmarkResult &Result) const override {
    if (Facts.Size > 0)
      Result.Complexity = {"auto", Facts.Size};
  }
  void conclude(Process &Timed, BenchmarkResult &Result) const override;
  void checkCode(const Benchmark &S, BenchmarkResult &Result) const override;
  void complete(const Benchmark &S, Host &Where,
                BenchmarkResult &Result) const override;

  Step Facts;
  /// Its main's exit status is its verdict, as no test case has one.
  bool IsPlain = false;
};

/// With what tells it from its namesakes.
struct ListedLoop {
  Benchmark Of;
  std::string Within;
  double Size = 0;
};

/// What one test case has done.
struct TestCaseLister {
  bool run();
  void addLoop(const Step &Facts);
  void endPass(const Step &Ended);
  void addFailure(const std::string &Reason);

  const BuiltProgram &B;
  Host &Where;
  uint64_t Number;
  std::vector<ListedLoop> &Found;

  std::unique_ptr<Process> Running;
  std::optional<Step> TestCase;
  /// Whether it is there for benchmarks, whether or not it gets to them.
  bool Concerned = false;
  uint64_t Loops = 0;
  std::vector<ListedLoop> Pass;
  std::vector<uint64_t> Sites;
  std::map<uint64_t, unsigned> Routes;
  std::set<std::tuple<uint64_t, std::string, size_t, unsigned>> Seen;
};
} // namespace

/// Lets the test case run on, since its later assertions count too.
void AdaptedEntry::conclude(Process &Timed, BenchmarkResult &Result) const {
  if (Result.Stop == StopReason::Interrupted || Result.Error)
    return;
  std::optional<int> Status = Timed.finish();
  const hosted::Exchange &Told = Timed.exchange();
  if (!Status || Told.Ended.State != hosted::Outcome::Finished)
    Result.Error = Timed.error();
  else if (IsPlain && *Status)
    Result.Error = word({msg::FailedAfterLoop, *Status});
  else if (textIn(Told.Listed.Name) != textIn(Facts.Name))
    Result.Error = word({msg::OtherLoop, textIn(Told.Listed.Name)});
  if (Result.Error)
    Result.Warnings.clear();
}

void AdaptedEntry::checkCode(const Benchmark &S,
                             BenchmarkResult &Result) const {
  // No processor makes so many passes of a loop in a cycle.
  constexpr double NoPass = 0.01;
  if (Result.Cycles < NoPass && !Facts.Iterations)
    Result.Warnings = {
        warning({msg::LoopIsGone, Own.Library == "Catch2" ? msg::ReturnResult
                                                          : msg::KeepResult})};
  // Neither library keeps a call with unchanging inputs within its loop.
  constexpr double Around = 2000, MostPerCycle = 20;
  if (S.Calls.InBatchOfOne > Around + MostPerCycle * Result.Cycles)
    Result.Warnings = {
        warning({msg::WorkIsHoisted, formatCount(S.Calls.InBatchOfOne)})};
}

void AdaptedEntry::complete(const Benchmark &, Host &,
                            BenchmarkResult &Result) const {
  std::string Unit = textIn(Facts.Unit);
  if (Unit.empty() || (Unit == "op" && Facts.Units == 1) ||
      !(Facts.Units > 0) || Result.Error || !Result.TimeNs ||
      Result.warned(WarningKind::NoWork))
    return;
  Result.Counters["ns/" + Unit] = Result.TimeNs / Facts.Units;
  Result.Counters[is_contained({"B", "byte", "bytes"}, Unit)
                      ? "bytes_per_second"
                      : "items_per_second"] = Facts.Units / Result.TimeNs * 1e9;
}

/// Whether the text of a test case speaks of benchmarks.
static bool mentionsBenchmarks(const BuiltProgram &B, const Step &TestCase) {
  constexpr uint64_t MaxBytes = 16 << 20;
  static const Regex Next("^[A-Z_]*(TEST_CASE|SCENARIO)");
  auto Job =
      std::ranges::find(B.Jobs, textIn(TestCase.File), &CompileJob::Path);
  std::string Text =
      Job != B.Jobs.end()
          ? Job->Text
          : expectedToOptional(readFile(textIn(TestCase.File), MaxBytes))
                .value_or("");
  for (unsigned Number = 0; StringRef Line : split(Text, '\n')) {
    if (++Number > TestCase.Line && Next.match(Line.ltrim()))
      break;
    if (Number >= TestCase.Line && Line.contains_insensitive("bench"))
      return true;
  }
  return false;
}

void TestCaseLister::addLoop(const Step &Facts) {
  hosted::Order Order{.Index = Loops++, .TestCase = Number};
  // The last process, which has no test case, has the loops outside them.
  if (TestCase && !Facts.InTestCase)
    return;
  Concerned = true;
  auto Entered = std::make_shared<AdaptedEntry>(Order, Facts);
  Entered->IsPlain = !TestCase && !Number;
  Benchmark S{.Id = {textIn(Facts.Name)}, .From = &B, .Entered = Entered};
  S.Found.Where = TestCase ? Location{textIn(TestCase->File), TestCase->Line}
                           : Location{B.Jobs.front().Path};
  placeLoop(S, *Running, Facts.Entry);
  for (auto Frames = Running->framesAt(Facts.Site - 1);
       const SourceFrame &F : reverse(Frames.front()))
    if (F.Line &&
        sys::path::filename(F.File) == sys::path::filename(S.source().Path))
      S.Found.Where = {S.source().Path.str(), F.Line};
  Pass.push_back(
      {S, (TestCase ? textIn(TestCase->Name) + "/" : "") + textIn(Facts.Within),
       Facts.Size});
  Sites.push_back(Facts.Site);
}

/// Code outside a section runs again for the next section, and is no other
/// benchmark for that. A route that comes again has other generated values.
void TestCaseLister::endPass(const Step &Ended) {
  unsigned Round = Routes[Ended.Route]++;
  for (auto [Index, Each] : enumerate(Pass))
    if (Seen.emplace(Sites[Index], Each.Within + Each.Of.Id.Function,
                     count(ArrayRef(Sites).take_front(Index), Sites[Index]),
                     Round)
            .second)
      Found.push_back(Each);
  // It may have kept a benchmark from being reached.
  if (Ended.Stopped)
    addFailure("gave up: " + textIn(Ended.Name));
  Pass.clear();
  Sites.clear();
}

void TestCaseLister::addFailure(const std::string &Reason) {
  if (!Concerned)
    return;
  Benchmark S{.Id = {TestCase ? textIn(TestCase->Name) : "main"},
              .From = &B,
              .Entered = std::make_shared<AdaptedEntry>(hosted::Order())};
  S.Found.Where = TestCase ? Location{textIn(TestCase->File), TestCase->Line}
                           : Location{B.Jobs.front().Path};
  S.Found.Unsuitable = Reason;
  if (Seen.emplace(0, Reason, 0, 0).second)
    Found.push_back({S});
}

/// False if there is no such test case.
bool TestCaseLister::run() {
  Running = Where.start({.From = &B,
                         .Entered = std::make_shared<AdaptedEntry>(
                             hosted::Order{.TestCase = Number})},
                        {.Quiet = true});
  while (Running->run({{Batch{Loop::Single, 1}}})) {
    Step Taken = Running->exchange().Listed;
    if (Taken.Is == Step::TestCase) {
      Concerned = mentionsBenchmarks(B, TestCase.emplace(Taken));
      if (Taken.Hidden && !Concerned)
        return true;
      Pass.clear();
      Sites.clear();
    } else if (Taken.Is == Step::Loop) {
      addLoop(Taken);
    } else if (Taken.Is == Step::PassEnd) {
      endPass(Taken);
    } else {
      endPass({});
      // Without test cases, a status is all that tells of a failure.
      if (int Status = TestCase || Number ? 0 : Running->finish().value_or(0)) {
        Concerned = !Loops;
        addFailure(word({msg::FailedBeforeLoop, Status}));
      }
      return TestCase.has_value();
    }
  }
  endPass({});
  Concerned |= !TestCase;
  addFailure(Running->error());
  return TestCase.has_value();
}

/// A name that repeats gains its size and where it is, or else a number.
static void tellApart(MutableArrayRef<ListedLoop> All) {
  StringMap<std::set<std::string>> Places;
  std::map<std::string, std::set<double>> Sizes;
  for (const ListedLoop &Each : All) {
    Places[Each.Of.Id.Function].insert(Each.Within);
    Sizes[Each.Within + Each.Of.Id.Function].insert(Each.Size);
  }
  for (ListedLoop &Each : All) {
    BenchmarkId &Id = Each.Of.Id;
    if (Sizes[Each.Within + Id.Function].size() > 1)
      Id.Arguments = formatv("/{0}", static_cast<uint64_t>(Each.Size));
    if (Places[Id.Function].size() > 1)
      Id.Function.insert(0, Each.Within);
  }
  StringMap<std::vector<BenchmarkId *>> Namesakes;
  for (ListedLoop &Each : All)
    Namesakes[Each.Of.Id.name()].push_back(&Each.Of.Id);
  for (const auto &Each : Namesakes)
    for (auto [Index, Id] : enumerate(Each.second))
      if (Each.second.size() > 1)
        Id->Arguments += "/" + std::to_string(Index + 1);
}

Expected<std::vector<Benchmark>>
listAdapted(const BuiltProgram &B, const Selection &Asked, Host &Where) {
  if (Error E = prepareListing(B, Asked, Where))
    return E;
  std::vector<ListedLoop> Found;
  for (uint64_t Number = 0; !Where.Watcher.Interrupted() &&
                            TestCaseLister{B, Where, Number, Found}.run();)
    ++Number;
  tellApart(Found);
  std::vector<Benchmark> All;
  for (ListedLoop &Each : Found)
    All.push_back(std::move(Each.Of));
  return All;
}

} // namespace jitbench
