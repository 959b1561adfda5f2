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
  /// A pointer that is made null. It is read as elements of its one part, if it
  /// has one.
  Address,
  /// To Count made-up elements of its one part.
  Pointer,
  /// Points Count bytes past the pointer that lies Low bytes from it or, if
  /// High
  /// is set, past the one that this points to.
  End,
  /// Points to a later element of the same buffer, as link Low of High.
  Link,
  /// A library class that holds, or views, elements of its one part.
  Container,
  /// A class that is constructed from its first part, and read as its second.
  Constructed
};

/// How numbers are drawn from a range.
enum class Spread : uint32_t {
  Even,
  AnyMagnitude,
  /// One in four is the Edge.
  Sprinkled,
  /// Floats have no fraction.
  Whole
};

/// What numbers are, in place of any from their range.
enum class Pattern : uint32_t {
  None,
  /// Letters and spaces.
  Text,
  Letters,
  Digits,
  /// From a small vocabulary, with spaces between.
  Words,
  /// One of a list. A float is then always the same.
  Listed,
  /// One in four is.
  Mixed
};

constexpr unsigned MaxListed = 16;
struct List {
  uint32_t Count = 0;
  int64_t Values[MaxListed] = {};
  bool operator==(const List &) const = default;
};

/// So many calls in a row write a buffer that is Reused.
constexpr uint64_t ReusingCalls = 256;

/// Nodes lie in preorder, so a node's parts follow it.
struct Node {
  Kind What = Kind::Opaque;
  /// Itself and all nodes below it.
  uint32_t Span = 1;
  /// In bytes. The offset is within the parent, or for a parameter the slot.
  /// For a variable with no Locate, it is the address.
  uint64_t Offset = 0, Size = 0, Align = 1;
  /// The width and place of an integer, or the precision of a float.
  uint32_t Bits = 0, FirstBit = 0;
  /// Values are drawn from these ranges, ends included.
  int64_t Low = 0, High = 0;
  double Least = 0, Most = 0;
  Spread Drawn = Spread::Even;
  /// For a float, the bits of a double. For a variable, a hash of its name.
  int64_t Edge = 0;
  /// Elements from the pointer on, and before it.
  uint64_t Count = 0, Before = 0;
  /// The element that is zero, if the buffer is Terminated.
  uint64_t Length = 0;
  bool Terminated = false;
  /// An integer is then a letter or a space.
  bool IsText = false;
  /// Its elements are made anew for each call.
  bool Fresh = false;
  /// A length, which an exploration may change.
  bool Shortens = false;
  /// For a parameter, a result or a variable.
  bool MadeUp = false, Writable = false;
  /// A variable's Offset is then within the thread's variables.
  bool ThreadLocal = false;
  Pattern Data = Pattern::None;
  List Listed;
  /// A number then ascends from each element of its buffer to the next.
  bool Sorted = false, Signed = false;
  /// All such buffers start from the same seed.
  bool LikeOthers = false;
  /// Though Fresh, the elements serve all calls of a timed section.
  bool Reused = false;
  /// Functions of the harness; see docs/reference/architecture.md. A parameter
  /// that can be located is a variable, and lies in no slot.
  uint64_t Make = 0, Drop = 0, Walk = 0, Locate = 0;

  bool operator==(const Node &) const = default;
};

/// In one explored call, a node has the ranges and counts of another Form.
struct Variation {
  uint64_t Call = 0;
  /// The node counts from its parameter's.
  uint32_t Parameter = 0, Index = 0;
  Node Form;
};

enum class Mode : uint32_t {
  Time,
  /// Each buffer ends, or starts, at a page that faults.
  GuardEnds,
  GuardStarts,
  /// Record answers, for the timed inputs or for a wider choice.
  Record,
  Explore,
  /// The same calls, in a program that checks for undefined behaviour. The
  /// report has an Undefined for each.
  Screen
};

/// What a call has run into first.
enum class Undefined : uint8_t { Nothing, Behaviour, Assumption };
/// Such a program calls this with one of those.
constexpr char UndefinedHandler[] = "__jitbench_undefined";

struct Plan {
  Mode Purpose = Mode::Time;
  /// The address of a tree for each parameter, the result and each variable.
  uint64_t Nodes = 0;
  uint32_t Parameters = 0, Variables = 0;
  /// Made-up inputs repeat after so many calls, which is a power of two.
  uint64_t Period = 1;
  /// Under guard, a batch may take this long, and an explored call; zero for no
  /// limit.
  uint64_t LimitUs = 0;
  /// Memory that the program has not written differs from other processes'.
  bool Perturb = false;
  /// All calls of a batch share one slot.
  bool Steady = false;
  /// The addresses of the numbers of the explored calls, and of Variations.
  uint64_t Calls = 0, Variations = 0, VariationCount = 0;
  /// The address of the file names of the user's shared libraries. Each ends in
  /// a NUL, and an empty one ends the list.
  uint64_t Libraries = 0;
};

/// What a trial under guard has found.
struct Findings {
  /// The index of the node whose buffer the crash was beside or in, or -1; and
  /// how many bytes from its pointer.
  int64_t Buffer = -1, Offset = 0;
  bool SawDenormal = false, SawNonFinite = false;
  /// While answers are recorded: the benchmark itself is running.
  bool InCall = false;
  /// Those calls have written what no recording holds.
  bool WroteLibrary = false, LostBlocks = false;
  /// What they have given to write() and its like.
  uint64_t BytesWritten = 0;
};

// A file of answers is a list of parts. It starts with each variable. Each call
// then has its parameters, its parameters again, its result, a CallEnd and each
// variable. A variable that has not changed has no chunks.

/// Chunks of so many Bytes follow it.
struct PartHeader {
  /// Of all its data and all that this leads to, recorded or not. Pointers
  /// count by where they lead, as far as that is known.
  uint64_t Hash, Bytes;
};

/// Neighbouring values, of which the first Kept bytes follow. If that is all of
/// them, what each Pointer, Container, Address and Opaque in them leads to
/// comes next. For the first two that is a list of chunks, which an empty one
/// ends.
struct ChunkHeader {
  uint64_t Address, Bytes, Kept;
};

/// What an Address or an Opaque leads to.
struct Reach {
  enum : uint64_t {
    /// Neither the heap nor constant text.
    Elsewhere,
    /// A list of chunks follows. Value is the offset of the address in them.
    Elements,
    /// Value is a hash of it all.
    Hashed
  } What;
  uint64_t Value;
};

struct CallEnd {
  uint64_t SawNonFinite;
};

constexpr uint64_t MaxPartBytes = 4 << 20;

} // namespace jitbench::values

#endif
