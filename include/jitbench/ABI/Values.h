// How values lie in memory, so that the executor can make inputs up and record
// answers, whatever language their types come from.

#ifndef JITBENCH_ABI_VALUES_H
#define JITBENCH_ABI_VALUES_H

#include <cstdint>

namespace jitbench::values {

enum class Kind : uint32_t {
  /// Bytes whose meaning is unknown. They are made as zeros.
  Opaque,
  Integer,
  Float,
  /// An integer that takes the Low of one of its parts.
  Choice,
  Record,
  /// Count of its one part.
  Array,
  /// A pointer to something unknown. It is made null.
  Address,
  /// To Count made-up elements of its one part.
  Pointer,
  /// Points Count bytes past the pointer that lies Low bytes from it.
  End,
  /// Points to a later element of the same buffer, as link Low of High.
  Link,
  /// A library class that holds, or views, elements of its one part.
  Container,
  /// A class that is constructed from its first part, and read as its second.
  Constructed
};

/// Nodes lie in preorder, so a node's parts follow it.
struct Node {
  Kind What = Kind::Opaque;
  /// Itself and all nodes below it.
  uint32_t Span = 1;
  /// In bytes. The offset is within the parent, or for a parameter the slot.
  uint64_t Offset = 0, Size = 0, Align = 1;
  /// The width and place of an integer, or the precision of a float.
  uint32_t Bits = 0, FirstBit = 0;
  /// Values are drawn from these ranges, ends included.
  int64_t Low = 0, High = 0;
  double Least = 0, Most = 0;
  /// Elements from the pointer on, and before it.
  uint64_t Count = 0, Before = 0;
  /// The element that is zero, if the buffer is Terminated.
  uint64_t Length = 0;
  bool Terminated = false;
  /// An integer is then a letter or a space.
  bool IsText = false;
  /// Its elements are made anew for each call.
  bool Fresh = false;
  /// A length, which Mode::Explore may shorten.
  bool Shortens = false;
  /// For a parameter, a result or a variable.
  bool MadeUp = false, Writable = false;
  /// Functions of the harness; see docs/architecture.md.
  uint64_t Make = 0, Drop = 0, Walk = 0, Locate = 0;

  bool operator==(const Node &) const = default;
};

enum class Mode : uint32_t {
  Time,
  /// Each buffer ends, or starts, at a page that faults.
  GuardEnds,
  GuardStarts,
  /// Record answers, for the timed inputs or for a wider choice.
  Record,
  Explore
};

struct Plan {
  Mode Purpose = Mode::Time;
  /// The address of a tree for each parameter, the result and each variable.
  uint64_t Nodes = 0;
  uint32_t Parameters = 0, Variables = 0;
  /// Made-up inputs repeat after so many calls, which is a power of two.
  uint64_t Period = 1;
  /// Under guard, a batch may take this long; zero for no limit.
  uint64_t LimitUs = 0;
  /// Memory that the program has not written differs from other processes'.
  bool Perturb = false;
  /// All calls of a batch share one slot.
  bool Steady = false;
};

/// What a trial under guard has found.
struct Findings {
  /// The index of the node whose buffer the crash was beside or in, or -1; and
  /// how many bytes from its pointer.
  int64_t Buffer = -1, Offset = 0;
  bool SawDenormal = false, SawNonFinite = false;
};

// A file of answers is a list of parts: each variable; for each call, its
// parameters before and after it, and its result; and each variable again.

/// Chunks of so many Bytes follow it.
struct PartHeader {
  /// Of all its data, recorded or not, but for made-up and owned pointers.
  uint64_t Hash, Bytes;
};

/// Neighbouring values, of which the first Kept bytes follow. If that is all of
/// them, the chunks of each Pointer and Container in them come next; an empty
/// chunk ends each such list.
struct ChunkHeader {
  uint64_t Address, Bytes, Kept;
};

constexpr uint64_t MaxPartBytes = 4 << 20;

} // namespace jitbench::values

#endif
