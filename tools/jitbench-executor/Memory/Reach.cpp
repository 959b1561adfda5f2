// Hashes memory of unknown type together with all that it points to, so that
// equal structures have equal hashes wherever they lie.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include <cstring>
#include <link.h>

namespace jitbench::executor {

static List<Landmark, 1 << 18> Landmarks;
static uint32_t Round, Reached;
static List<Range, 1 << 23> Pending;

void addLandmark(Landmark Known) { Landmarks.add(Known); }

void beginReaching() {
  ++Round;
  Reached = 0;
}

bool reachFirst(HeapBlock &Block) {
  if (Block.Round == Round)
    return false;
  Block.Round = Round;
  Block.Number = ++Reached;
  return true;
}

Range constantText(uint64_t Address) {
  constexpr size_t MaxLength = 1 << 16;
  Range Constants{Program.Code.end(),
                  Program.Variables.Start - Program.Code.end()};
  if (!Constants.contains(Address))
    return {};
  return {Address, strnlen(pointerTo<char>(Address),
                           std::min(MaxLength, Constants.end() - Address - 1)) +
                       1};
}

static uint64_t combine(uint64_t Place, uint64_t Offset) {
  return hashOf({}, hashOf({}, Place) ^ Offset);
}

/// A word that stands for no known place stands for itself.
static uint64_t identify(uint64_t Word, Range Root) {
  constexpr uint64_t LeastAddress = 1 << 16;
  if (Word < LeastAddress || Word >> 56)
    return Word;
  if (Root.contains(Word))
    return combine(0, Word - Root.Start);
  if (HeapBlock *Block = blockAt(Word)) {
    if (reachFirst(*Block))
      Pending.add(Block->Addresses);
    return combine(Block->Number, Word - Block->Addresses.Start);
  }
  if (Program.Variables.contains(Word))
    for (const Landmark &Each : Landmarks)
      if (Each.Addresses.contains(Word))
        return combine(Each.Name, Word - Each.Addresses.Start);
  // A table's first bytes would not tell it from another.
  if (Range Text = constantText(Word);
      Text.Size > 1 &&
      std::ranges::all_of(arrayIn<char>({Text.Start, Text.Size - 1}),
                          [](char C) { return C >= ' ' || C == '\n'; }))
    return hashOf(Text, 1);
  if (std::optional<Landmark> Buffer = bufferAt(Word))
    return combine(Buffer->Name, Word - Buffer->Addresses.Start);
  return Word;
}

uint64_t hashReachable(Range Root) {
  constexpr uint64_t Word = sizeof(uint64_t);
  uint64_t Hash = 1;
  Pending.clear();
  Pending.add(Root);
  for (size_t I = 0; I < Pending.size(); ++I) {
    Range Own = Pending.begin()[I];
    uint64_t At = 0;
    for (uint64_t Value = 0; At + Word <= Own.Size; At += Word) {
      std::memcpy(&Value, pointerTo<void>(Own.Start + At), Word);
      Hash = hashOf({}, Hash ^ identify(Value, Root));
    }
    Hash = hashOf({Own.Start + At, Own.Size - At}, Hash);
  }
  return Hash;
}

static bool isListed(const char *Path, const char *Names) {
  for (; *Names; Names += std::strlen(Names) + 1)
    if (!std::strcmp(basename(Path), Names))
      return true;
  return false;
}

uint64_t hashLibraries(const char *Names) {
  uint64_t Hash = 0;
  if (!*Names)
    return Hash;
  sortBlocks();
  beginReaching();
  for (const Region &R : listRegions())
    if (dl_find_object Library;
        R.Whose == Region::Library &&
        !_dl_find_object(pointerTo<void>(R.Addresses.Start), &Library) &&
        isListed(Library.dlfo_link_map->l_name, Names))
      Hash = combine(Hash, hashReachable(R.Addresses));
  return Hash;
}

} // namespace jitbench::executor
