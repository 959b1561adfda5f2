// Where the code, the stack and the heap of a process lie.

#ifndef JITBENCH_MEASURE_PROCESSLAYOUT_H
#define JITBENCH_MEASURE_PROCESSLAYOUT_H

#include <cstddef>
#include <cstdint>

namespace jitbench {

/// Functions are placed at this many offsets in a cache line.
constexpr unsigned Offsets = 4;

struct ProcessLayout {
  /// The offset of each function in its cache line.
  unsigned CodeShift = 0;
  /// Unless zero, seeds the gaps between functions.
  uint32_t Scatter = 0;
  /// Padding, in bytes. Unlike the others, these need no link of their own.
  unsigned StackShift = 0, HeapShift = 0;
};

/// Layout \p Number is at offset Number % Offsets, and any Offsets in a row
/// have the heap at each offset too. The code of the first is as a plain link
/// has it, and that of the others repeats after \p MaxLinks.
ProcessLayout layoutFor(size_t Number, uint32_t Seed,
                        size_t MaxLinks = SIZE_MAX);

} // namespace jitbench

#endif
