#include "jitbench/Measure/ProcessLayout.h"
#include <array>
#include <random>

namespace jitbench {

ProcessLayout layoutFor(size_t Number, uint32_t Seed, size_t MaxLinks) {
  constexpr unsigned Step = 16, Line = Offsets * Step, LinesInPage = 64;
  // Code with less alignment than Step meets the offsets in between.
  constexpr unsigned Stride = 7;
  auto Random = [Seed](size_t Key) {
    std::seed_seq Both{Seed, static_cast<uint32_t>(Key)};
    std::array<uint32_t, 3> Draws;
    Both.generate(Draws.begin(), Draws.end());
    return Draws;
  };
  unsigned Link = Number % MaxLinks;
  unsigned HeapOffset = (Number + Number / Offsets) % Offsets * Step;
  return {Link % Offsets * Step + Link / Offsets * Stride % Step,
          Link ? Random(Link)[0] | 1 : 0,
          Random(Number)[1] % (LinesInPage * Offsets) * Step,
          (1 + Random(Number)[2] % LinesInPage) * Line + HeapOffset};
}

} // namespace jitbench
