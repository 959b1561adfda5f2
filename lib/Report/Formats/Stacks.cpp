// Sampled stacks: folded for other tools, and as a flame graph.

#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// Those tools want whole numbers, so a weight is picoseconds a call.
void writeFolded(const RunResults &Results, raw_ostream &Out) {
  auto Plain = [](StringRef Name) {
    std::string Text = printable(Name);
    std::ranges::replace(Text, ';', ',');
    std::ranges::replace(Text, '\n', ' ');
    return Text;
  };
  for (const BenchmarkResult &B : Results.Benchmarks)
    for (const ProfileStack &S : B.Stacks) {
      Out << Plain(Results.uniqueName(B.Name, B.Variant, B.RunId));
      for (const std::string &Frame : S.Frames)
        if (&Frame != S.Frames.data() || Frame != B.Id.Function)
          Out << ';' << Plain(Frame);
      Out << ' ' << std::llround(S.Share * B.TimeNs * 1e3) << '\n';
    }
}

namespace {
struct Frame {
  double Ns = 0, BaselineNs = 0;
  std::map<std::string, Frame> Callees;
};
} // namespace

static void add(Frame &Root, const BenchmarkResult &B, double Frame::*Figure) {
  constexpr size_t MaxDepth = 40;
  for (const ProfileStack &S : B.Stacks) {
    Frame *At = &Root;
    At->*Figure += S.Share * B.TimeNs;
    // The two sides' own names need not agree.
    for (const std::string &Name : ArrayRef(S.Frames).take_front(MaxDepth))
      if (&Name != S.Frames.data() || Name != B.Id.Function)
        (At = &At->Callees[Name])->*Figure += S.Share * B.TimeNs;
  }
}

static void draw(StringRef Name, const Frame &Own, double ParentNs,
                 double AllNs, bool Differential, raw_ostream &Out) {
  constexpr double LeastShare = 0.005, Strongest = 70;
  if (!(Own.Ns > LeastShare * AllNs))
    return;
  double Gain = Own.Ns - Own.BaselineNs;
  std::string Label;
  raw_string_ostream Escaped(Label);
  printHTMLEscaped(printable(Name), Escaped);
  Out << formatv(
      R"html(<div style="width:{0:F2}%"><p style="background:color-mix(in srgb,var(--{1}) {2:F0}%,var(--panel))" title="{3}: {4}, {5}{6}">{3}</p><div class="frames">)html",
      100 * Own.Ns / ParentNs,
      !Differential ? "orange"
      : Gain > 0    ? "red"
                    : "green",
      Differential
          ? Strongest * std::abs(Gain) / std::max(Own.Ns, Own.BaselineNs)
          : 15 + 35 * Own.Ns / AllNs,
      Label, formatDuration(Own.Ns), formatPercent(Own.Ns / AllNs),
      Differential ? ", was " + formatDuration(Own.BaselineNs) : "");
  for (const auto &[Callee, Inner] : Own.Callees)
    draw(Callee, Inner, Own.Ns, AllNs, Differential, Out);
  Out << "</div></div>";
}

void writeFlameGraph(const BenchmarkResult &B, const BenchmarkResult *Baseline,
                     raw_ostream &Out) {
  Frame Root;
  add(Root, B, &Frame::Ns);
  if (Baseline)
    add(Root, *Baseline, &Frame::BaselineNs);
  Out << "<figure><figcaption>Flame graph"
      << (Baseline ? "; red takes longer than in the baseline, and green less"
                   : "")
      << "</figcaption><div class=\"frames\">";
  draw(B.Name, Root, Root.Ns, Root.Ns, Baseline, Out);
  Out << "</div></figure>\n";
}

} // namespace jitbench
