// How many copies of the code it takes to keep a predictor from learning.

#include "WarmUp.h"
#include <cmath>

namespace jitbench {

uint32_t leastCodeCopies(uint64_t Branches) {
  // About twice what a predictor holds. One that holds more is found out below.
  constexpr double Enough = 64e3;
  return Branches ? std::clamp<double>(std::ceil(Enough / Branches), 2,
                                       MaxCodeCopies)
                  : 0;
}

/// Nothing but learning makes a reading quicker, so the quickest is taken, once
/// each copy has had some turns and a few readings have brought no gain.
static std::optional<Reading> quickestWith(uint32_t Copies, BatchTimer &Timer) {
  constexpr unsigned SteadyRun = 4, Turns = 4;
  constexpr double Gain = 0.98, MaxNs = 20e6;
  uint64_t EndCalls =
      Timer.callsMade() + Turns * Copies * Timer.plan().CallsPerCopy;
  if (!Timer.useCodeCopies(Copies))
    return std::nullopt;
  std::optional<Reading> Best;
  double EndNs = Timer.spentNs() + MaxNs;
  for (unsigned Run = 0; (Run < SteadyRun || Timer.callsMade() < EndCalls) &&
                         Timer.spentNs() < EndNs;) {
    std::optional<Reading> R = Timer.read(false);
    if (!R)
      return R;
    Run = Best && R->cycles() > Gain * Best->cycles() ? Run + 1 : 0;
    if (!Best || R->cycles() < Best->cycles())
      Best = R;
  }
  return Best;
}

std::optional<double> chooseCodeCopies(BatchTimer &Timer, uint64_t Branches) {
  // No misprediction costs much more, so such a rise leaves little to unlearn.
  constexpr double CyclesPerBranch = 14;
  // More copies always cost a little, in misses of their code.
  constexpr double RealRise = 1.2;
  constexpr uint32_t Step = 3;
  std::optional<Reading> Trained = quickestWith(0, Timer);
  uint32_t Copies = leastCodeCopies(Branches);
  std::optional<Reading> Chosen =
      Trained ? quickestWith(Copies, Timer) : std::nullopt;
  while (Chosen && Copies < MaxCodeCopies &&
         (Chosen->cycles() - Trained->cycles()) * Timer.plan().CallsPerCopy <
             CyclesPerBranch * Branches) {
    uint32_t More = std::min(Step * Copies, MaxCodeCopies);
    std::optional<Reading> Next = quickestWith(More, Timer);
    if (Next && Next->cycles() < RealRise * Chosen->cycles()) {
      Chosen = Timer.useCodeCopies(Copies) ? Chosen : std::nullopt;
      break;
    }
    Chosen = Next;
    Copies = More;
  }
  if (!Chosen)
    return std::nullopt;
  Timer.resize(Timer.plan().BatchNs, Chosen->RawNs, Chosen->CallWallNs);
  return Trained->cycles();
}

} // namespace jitbench
