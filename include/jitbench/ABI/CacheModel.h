// Two levels of data cache, which give the same figures on every machine. This
// runs within the translator, so it calls no library and needs no constructor.

#ifndef JITBENCH_ABI_CACHEMODEL_H
#define JITBENCH_ABI_CACHEMODEL_H

#include <cstdint>

namespace jitbench {

/// It starts as zeros, and evicts the line that was used least recently.
class CacheModel {
public:
  static constexpr uint64_t LineBytes = 64, FirstBytes = 32 << 10,
                            LastBytes = 8 << 20, FirstWays = 8, LastWays = 16;

  /// Gives the number of levels that lack \p Line, an address over LineBytes.
  unsigned touch(uint64_t Line) {
    return holds<FirstWays>(First, Line)         ? 0
           : holds<LastWays>(Last, placed(Line)) ? 1
                                                 : 2;
  }

private:
  static constexpr uint64_t PageLines = 4096 / LineBytes, MaxPages = 1 << 24;

  template <uint64_t Ways, uint64_t Lines>
  static bool holds(uint64_t (&Level)[Lines], uint64_t Line) {
    uint64_t *Set = Level + Line % (Lines / Ways) * Ways, Moved = Line + 1;
    for (uint64_t Way = 0; Way < Ways; ++Way) {
      uint64_t Held = Set[Way];
      Set[Way] = Moved;
      if (Held == Line + 1)
        return true;
      Moved = Held;
    }
    return false;
  }

  /// Pages are numbered as they are first touched, so that it does not matter
  /// where the system has put them.
  uint64_t placed(uint64_t Line) {
    uint64_t Page = Line / PageLines + 1, Slot = Page % MaxPages;
    while (Pages[Slot].Page && Pages[Slot].Page != Page)
      Slot = (Slot + 4099) % MaxPages;
    if (!Pages[Slot].Page && Numbered + 1 < MaxPages)
      Pages[Slot] = {Page, ++Numbered};
    return Pages[Slot].Number * PageLines + Line % PageLines;
  }

  uint64_t First[FirstBytes / LineBytes], Last[LastBytes / LineBytes];
  struct {
    uint64_t Page, Number;
  } Pages[MaxPages];
  uint64_t Numbered;
};

} // namespace jitbench

#endif
