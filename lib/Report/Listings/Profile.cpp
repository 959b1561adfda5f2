// Profiles as listings.

#include "jitbench/Core/Units.h"
#include "jitbench/Report/Listings.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

/// These keep a profile on one screen.
constexpr size_t MaxLines = 12, MaxOthers = 5, MaxInclusive = 8, MaxWidth = 72;
constexpr double LeastShare = 0.01;

/// The 95% margin of a share near one half.
static double marginOf(size_t Samples) {
  return 1 / std::sqrt(std::max<size_t>(Samples, 1));
}

static void addRow(Listing &L, double Share, const Twine &Text) {
  std::string Row = formatv(
      "{0,7}  {1}", Share ? formatFixed(100 * Share, 1) + "%" : "", Text.str());
  L.Text += StringRef(Row).rtrim().str() + "\n";
  L.Shares.push_back(Share);
}

static std::string cutShort(StringRef Text) {
  return Text.size() > MaxWidth ? Text.take_front(MaxWidth).str() + "…"
                                : Text.str();
}

/// The \p Most that are furthest from zero, and at least \p Least from it.
template <typename Key>
static std::vector<std::pair<Key, double>>
largest(const std::map<Key, double> &All, size_t Most, double Least) {
  std::vector<std::pair<Key, double>> Found;
  copy_if(All, std::back_inserter(Found),
          [&](const auto &Each) { return std::abs(Each.second) >= Least; });
  sortBy(Found, [](const auto &Each) { return -std::abs(Each.second); });
  Found.resize(std::min(Found.size(), Most));
  return Found;
}

/// The hottest lines in their order, each with \p Around others on both sides.
static void addSource(Listing &L, const Profiled &Found, size_t Most,
                      double Least, unsigned Around) {
  using Place = std::pair<std::string, unsigned>;
  std::map<Place, double> Shares;
  std::map<Place, const ProfileLine *> Hottest;
  for (const ProfileLine &Each : Found.Lines)
    if (!Each.File.empty()) {
      Shares[{Each.File, Each.Line}] += Each.Share;
      Hottest.try_emplace({Each.File, Each.Line}, &Each);
    }
  std::map<std::string, std::set<unsigned>> Shown;
  for (const auto &[At, Share] : largest(Shares, Most, Least))
    for (unsigned Line =
             At.second - std::min(Around, std::max(At.second, 1U) - 1);
         Line <= At.second + (At.second ? Around : 0); ++Line)
      Shown[At.first].insert(Line);

  for (const auto &[File, Numbers] : Shown) {
    const auto &[Name, Text] = Found.Files.at(File);
    addRow(L, 0, Name);
    for (unsigned Line : Numbers) {
      const ProfileLine *Top = Hottest[{File, Line}];
      std::string Code = !Line                 ? "(no line)"
                         : Line <= Text.size() ? Text[Line - 1]
                                               : "";
      if (Top || Line <= Text.size())
        addRow(L, Shares[{File, Line}],
               formatv("{0,4} | {1}{2}", Line, Around ? Code : cutShort(Code),
                       Top && !Top->Callee.empty()
                           ? "   ← " + cutShort(Top->Callee)
                           : "")
                   .str());
    }
  }
}

static std::map<std::string, double> byFunction(ArrayRef<ProfileStack> Stacks,
                                                double Scale) {
  std::map<std::string, double> Own;
  for (const ProfileStack &Each : Stacks)
    Own[Each.Frames.back()] += Each.Share * Scale;
  return Own;
}

std::vector<Listing> listProfile(const Profiled &Found) {
  constexpr size_t MaxPageLines = 200;
  Listing Brief{"profile, of " + formatCount(Found.Samples) + " samples"},
      Source{"source by share", "", true},
      Assembly{"assembly by share", "", true};
  if (Found.Lines.empty())
    return {{"profile", "  none: no sample fell outside the harness\n"}};
  if (Found.Samples && marginOf(Found.Samples) > 3 * LeastShare)
    Brief.Title += ", so good to " +
                   formatFixed(100 * marginOf(Found.Samples), 0) +
                   " points only";
  addSource(Brief, Found, MaxLines, LeastShare, 0);
  addSource(Source, Found, MaxPageLines, LeastShare / 10, 3);
  addRow(Brief, 0, "functions, without what they call");
  for (const auto &[Name, Share] :
       largest(byFunction(Found.Stacks, 1), MaxOthers, LeastShare))
    addRow(Brief, Share, "  " + cutShort(Name));

  std::map<std::string, double> Inclusive;
  for (const ProfileStack &Each : Found.Stacks)
    // The outermost has all the time.
    for (const std::string &Name :
         std::set(Each.Frames.begin() + 1, Each.Frames.end()))
      if (Name != Each.Frames.front())
        Inclusive[Name] += Each.Share;
  if (auto Top = largest(Inclusive, MaxInclusive, LeastShare); !Top.empty()) {
    addRow(Brief, 0, "functions, with what they call");
    for (const auto &[Name, Share] : Top)
      addRow(Brief, Share, "  " + cutShort(Name));
  }

  std::map<std::string, double> Instructions;
  for (const auto &[Function, Code] : Found.Functions) {
    std::string Name = Function.empty() ? "timing loop" : Function;
    addRow(Assembly, 0, Name + ":");
    for (const auto &[Text, Offset, Share] : Code) {
      addRow(Assembly, Share, Text);
      Instructions[formatv("{0,-36} {1}+{2}", cutShort(StringRef(Text).trim()),
                           Name, Offset)] += Share;
    }
  }
  if (auto Top = largest(Instructions, MaxOthers, 3 * LeastShare);
      !Top.empty()) {
    addRow(Brief, 0, "instructions; a slow one's time shows at the next");
    for (const auto &[Text, Share] : Top)
      addRow(Brief, Share, "  " + Text);
  }
  return {Brief, Source, Assembly};
}

Listing listProfileChange(const BenchmarkResult &Own,
                          const BenchmarkResult &Baseline, size_t Samples) {
  // Less is within the error of sampling.
  double LeastNs =
      std::sqrt(2) * marginOf(Samples) * std::max(Own.TimeNs, Baseline.TimeNs);
  std::map<std::string, double> Lines,
      Functions = byFunction(Own.Stacks, Own.TimeNs);
  for (const auto &[Name, Ns] : byFunction(Baseline.Stacks, Baseline.TimeNs))
    Functions[Name] -= Ns;
  // Lines go by their text, since an edit moves them.
  std::map<std::string, std::string> Places;
  for (const BenchmarkResult *Side : {&Own, &Baseline})
    for (const ProfileLine &Each : Side->Profile)
      if (!Each.Text.empty()) {
        Lines[Each.Text] +=
            Each.Share * (Side == &Own ? Own.TimeNs : -Baseline.TimeNs);
        Places.try_emplace(
            Each.Text,
            formatv("{0}:{1}  ", sys::path::filename(Each.File), Each.Line));
      }

  Listing L{"profile, against " + Baseline.Id.title()};
  for (const auto &[Heading, Changes] :
       {std::pair("lines", &Lines), {"functions", &Functions}})
    for (auto [Index, Each] : enumerate(largest(*Changes, MaxOthers, LeastNs)))
      L.Text += formatv(
          "  {0,-10}{1}{2,9}  {3}{4}\n", Index ? "" : Heading,
          Each.second > 0 ? "+" : "-", formatDuration(std::abs(Each.second)),
          Changes == &Lines ? Places[Each.first] : "", cutShort(Each.first));
  if (L.Text.empty())
    L.Text = "  no line or function differs by more than sampling can tell\n";
  return L;
}

} // namespace jitbench
