// LNT's report format 2.

#include "Tables/Tables.h"
#include "Text.h"
#include "Writers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace jitbench {

void writeLnt(const RunResults &Results, const View &Options,
              raw_ostream &Out) {
  const Context &Run = Results.Contexts.front();
  int64_t End = Run.Timestamp;
  const std::string &Revision =
      Options.Revision.empty() ? Run.Revision : Options.Revision;
  json::Array Tests;
  for (const BenchmarkResult &B : Results.Benchmarks) {
    json::Object Test{
        {"name", validText(Results.uniqueName(B.Name, B.Variant, B.RunId))},
        {"execution_status", B.Error ? 1 : 0}};
    // LNT takes each value for an independent run, which samples are not.
    json::Array Times;
    for (double Ns :
         B.RepetitionsNs.empty() ? std::vector{B.TimeNs} : B.RepetitionsNs)
      Times.push_back(Ns / Options.UnitNs);
    if (!B.Error)
      Test["execution_time"] = std::move(Times);
    if (B.CodeBytes)
      Test["code_size"] = B.CodeBytes;
    if (B.CompileIntervalNs)
      Test["compile_time"] = B.CompileNs / 1e9;
    Tests.push_back(std::move(Test));
    for (const auto &[Title, Ns] : furtherTimes(B))
      Tests.push_back(json::Object{
          {"name", validText(Results.uniqueName(
                       B.Name + "/" + Title.substr(0, Title.rfind('_')),
                       B.Variant, B.RunId))},
          {"execution_time", Ns / Options.UnitNs}});
    for (const Measurement &M : B.Activity)
      End = std::max(End, M.Timestamp);
  }
  auto ToSecond = [](int64_t Timestamp) {
    return StringRef(formatTimestamp(Timestamp)).split('.').first.str();
  };
  // LNT refuses a run whose machine has changed in any field, as it does with
  // each new kernel.
  json::OStream(Out, 1).value(json::Object{
      {"format_version", "2"},
      {"machine", json::Object{{"name", validText(Options.Machine.empty()
                                                      ? Run.Host
                                                      : Options.Machine)}}},
      {"run", json::Object{{"start_time", ToSecond(Run.Timestamp)},
                           {"end_time", ToSecond(End)},
                           {"llvm_project_revision",
                            Revision.empty()
                                ? std::to_string(Run.Timestamp / 1'000'000)
                                : validText(Revision)},
                           {"hardware", validText(Run.CPU)},
                           {"os", validText(Run.Platform)},
                           {"cc_version", validText(Run.Compiler)},
                           {"flags", validText(join(Run.Flags, " "))}}},
      {"tests", std::move(Tests)}});
  Out << '\n';
}

} // namespace jitbench
