// Follows Catch2's test cases, and defines the function that runs a BENCHMARK,
// which each source has only declared. It comes after the user's own Catch2,
// and is compiled without access control.

#ifndef JITBENCH_ADAPTERS_CATCH2_H
#define JITBENCH_ADAPTERS_CATCH2_H

#include "Server.h"

namespace jitbench::adapter {

/// What differs between the versions.
#if CATCH_VERSION_MAJOR == 2
using CatchBase = Catch::TestEventListenerBase;
using CatchConfig = const Catch::ReporterConfig &;
constexpr auto CatchHidden = Catch::TestCaseInfo::IsHidden;

inline std::vector<const Catch::TestCaseInfo *> prepare(CatchConfig Config) {
  std::vector<const Catch::TestCaseInfo *> All;
  for (const auto &Each : Catch::getAllTestCasesSorted(*Config.fullConfig()))
    All.push_back(&Each);
  return All;
}
#else
using CatchBase = Catch::EventListenerBase;
using CatchConfig = const Catch::IConfig *;
constexpr auto CatchHidden = Catch::TestCaseProperties::IsHidden;

inline std::vector<const Catch::TestCaseInfo *> prepare(CatchConfig Config) {
  // Generators have to give every process the same values.
  const_cast<Catch::Config *>(static_cast<const Catch::Config *>(Config))
      ->m_data.rngSeed = 1;
  std::vector<const Catch::TestCaseInfo *> All;
  for (const auto &Each :
       Catch::getRegistryHub().getTestCaseRegistry().getAllTests())
    All.push_back(&Each.getTestCaseInfo());
  return All;
}
#endif

class CatchListener : public CatchBase {
public:
  /// Catch2 goes on to run the test cases that are not hidden.
  explicit CatchListener(CatchConfig Config) : CatchBase(Config) {
    uint64_t Index = 0;
    for (const Catch::TestCaseInfo *Each : prepare(Config)) {
      auto &Bits = const_cast<Catch::TestCaseInfo *>(Each)->properties;
      bool IsWanted = Index++ == Own.wantedTestCase();
      WasHidden |= IsWanted && Each->isHidden();
      int Others = static_cast<int>(Bits) & ~static_cast<int>(CatchHidden);
      Bits = static_cast<decltype(Each->properties)>(
          IsWanted ? Others : Others | static_cast<int>(CatchHidden));
    }
  }

  void testCaseStarting(const Catch::TestCaseInfo &Info) override {
#if CATCH_VERSION_MAJOR == 2 && defined(CATCH_IMPL)
    // Any listener would have every passing assertion reported, which is slow.
    static_cast<Catch::RunContext &>(Catch::getResultCapture())
        .m_includeSuccessfulResults = false;
#endif
    MayFail = Info.okToFail();
    Own.beginTestCase(Info.name, Info.lineInfo.file, Info.lineInfo.line,
                      WasHidden);
  }
  void testCaseEnded(const Catch::TestCaseStats &) override {
    Own.endTestCase();
  }
  /// The outermost section is the test case itself.
  void sectionStarting(const Catch::SectionInfo &Info) override {
    if (Depth++)
      Own.enterSection(Info.name, Info.lineInfo.line);
  }
  void sectionEnded(const Catch::SectionStats &) override {
    if (--Depth)
      Own.leaveSection();
    else
      Own.endPass();
  }

  using Verdict = decltype(std::declval<CatchBase>().assertionEnded(
      std::declval<Catch::AssertionStats>()));
  Verdict assertionEnded(const Catch::AssertionStats &Stats) override {
    const Catch::AssertionResult &Result = Stats.assertionResult;
    if (!Result.isOk() && !MayFail)
      Own.fail(Result.getSourceInfo().file, Result.getSourceInfo().line,
               Result.hasMessage() ? std::string(Result.getMessage())
                                   : Result.getExpressionInMacro() + " with " +
                                         Result.getExpandedExpression(),
               Result.m_info.resultDisposition &
                       Catch::ResultDisposition::Normal ||
                   Result.hasMessage());
    return Verdict(true);
  }

private:
  Server &Own = Server::get();
  unsigned Depth = 0;
  bool WasHidden = false, MayFail = false;
};

CATCH_REGISTER_LISTENER(CatchListener)

} // namespace jitbench::adapter

#ifdef INTERNAL_CATCH_BENCHMARK
template <>
void Catch::Benchmark::Benchmark::run<Catch::Benchmark::default_clock>() {
  using namespace jitbench::adapter;
  struct Meter : Detail::ChronometerConcept {
    explicit Meter(const Step &Facts) : Own(Facts) {}
    void start() override { Own.start(__builtin_return_address(0)); }
    void finish() override { Own.stop(); }
    TimedLoop Own;
  };
  Step Facts{.Site = reinterpret_cast<uint64_t>(__builtin_return_address(0)),
             .Library = "Catch2"};
  copyText(Facts.Name, name);
  for (Meter Timer(Facts); int Calls = Timer.Own.next();)
    fun(Chronometer(Timer, Calls));
}
#endif

#endif
