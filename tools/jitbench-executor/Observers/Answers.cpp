// Records what calls compute, in the form that ABI/Values.h describes.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <utility>

namespace jitbench::executor {

using namespace values;

/// Of an input, only the start is shown, and the hash stands for the rest.
constexpr uint64_t MaxInputBytes = 64 << 10, MaxUnwrittenBytes = 1 << 20;
/// Headers count too, so a part is never much longer than its limit.
constexpr uint64_t BufferBytes = 64 * MaxPartBytes;

static int FD = -1;
static char *Buffer;
static uint64_t *VariableHashes;
/// Of the part that is being recorded.
static uint64_t Used, Room, Hash;
static bool Listing;
static const Node *Walked;

static void put(const void *Data, uint64_t Size) {
  std::memcpy(Buffer + Used, Data, Size);
  Used += Size;
  Room -= std::min(Room, Size);
}

static bool isIndirect(const Node &N) {
  return std::any_of(&N, nextAfter(&N), [](const Node &Each) {
    return Each.What >= Kind::Pointer;
  });
}

static void recordRun(const Node &Element, const char *At, uint64_t Count);

/// Hashes a value, and records what it leads to.
static void follow(const Node &N, const char *At) {
  const Node *First = &N + 1;
  if (!isIndirect(N)) {
    Hash = hashOf({addressOf(At), N.Size}, Hash);
  } else if (N.What == Kind::Record) {
    for (const Node *Part = First; Part != nextAfter(&N);
         Part = nextAfter(Part))
      follow(*Part, At + Part->Offset);
  } else if (N.What == Kind::Array) {
    for (uint64_t I = 0; I < N.Count; ++I)
      follow(*First, At + I * First->Size);
  } else if (N.What == Kind::Constructed) {
    follow(*nextAfter(First), At);
  } else if (N.What == Kind::Pointer || N.What == Kind::Container) {
    bool WasListing = Listing;
    const char *Elements = nullptr;
    std::memcpy(static_cast<void *>(&Elements), At,
                std::min<size_t>(N.Size, sizeof(Elements)));
    if (N.What == Kind::Container) {
      const Node *Outer = std::exchange(Walked, First);
      pointerTo<void(const char *, void (*)(const char *, uint64_t))>(N.Walk)(
          At, [](const char *Run, uint64_t Count) {
            recordRun(*Walked, Run, Count);
          });
      Walked = Outer;
    } else if (isBuffer(N, Elements)) {
      recordRun(*First, Elements, N.Count);
    }
    Hash = hashOf({}, Hash);
    if (ChunkHeader End = {}; (Listing = WasListing))
      put(&End, sizeof(End));
  } else {
    // A link is known by where it leads from here.
    uint64_t To = 0;
    std::memcpy(&To, At, sizeof(To));
    Hash = hashOf({},
                  Hash ^ (To && N.What == Kind::Link ? To - addressOf(At) : 0));
  }
}

/// A chunk that does not fit is the last of its list.
static void recordRun(const Node &Element, const char *At, uint64_t Count) {
  ChunkHeader Chunk{addressOf(At), Count * Element.Size};
  if (!Chunk.Bytes)
    return;
  Chunk.Kept = std::min(Chunk.Bytes, Room);
  if (Listing) {
    put(&Chunk, sizeof(Chunk));
    put(At, Chunk.Kept);
  }
  Listing &= Chunk.Kept == Chunk.Bytes;
  if (!isIndirect(Element))
    Hash = hashOf({Chunk.Address, Chunk.Bytes}, Hash);
  else
    for (uint64_t I = 0; I < Count; ++I)
      follow(Element, At + I * Element.Size);
}

static void recordPart(const Node &N, const void *At, uint64_t MaxBytes) {
  Used = sizeof(PartHeader);
  Room = MaxBytes;
  Hash = 0;
  Listing = true;
  recordRun(N, static_cast<const char *>(At), At != nullptr);
}

static void writePart() {
  PartHeader Header{Hash, Used - sizeof(Header)};
  std::memcpy(Buffer, &Header, sizeof(Header));
  writeAll(FD, Buffer, Used);
}

void prepareAnswers() {
  const Plan &Asked = Box->Values;
  if (Asked.Purpose == Mode::Time)
    return;
  // Under --once the streams are the user's.
  redirect(STDIN_FILENO, "/dev/null");
  redirect(STDOUT_FILENO, "/dev/null");
  if (!records(Asked))
    return;
  FD = movedAside(open(Box->Report, O_WRONLY));
  Buffer = static_cast<char *>(mapPages(BufferBytes));
  if (Asked.Perturb)
    mallopt(M_PERTURB, 1 + getpid() % 255);
}

static const Node *nodeAt(uint32_t Tree) {
  const Node *N = pointerTo<Node>(Box->Values.Nodes);
  while (Tree--)
    N = nextAfter(N);
  return N;
}

void recordVariables() {
  uint32_t Count = Box->Values.Variables;
  bool After = VariableHashes;
  if (!After)
    VariableHashes =
        static_cast<uint64_t *>(mapPages(Count * sizeof(uint64_t)));
  const Node *N = nodeAt(Box->Values.Parameters + 1);
  for (uint32_t I = 0; I < Count; ++I, N = nextAfter(N)) {
    void *At = pointerTo<void *()>(N->Locate)();
    recordPart(*N, At, 0);
    if (std::exchange(VariableHashes[I], Hash) != Hash && After)
      recordPart(*N, At, MaxPartBytes);
    else if (After && N->Size <= MaxUnwrittenBytes)
      recordPart(*N, At, MaxUnwrittenBytes);
    writePart();
  }
}

[[gnu::noinline]] static void perturbStack() {
  char Unused[16 << 10];
  std::memset(Unused, 1 + getpid() % 255, sizeof(Unused));
  asm volatile("" : : "r"(Unused) : "memory");
}

/// The harness calls this before and after the benchmark, with the address of
/// each parameter and then of the result.
static void report(void **Addresses) {
  static bool After = true;
  After = !After;
  const Node *N = nodeAt(0);
  for (uint32_t I = 0; I < Box->Values.Parameters + After;
       ++I, N = nextAfter(N)) {
    recordPart(*N, After && !N->Writable ? nullptr : Addresses[I],
               After ? MaxPartBytes : MaxInputBytes);
    writePart();
  }
  if (!After && Box->Values.Perturb)
    perturbStack();
}

void callAndRecord(void **Shared, char *Slot, uint64_t Calls) {
  while (Calls--)
    pointerTo<void(void **, char *, decltype(report) *)>(Box->Harness.Call)(
        Shared, Slot, report);
}

} // namespace jitbench::executor
