// What jitbench says on standard error while it works.

#include "Commands.h"
#include "jitbench/Core/Run.h"
#include "jitbench/Driver/Driver.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace jitbench {

constexpr double DrawIntervalNs = 150e6;

bool wantsColor(int Descriptor) {
  return sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
         sys::Process::FileDescriptorHasColors(Descriptor);
}

void printError(Error Problem) {

  handleAllErrors(std::move(Problem), [](const ErrorInfoBase &One) {
    // The compiler has spoken for itself.
    if (One.message().empty())
      return;
    (errs() << "jitbench: ").changeColor(raw_ostream::RED, true) << "error: ";
    errs().resetColor() << One.message() << '\n';
  });
}

Console::Console()
    : Phase("reading inputs"), PhaseStartNs(steadyNowNs()),
      NextDrawNs(PhaseStartNs + DrawIntervalNs),
      OnTerminal(sys::Process::StandardErrIsDisplayed() &&
                 sys::Process::GetEnv("TERM") != "dumb") {}

void Console::enter(StringRef Name) {
  double Now = steadyNowNs();
  PhaseNs[std::exchange(Phase, Name)] += Now - std::exchange(PhaseStartNs, Now);
}

void Console::progress(double Fraction) {
  constexpr int Width = 24;
  if (!OnTerminal || steadyNowNs() < NextDrawNs)
    return;
  NextDrawNs = steadyNowNs() + DrawIntervalNs;
  Drawn = true;
  std::string Bar;
  for (int I = 0; I < Width; ++I)
    Bar += I < Fraction * Width ? "█" : "░";
  errs() << "\r" + Phase.str() + " " + Bar + "\033[K";
}

void Console::clear() {
  if (std::exchange(Drawn, false))
    errs() << "\r\033[K";
}

void Console::printTimes() {
  enter("other");
  double TotalNs = 0;
  for (auto [Name, Ns] : PhaseNs)
    TotalNs += Ns;
  PhaseNs["total"] = TotalNs;
  outs().flush();
  errs() << "\nWhere the time went:\n";
  for (auto [Name, Ns] : PhaseNs)
    errs() << formatv("  {0,-20} {1,9:F1} ms {2,4:F0}%\n", Name, Ns / 1e6,
                      100 * Ns / TotalNs);
  PhaseNs.clear();
}

} // namespace jitbench
