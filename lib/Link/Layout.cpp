#include "jitbench/Link/Layout.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include <map>
#include <random>

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

using Section = ElfObject::Section;

static const uint64_t PageSize = getpagesize();
constexpr uint64_t MaxImageSize = uint64_t(1) << 44;

namespace {
enum Part {
  Code,
  Constants,
  InitArray,
  FiniArray,
  Data,
  ThreadData,
  ThreadZeros,
  Zeros,
  LargeZeros,
  PartCount
};

class Placer {
public:
  Placer(unsigned CodeShift, uint32_t Scatter)
      : CodeShift(CodeShift), Scatter(Scatter), Gaps(Scatter) {}
  Error sort(MutableArrayRef<ElfObject> Objects);
  Layout place();

private:
  Range placePart(Part Which);
  Range placeRun(ArrayRef<Section *> Run);
  Range leave(uint64_t Size);

  unsigned CodeShift;
  uint32_t Scatter;
  std::minstd_rand Gaps;
  Layout Result;
  /// The first page stays empty, so that no offset is zero.
  uint64_t Cursor = PageSize;
  std::vector<Section *> Parts[PartCount];
  std::map<StringRef, std::pair<Part, std::vector<Section *>>> Named;
  uint64_t Unplaced = 0, Common = 0;
};
} // namespace

static uint64_t alignmentOf(const Section &S) {
  return std::max<uint64_t>(S.Header->sh_addralign, 1);
}

static Part partOf(const Section &S) {
  uint32_t Type = S.Header->sh_type;
  if (S.has(SHF_TLS))
    return Type == SHT_NOBITS ? ThreadZeros : ThreadData;
  if (Type == SHT_INIT_ARRAY || Type == SHT_PREINIT_ARRAY)
    return InitArray;
  if (Type == SHT_FINI_ARRAY)
    return FiniArray;
  if (Type == SHT_NOBITS)
    return targetFamily().isLarge(S) ? LargeZeros : Zeros;
  if (S.has(SHF_EXECINSTR))
    return Code;
  return S.has(SHF_WRITE) ? Data : Constants;
}

/// ".init_array.101" comes before ".init_array.200" and plain ".init_array".
static int priorityOf(const Section *S) {
  int Priority = INT_MAX;
  if (S->Header->sh_type == SHT_PREINIT_ARRAY)
    return -1;
  to_integer(S->Name.rsplit('.').second, Priority, 10);
  return Priority;
}

static bool isIdentifier(StringRef Name) {
  return !Name.empty() &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
}

Error Placer::sort(MutableArrayRef<ElfObject> Objects) {
  StringMap<const ElfObject *> GroupOwners;
  uint64_t Total = 0;
  for (ElfObject &Object : Objects) {
    for (Section &S : Object.Sections) {
      S.Header->sh_addr = 0;
      if (!S.has(SHF_ALLOC))
        continue;
      uint64_t Room = SaturatingAdd(S.Header->sh_size, alignmentOf(S));
      Total = SaturatingAdd(Total, Room);
      Result.Alignment = std::max(Result.Alignment, alignmentOf(S));
      if (S.Name.starts_with(".ctors") || S.Name.starts_with(".dtors"))
        return createStringError(Object.name() + " has a " + S.Name +
                                 " section; build it with -fuse-init-array");
      bool Repeated =
          !S.Group.empty() &&
          GroupOwners.try_emplace(S.Group, &Object).first->second != &Object;
      if (Repeated || S.Name == ".eh_frame") {
        Unplaced += S.Bytes.size() + alignmentOf(S);
      } else if (isIdentifier(S.Name) && !S.has(SHF_TLS)) {
        auto &[Where, Run] = Named[S.Name];
        Where = std::max(Where, std::min(partOf(S), Data));
        Run.push_back(&S);
      } else {
        Parts[partOf(S)].push_back(&S);
      }
    }
    // Any symbol may need a stub and a pointer, and an entry in the unwind
    // index.
    constexpr uint64_t RoomPerSymbol = 32;
    Unplaced += (Object.Symbols.size() + 1) * RoomPerSymbol;
    for (const ElfObject::Symbol &S : Object.Symbols)
      if (S.Entry->st_shndx == SHN_COMMON)
        Common = SaturatingAdd(Common, S.Entry->st_size, S.Entry->st_value);
  }
  if (SaturatingAdd(Total, Common) > MaxImageSize)
    return createStringError(
        "the program's variables exceed the address space");
  for (Part Array : {InitArray, FiniArray}) {
    std::multimap<int, Section *> ByPriority;
    for (Section *S : Parts[Array])
      ByPriority.emplace(priorityOf(S), S);
    copy(make_second_range(ByPriority), Parts[Array].begin());
  }
  return Error::success();
}

Range Placer::leave(uint64_t Size) {
  Range Left{Cursor, Size};
  Cursor += Size;
  return Left;
}

/// Places sections with no gaps but for alignment, since they form one array.
Range Placer::placeRun(ArrayRef<Section *> Run) {
  for (const Section *S : Run)
    Cursor = alignTo(Cursor, alignmentOf(*S));
  uint64_t Start = Cursor;
  for (Section *S : Run) {
    if (!S->Header->sh_size)
      continue;
    Cursor = alignTo(Cursor, alignmentOf(*S));
    S->Header->sh_addr = leave(S->Header->sh_size).Start;
  }
  return {Start, Cursor - Start};
}

Range Placer::placePart(Part Which) {
  uint64_t Start = Cursor;
  for (Section *S : Parts[Which]) {
    constexpr unsigned MaxGapLines = 8;
    if (Which == Code && Scatter)
      Cursor += Gaps() % MaxGapLines * CacheLine;
    // Starting each function from a line of its own keeps its position the
    // same when its neighbours change.
    if (Which == Code)
      Cursor =
          alignTo(Cursor, CacheLine) + alignDown(CodeShift, alignmentOf(*S));
    Cursor = alignTo(Cursor, alignmentOf(*S));
    // JITLink tells blocks apart by address.
    S->Header->sh_addr = leave(std::max<uint64_t>(S->Header->sh_size, 1)).Start;
  }
  for (const auto &[Name, Gathered] : Named)
    if (Gathered.first == Which)
      Result.Named[Name] = placeRun(Gathered.second);
  return {Start, Cursor - Start};
}

Layout Placer::place() {
  auto EndOfPages = [&](uint64_t Start) {
    Cursor = alignTo(Cursor, PageSize);
    return Range{Start, Cursor - Start};
  };
  Layout &L = Result;
  L.Alignment = std::max(L.Alignment, PageSize);

  placePart(Code);
  L.SpareCode = leave(Unplaced);
  L.Code = EndOfPages(PageSize);
  placePart(Constants);
  L.Constants = EndOfPages(L.Code.end());

  L.InitArray = placeRun(Parts[InitArray]);
  L.FiniArray = placeRun(Parts[FiniArray]);
  placePart(Data);
  L.SpareData = leave(2 * Unplaced);

  for (Part ThreadPart : {ThreadData, ThreadZeros})
    for (const Section *S : Parts[ThreadPart])
      L.ThreadLocalAlignment =
          std::max(L.ThreadLocalAlignment, alignmentOf(*S));
  Cursor = alignTo(Cursor, L.ThreadLocalAlignment);
  L.ThreadLocalValues = placePart(ThreadData);
  L.Data = {L.Constants.end(), Cursor - L.Constants.end()};
  placePart(ThreadZeros);
  L.ThreadLocals = {L.ThreadLocalValues.Start,
                    Cursor - L.ThreadLocalValues.Start};

  Cursor = alignTo(Cursor, CacheLine);
  placePart(Zeros);
  L.SpareZeros = leave(Common + Unplaced);
  L.HasCommonSymbols = Common;
  placePart(LargeZeros);
  L.Whole = EndOfPages(0);
  return std::move(Result);
}

Expected<Layout> layOut(MutableArrayRef<ElfObject> Objects, unsigned CodeShift,
                        uint32_t Scatter) {
  Placer P(CodeShift, Scatter);
  if (Error E = P.sort(Objects))
    return E;
  return P.place();
}

void Layout::moveTo(uint64_t Base, MutableArrayRef<ElfObject> Objects) {
  for (Range *R :
       {&Code, &Constants, &Data, &Whole, &SpareCode, &SpareData, &SpareZeros,
        &InitArray, &FiniArray, &ThreadLocals, &ThreadLocalValues})
    R->Start += Base;
  for (auto &Entry : Named)
    Entry.second.Start += Base;
  for (ElfObject &Object : Objects)
    for (Section &S : Object.Sections)
      if (S.Header->sh_addr)
        S.Header->sh_addr += Base;
}

Expected<protocol::Placement> choosePlacement(ArrayRef<ElfObject> Objects,
                                              const Program &P) {
  bool Absolute = false;
  StringRef Direct;
  for (const ElfObject &Object : Objects)
    for (const ElfObject::Section &S : Object.Sections) {
      if (!S.has(SHF_ALLOC))
        continue;
      for (const Elf64_Rela &R : S.Relocations) {
        Target::Reach Reach = targetFamily().reachOf(R.getType());
        bool Narrow = Reach == Target::Reach::Low;
        Absolute |= Narrow;
        const ElfObject::Symbol &Named = Object.target(R);
        if ((Narrow || Reach == Target::Reach::Near) && Named.isUndefined() &&
            P.LibraryVariables.contains(Named.Name))
          Direct = Named.Name;
      }
    }
  if (!Absolute)
    return Direct.empty() ? protocol::Placement::Executable
                          : protocol::Placement::NearLibraries;
  if (!Direct.empty())
    return createStringError("code that is not position-independent uses '" +
                             demangle(Direct) +
                             "' from a shared library; compile it with -fPIE");
  return protocol::Placement::Low;
}

uint64_t addressOf(const ElfObject &Object, const ElfObject::Symbol &Symbol) {
  uint64_t Start = Object.Sections[Symbol.SectionIndex].Header->sh_addr;
  return Start ? Start + Symbol.Entry->st_value : 0;
}

} // namespace jitbench
