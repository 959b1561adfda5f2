// Writes values down, in the form that ABI/Values.h describes.

#include "Inputs/Inputs.h"
#include "Observers/Observers.h"
#include <cstring>
#include <utility>

namespace jitbench::executor {

using namespace values;

/// Only the pages in use take memory. A part that would not fit is cut short.
constexpr uint64_t BufferBytes = uint64_t(1) << 30;

static char *Buffer;
static uint64_t Used, Flushed;
/// Of the part that is being recorded. Headers count against its Room too.
static uint64_t Room, Hash;
static bool Listing;
static const Node *Walked;

void recordBytes(const void *Data, size_t Size) {
  if (!Buffer)
    Buffer = static_cast<char *>(mapPages(BufferBytes));
  std::memcpy(Buffer + Used, Data, Size);
  Used += Size;
  Room -= std::min<uint64_t>(Room, Size);
}

uint64_t flushRecording(int FD) {
  writeAll(FD, Buffer, Used);
  return Flushed += std::exchange(Used, 0);
}

static bool isIndirect(const Node &N) {
  return std::any_of(&N, nextAfter(&N), [](const Node &Each) {
    return Each.What >= Kind::Address || Each.What == Kind::Opaque;
  });
}

static void recordRun(const Node &Element, const char *At, uint64_t Count);

/// Brackets a list of chunks.
template <typename Function> static void recordList(Function Runs) {
  bool WasListing = Listing;
  Runs();
  Hash = hashOf({}, Hash);
  if (ChunkHeader End = {}; (Listing = WasListing))
    recordBytes(&End, sizeof(End));
}

static void recordReach(Reach Found) {
  Hash = hashOf({}, Hash ^ Found.Value);
  if (Listing)
    recordBytes(&Found, sizeof(Found));
}

/// A pointer to the heap stands for its whole block.
static void followAddress(const Node &N, const char *At, uint64_t To) {
  const Node &Element = (&N)[1];
  uint64_t Each = N.Span > 1 ? Element.Size : 0;
  HeapBlock *Block = blockAt(To);
  Range All = Each && Element.IsText ? constantText(To) : Range();
  if (Block && Each && (To - Block->Addresses.Start) % Each == 0 &&
      Block->Addresses.Size % Each == 0 && reachFirst(*Block))
    All = Block->Addresses;
  if (!All.Size)
    return recordReach({Block ? Reach::Hashed : Reach::Elsewhere,
                        hashReachable({addressOf(At), sizeof(To)})});
  recordReach({Reach::Elements, To - All.Start});
  recordList(
      [&] { recordRun(Element, pointerTo<char>(All.Start), All.Size / Each); });
}

static void followElements(const Node &N, const char *At, uint64_t To) {
  if (N.What == Kind::Container) {
    const Node *Outer = std::exchange(Walked, &N + 1);
    pointerTo<void(const char *, void (*)(const char *, uint64_t))>(N.Walk)(
        At, [](const char *Run, uint64_t Count) {
          recordRun(*Walked, Run, Count);
        });
    Walked = Outer;
  } else if (isBuffer(N, pointerTo<char>(To))) {
    recordRun((&N)[1], pointerTo<char>(To), N.Count);
  }
}

/// Hashes a value, and records what it leads to.
static void follow(const Node &N, const char *At) {
  const Node *First = &N + 1;
  uint64_t To = 0;
  std::memcpy(&To, At, std::min<size_t>(N.Size, sizeof(To)));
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
    recordList([&] { followElements(N, At, To); });
  } else if (N.What == Kind::Opaque) {
    recordReach({Reach::Hashed, hashReachable({addressOf(At), N.Size})});
  } else if (N.What == Kind::Address) {
    followAddress(N, At, To);
  } else {
    // A link is known by where it leads from here.
    Hash = hashOf({},
                  Hash ^ (To && N.What == Kind::Link ? To - addressOf(At) : 0));
  }
}

/// A chunk that does not fit is the last of its list.
static void recordRun(const Node &Element, const char *At, uint64_t Count) {
  ChunkHeader Chunk{addressOf(At), Count * Element.Size};
  if (!Chunk.Bytes)
    return;
  // Bytes of unknown meaning are only hashed.
  bool IsOpaque = Element.What == Kind::Opaque && Count == 1;
  Chunk.Kept = IsOpaque ? 0 : std::min(Chunk.Bytes, Room);
  if (Listing) {
    recordBytes(&Chunk, sizeof(Chunk));
    recordBytes(At, Chunk.Kept);
  }
  Listing &= Chunk.Kept == Chunk.Bytes || IsOpaque;
  if (!isIndirect(Element))
    Hash = hashOf({Chunk.Address, Chunk.Bytes}, Hash);
  else
    for (uint64_t I = 0; I < Count; ++I)
      follow(Element, At + I * Element.Size);
}

uint64_t recordPart(const Node &N, const void *At, uint64_t MaxBytes,
                    std::optional<uint64_t> Known) {
  uint64_t Start = Used;
  PartHeader Header = {};
  recordBytes(&Header, sizeof(Header));
  auto Walk = [&](bool Lists) {
    Room = Used < BufferBytes / 2 ? MaxBytes : 0;
    Hash = 0;
    Listing = Lists;
    beginReaching();
    recordRun(N, static_cast<const char *>(At), At != nullptr);
  };
  if (Known)
    Walk(false);
  if (Known != Hash)
    Walk(true);
  Header = {Hash, Used - Start - sizeof(Header)};
  std::memcpy(Buffer + Start, &Header, sizeof(Header));
  return Hash;
}

} // namespace jitbench::executor
