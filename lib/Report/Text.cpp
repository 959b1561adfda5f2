#include "Text.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <cmath>
#include <ctime>

using namespace llvm;

namespace jitbench {

std::string validText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string printable(StringRef Text) {
  std::string Result = validText(Text);
  for (char &C : Result)
    if (isASCII(C) && !isPrint(C) && C != '\n' && C != '\t')
      C = '?';
  return Result;
}

constexpr char TimeLayout[] = "%Y-%m-%dT%H:%M:%S";
constexpr int64_t Million = 1'000'000;

std::string formatTimestamp(int64_t Timestamp) {
  time_t Seconds = Timestamp / Million;
  std::tm Parts = {};
  char Text[40] = "";
  std::strftime(Text, sizeof(Text), TimeLayout, gmtime_r(&Seconds, &Parts));
  return Text +
         ("." + std::to_string(Million + Timestamp % Million).substr(1)) + "Z";
}

std::optional<int64_t> parseTimestamp(const std::string &Text) {
  std::tm Parts = {};
  StringRef Rest = strptime(Text.c_str(), TimeLayout, &Parts);
  std::string Fraction;
  if (Rest.consume_front(".")) {
    Fraction = Rest.take_while(isDigit);
    Rest = Rest.substr(Fraction.size());
  }
  Fraction.resize(6, '0');
  std::tm Zone = {};
  const char *End =
      strptime(Text.c_str() + Text.size() - Rest.size(), "%z", &Zone);
  int64_t Seconds = timegm(&Parts) - Zone.tm_gmtoff;
  if (!End || *End || Seconds < 0)
    return std::nullopt;
  return Seconds * Million + std::stoi(Fraction);
}

std::string describe(const Location &Where) {
  std::string Text = Where.File.empty() ? "jitbench" : Where.File;
  if (Where.Line)
    Text += ":" + std::to_string(Where.Line);
  if (Where.Line && Where.Column)
    Text += ":" + std::to_string(Where.Column);
  return Text;
}

std::string headline(const RunResults &Results, const Context &Run) {
  std::vector<double> EmptyNs;
  bool Latency = false;
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (B.RunId == Run.RunId && !B.Error) {
      EmptyNs.push_back(B.Overhead.EmptyNs);
      Latency |= B.Mode == CallMode::Latency;
    }
  std::vector<std::string> Used = Run.Flags;
  // The default standard is C++'s, and is not given to C. The context keeps it,
  // so that its flags still equal those of saved results.
  if (all_of(Run.Inputs, [](StringRef Path) { return Path.ends_with(".c"); }))
    erase(Used, "-std=gnu++20");
  std::string Text =
      join(Run.Inputs, " ") + " · " + Run.Compiler + " " + join(Used, " ");
  for (const auto &[Label, Own] : Run.Variants)
    if (!Own.empty())
      Text +=
          " · " + (Own == Label ? "[" + Label + "]" : "[" + Label + "] " + Own);
  Text += " · " + Run.CPU +
          (Run.CoreKind.empty() ? "" : ", " + Run.CoreKind + " core");
  if (EmptyNs.empty())
    return Text;
  return Text +
         (Run.Regime.Cold ? " · cold"
          : Latency       ? " · latency"
                          : " · throughput") +
         " · timer " + formatDuration(Run.TimerCostNs) + ", empty call " +
         formatDuration(median(EmptyNs));
}

std::string formatRatio(double Value) {
  int Decimals = Value < 0.01 && Value > 0
                     ? std::clamp<int>(2 - std::floor(std::log10(Value)), 5, 12)
                     : 3;
  return Value >= 10 ? formatNumber(Value) : formatFixed(Value, Decimals);
}

static std::string describe(const Ratio &R, Metric By) {
  return formatRatio(R.Value) + " times the " + std::string(nameOf(By)) + " (" +
         formatRatio(R.Bounds.Low) + " … " + formatRatio(R.Bounds.High) + ")";
}

std::string describe(const Note &Remark) {
  return (Remark.Level == Severity::Warning ? "warning: " : "") +
         word(Remark.What, Remark.Benchmark);
}

std::string describeDoubt(const AnswerCheck &Answer) {
  bool Unchecked = Answer.Outcome == Agreement::Unchecked && Answer.Detail;
  if (Answer.OtherInput)
    return "The inputs differ (" + word(Answer.OtherInput) +
           (Unchecked ? "), and the answer is unchecked." : ").");
  return Unchecked ? "The answer is unchecked: " + word(Answer.Detail) + "."
                   : "";
}

std::string describe(const Comparison &C) {
  const char *Links[] = {" is faster than ", " is slower than ",
                         " is the same as ", " is identical to ",
                         " is inconclusive against "};
  const char *CountLinks[] = {" executes less than ", " executes more than ",
                              " executes as much as ", Links[3], Links[4]};
  std::string Text =
      displayName(C.Name, C.Variant) +
      (C.By == Metric::Time ? Links : CountLinks)[static_cast<int>(C.Outcome)] +
      displayName(C.BaselineName, C.BaselineVariant) + ": ";
  if (C.Outcome == Verdict::Identical)
    return Text + "equal machine code and data.";
  std::string Doubt = describeDoubt(C.Answers);
  return Text + describe(Ratio{C.Ratio, C.Bounds}, C.By) +
         (C.Paired ? "." : ", not paired.") + (Doubt.empty() ? "" : " ") +
         Doubt;
}

std::string describe(const Overall &Mean) {
  return "Geometric mean of " + std::to_string(Mean.Count) + ", " +
         (Mean.Variant.empty() ? "this version" : Mean.Variant) + " over " +
         (Mean.BaselineVariant.empty() ? "the baseline"
                                       : Mean.BaselineVariant) +
         ": " + describe(Mean.Mean, Mean.By) + ".";
}

std::string describe(const Scaling &Sweep) {
  constexpr double PoorFit = 0.25;
  bool Sublinear = Sweep.Complexity == "O(1)" || Sweep.Complexity == "O(log N)";
  auto [Size, TimeNs] =
      std::ranges::max(Sweep.Points, {}, &Scaling::Point::Size);
  return displayName(Sweep.Name, Sweep.Variant) +
         (Sweep.Misfit > PoorFit ? " fits no curve well, but is nearest "
                                 : " grows as ") +
         Sweep.Complexity + " in " + Sweep.Parameter + " (misfit " +
         formatPercent(Sweep.Misfit) + "): " +
         (Sublinear ? formatDuration(TimeNs) + " a call at "
                    : formatDuration(TimeNs / Size) + " per element at ") +
         formatCount(Size) + ".";
}

std::string describe(const GateResult &Gate) {
  return "Gate " + std::string(nameOf(Gate.Outcome)) + ": " +
         word(Gate.Condition) + ": " + word(Gate.Evidence) + ".";
}

std::string describeAnswer(const Comparison &C) {
  return C.Answers.Outcome != Agreement::Different
             ? ""
             : "Different answer: " + displayName(C.Name, C.Variant) + " " +
                   word(C.Answers.Detail) + ".";
}

std::string describeInputs(ArrayRef<BenchmarkResult> All) {
  std::string Text;
  const BenchmarkResult *Last = nullptr;
  for (const BenchmarkResult &B : All) {
    // Variants share theirs.
    if (B.Inputs.empty() ||
        (Last && Last->Name == B.Name && Last->Inputs == B.Inputs))
      continue;
    Last = &B;
    std::string Start = "  " + B.Id.Function + "(";
    size_t Parameters =
        std::ranges::count(B.Inputs, InputKind::Parameter, &MadeUpInput::Kind);
    if (!Parameters)
      Text += Start + ")\n";
    for (auto [Index, Each] : enumerate(B.Inputs))
      Text += (Index >= Parameters ? "    "
               : Index             ? std::string(Start.size(), ' ')
                                   : Start) +
              Each.Declaration +
              (Each.Value.empty() ? "" : " = " + Each.Value) +
              (Index >= Parameters       ? ";"
               : Index + 1 == Parameters ? ")"
                                         : ",") +
              (Each.Remark.empty() ? "" : "  // " + Each.Remark) + "\n";
  }
  return Text;
}

} // namespace jitbench
