#include "jitbench/Core/Units.h"
#include "jitbench/Report/Listings.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitbench {

/// These keep an explanation on one screen.
constexpr size_t MaxLoopLines = 24, MaxRemarks = 8;

static std::string item(StringRef Topic, const std::string &Text) {
  return formatv("  {0,-14}{1}\n", Topic, Text);
}

/// The fraction of a large count would only distract.
static std::string formatRounded(double Count) {
  return formatPerCall(Count < 100 ? Count : std::round(Count));
}

static std::string describeCounts(const CounterValues &Counted) {
  auto Figure = [&](CounterOrigin Origin, const char *Name) {
    auto Found = Counted.find({Origin, Name});
    return Found == Counted.end() ? "" : formatRounded(Found->second);
  };
  using enum CounterOrigin;
  std::string Bytes = Figure(Heap, "bytes"), Peak = Figure(Heap, "peak-bytes");
  return item("instructions",
              Figure(Steps, "instructions").empty()
                  ? word(msg::LacksCount)
                  : formatv("{0} a call (branches {1}, loads {2}, stores {3})",
                            Figure(Steps, "instructions"),
                            Figure(Steps, "branches"), Figure(Steps, "loads"),
                            Figure(Steps, "stores"))) +
         item("allocations",
              Bytes.empty() ? "not counted"
                            : Figure(Heap, "allocations") + " a call, " +
                                  Bytes + " bytes" +
                                  (Peak.empty() || Bytes == "0"
                                       ? ""
                                       : ", at most " + Peak + " at once"));
}

static std::string describeCause(const Explanation &Found) {
  constexpr msg::Kind Sentences[] = {
      msg::NoCause,       msg::CauseWaiting, msg::CauseAllocation,
      msg::CauseBranches, msg::CauseCaches,  msg::CauseLibrary,
      msg::CauseChain,    msg::CauseDivider, msg::CauseThroughput};
  return Found.Place.empty() ? ""
                             : "  " +
                                   word({Sentences[static_cast<int>(Found.Why)],
                                         Found.Place, Found.Culprit}) +
                                   "\n";
}

static std::string describeMisses(const ModelledMisses &Found) {
  constexpr size_t MaxPlaces = 4;
  constexpr double LeastShare = 0.05, LeastCount = 0.01;
  using Figures = ModelledMisses::Figures;
  auto Describe = [&](const Figures &F) {
    auto Count = [](double Value) {
      return formatRounded(std::round(Value * 100) / 100);
    };
    return (Found.OfCaches ? "L1 " + Count(F.Cache[0]) + ", last level " +
                                 Count(F.Cache[1])
                           : "caches unknown") +
           ", branches " + (Found.OfBranches ? Count(F.Branch) : "unknown");
  };
  if (!Found.OfCaches && !Found.OfBranches)
    return item("misses", "cannot be modelled");
  auto ShareOf = [&](const Figures &F) {
    auto Part = [&](double Own, double All) {
      return Own < LeastCount ? 0 : Own / All;
    };
    return std::max({Part(F.Cache[0], Found.All.Cache[0]),
                     Part(F.Cache[1], Found.All.Cache[1]),
                     Part(F.Branch, Found.All.Branch)});
  };
  std::vector<std::pair<std::string, Figures>> Places(Found.ByPlace.begin(),
                                                      Found.ByPlace.end());
  sortBy(Places, [&](const auto &Each) { return -ShareOf(Each.second); });
  std::string Text = item("misses", "modelled, a call: " + Describe(Found.All));
  for (const auto &[Place, Own] : ArrayRef(Places).take_front(MaxPlaces))
    if (ShareOf(Own) >= LeastShare)
      Text += item("", Place + ": " + Describe(Own));
  return Text;
}

static std::string describeModel(const Explanation::Code &Hot, double Cycles) {
  constexpr double Agreement = 1.3;
  std::string Measured = "; measured " + formatNumber(Cycles) + " a call";
  if (!Hot.CyclesPerPass)
    return "no prediction, since " + Hot.Bottleneck + "; measured " +
           formatNumber(Cycles) + " cycles a call";
  double Predicted = *Hot.CyclesPerPass * std::max<uint64_t>(Hot.Passes, 1);
  std::string Model = formatNumber(Predicted) + " cycles a call, " +
                      (Hot.Passes ? "in " + formatCount(Hot.Passes) + " passes"
                                  : "with its loop");
  if (Predicted <= Agreement * Cycles && Cycles <= Agreement * Predicted)
    return Model + ", bound by " +
           (Hot.By == LoopLimit::Divider ? "the divider"
            : Hot.By == LoopLimit::Chain ? "a chain of data dependencies"
                                         : Hot.Bottleneck) +
           Measured;
  return Model + Measured + "\n" + std::string(16, ' ') +
         (Predicted > Cycles ? "the processor does better than the model, so "
                               "no bottleneck is named"
                             : "the rest is outside the model: other code, "
                               "mispredictions or cache misses");
}

static std::string shorten(StringRef Listing) {
  SmallVector<StringRef> Lines;
  Listing.rtrim().split(Lines, '\n');
  std::string Text;
  for (StringRef Line : ArrayRef(Lines).take_front(MaxLoopLines))
    Text += "    " + Line.str() + "\n";
  if (Lines.size() > MaxLoopLines)
    Text += "      … " + std::to_string(Lines.size() - MaxLoopLines) +
            " more lines; see --asm\n";
  return Text;
}

static std::string describeRemarks(ArrayRef<std::string> Lines) {
  std::string Text =
      Lines.empty() ? item("remarks", "none at its hot lines") : "";
  for (const std::string &Line : Lines.take_front(MaxRemarks))
    Text += item(Text.empty() ? "remarks" : "", Line);
  return Lines.size() > MaxRemarks
             ? Text + item("", "… and " +
                                   std::to_string(Lines.size() - MaxRemarks) +
                                   " more")
             : Text;
}

Listing listExplanation(const Explanation &Found,
                        const BenchmarkResult &Result) {
  std::string Text = describeCause(Found) + describeCounts(Result.Counts) +
                     describeMisses(Found.Misses);
  if (Found.Inlined)
    Text += item("inlined", *Found.Inlined ? "yes, into the timing loop"
                                           : "no: the timing loop calls it");
  if (const std::optional<Explanation::Code> &Hot = Found.Hot)
    Text +=
        item("hot loop", !Hot->IsLoop ? "none within a call; this is its code"
                         : Hot->Function.empty() ? "within its inlined code"
                                                 : "in " + Hot->Function) +
        shorten(Hot->Assembly) +
        item("llvm-mca", Result.CyclesUnknown
                             ? word(msg::LacksCycles)
                             : describeModel(*Hot, Result.Cycles)) +
        describeRemarks(Hot->Remarks);
  return {"explanation", Text};
}

} // namespace jitbench
