// What jitbench says on standard error while it works.

#ifndef JITBENCH_LIB_DRIVER_CONSOLE_H
#define JITBENCH_LIB_DRIVER_CONSOLE_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/raw_ostream.h"

namespace jitbench {

bool wantsColor(int Descriptor);

/// Charges time to phases, and shows a progress bar on a terminal.
class Console {
public:
  Console();
  ~Console() { clear(); }

  /// Ends the phase before. \p Name must be a literal.
  void enter(llvm::StringRef Name);
  void progress(double Fraction);
  /// Before anything else is printed.
  void clear();
  void printTimes();

private:
  llvm::MapVector<llvm::StringRef, double> PhaseNs;
  llvm::StringRef Phase;
  double PhaseStartNs;
  double NextDrawNs;
  bool OnTerminal;
  bool Drawn = false;
};

} // namespace jitbench

#endif
