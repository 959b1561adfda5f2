// Tables for several lengths of history, of which the longest that knows the
// situation decides, as in Seznec's TAGE.

#include "jitbench/Analysis/Predictor.h"
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

using namespace llvm;

namespace jitbench {

namespace {

struct Guess {
  uint32_t Tag = 0, To = 0;
  unsigned Confidence = 0;
};

/// What is known of one jump by itself.
struct Jump {
  /// Whether going to \p To ends a loop after about as many passes as it made
  /// the last time, as where each row of a triangle is one longer.
  bool endsLoopInStep(uint32_t To) {
    constexpr unsigned LeastPasses = 6;
    if (To == Last) {
      ++Run;
      return false;
    }
    Last = To;
    unsigned Passes = std::exchange(Run, 1);
    if (Passes < LeastPasses)
      return false;
    return std::exchange(LastPasses, Passes) + 1 - Passes <= 2;
  }

  Guess Bias;
  uint32_t Last = 0;
  unsigned Run = 0, LastPasses = 0, Mistakes = 0;
};

class Tables {
public:
  explicit Tables(size_t Decisions)
      : Guesses(std::bit_ceil(std::clamp<size_t>(Decisions, 256, 1 << 14))) {}
  /// Learns from it, too.
  bool predicts(Decision D, Guess &Bias);

private:
  /// In decisions. Each older one has its say through fewer bits.
  static constexpr std::array<unsigned, 4> Lengths = {4, 16, 32, 64};
  std::array<uint64_t, Lengths.size()> Histories = {};
  std::vector<Guess> Guesses;
};

} // namespace

static uint64_t mix(uint64_t Value) {
  Value = (Value ^ Value >> 31) * 0x9e3779b97f4a7c15;
  return Value ^ Value >> 29;
}

bool Tables::predicts(Decision D, Guess &Bias) {
  constexpr unsigned MaxConfidence = 3;
  std::array<Guess *, Lengths.size()> Places;
  std::array<uint32_t, Lengths.size()> Tags;
  Guess *Used = &Bias;
  size_t Longer = 0;
  for (size_t I = 0; I < Lengths.size(); ++I) {
    uint64_t Key = mix(mix(Histories[I]) + D.From * Lengths.size() + I);
    Places[I] = &Guesses[Key & (Guesses.size() - 1)];
    Tags[I] = Key >> 32;
    if (Places[I]->Tag == Tags[I]) {
      Used = Places[I];
      Longer = I + 1;
    }
    Histories[I] = (Histories[I] << 64 / Lengths[I]) + mix(D.To + 1);
  }
  if (Used->To == D.To) {
    Used->Confidence = std::min(Used->Confidence + 1, MaxConfidence);
    return true;
  }
  if (Used->Confidence)
    --Used->Confidence;
  else
    Used->To = D.To;
  for (size_t I = Longer; I < Lengths.size(); ++I)
    *Places[I] = {Tags[I], D.To};
  return false;
}

std::vector<size_t> findMispredictions(ArrayRef<Decision> Path) {
  constexpr unsigned Forgiven = 3;
  Tables Model(Path.size());
  std::vector<Jump> Jumps;
  std::vector<size_t> Wrong;
  for (size_t I = 0; I < Path.size(); ++I) {
    Jumps.resize(std::max<size_t>(Jumps.size(), Path[I].From + 1));
    Jump &Own = Jumps[Path[I].From];
    bool InStep = Own.endsLoopInStep(Path[I].To);
    if (!Model.predicts(Path[I], Own.Bias) && !InStep &&
        ++Own.Mistakes > Forgiven)
      Wrong.push_back(I);
  }
  return Wrong;
}

/// By Knuth, Morris and Pratt's longest prefix that is also a suffix.
size_t findCycle(ArrayRef<Decision> Path) {
  std::vector<uint32_t> Border(Path.size());
  for (uint32_t I = 1, Length = 0; I < Path.size(); ++I) {
    while (Length && Path[I] != Path[Length])
      Length = Border[Length - 1];
    Border[I] = Length += Path[I] == Path[Length];
  }
  size_t Cycle = Path.empty() ? 0 : Path.size() - Border.back();
  return 2 * Cycle <= Path.size() ? Cycle : 0;
}

} // namespace jitbench
