// JITLink's view of memory: one image, laid out in advance.

#include "OrcLink.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;
using namespace llvm::jitlink;

namespace jitbench {

namespace {
/// There is nothing to finalize: the image goes to the executor in one piece.
class InImage : public JITLinkMemoryManager::InFlightAlloc {
  void abandon(OnAbandonedFunction Done) override { Done(Error::success()); }
  void finalize(OnFinalizedFunction Done) override {
    Done(JITLinkMemoryManager::FinalizedAlloc(orc::ExecutorAddr(1)));
  }
};
} // namespace

ImageMemory::ImageMemory(const Layout &L, std::vector<char> &Bytes)
    : L(L), Bytes(Bytes), SpareCode(L.SpareCode), SpareData(L.SpareData),
      SpareZeros(L.SpareZeros) {
  Bytes.resize(L.Data.end() - L.Whole.Start);
}

static Expected<uint64_t> take(Range &Spare, uint64_t Size, uint64_t Alignment,
                               uint64_t Skew = 0) {
  uint64_t Start = alignTo(Spare.Start, Alignment, Skew), End = Spare.end();
  if (Start + Size > End)
    return createStringError("the linker's own tables outgrew their space");
  Spare = {Start + Size, End - Start - Size};
  return Start;
}

Error ImageMemory::place(Section &S) {
  constexpr uint64_t StubAlignment = 16;
  bool IsCode = (S.getMemProt() & orc::MemProt::Exec) != orc::MemProt::None;
  // Unwind records refer back to one another, so their order has to hold.
  SmallVector<Block *> Blocks(S.blocks());
  sort(Blocks,
       [](Block *A, Block *B) { return A->getAddress() < B->getAddress(); });

  for (Block *B : Blocks) {
    if (!L.Whole.contains(B->getAddress().getValue())) {
      Expected<uint64_t> Address =
          IsCode ? take(SpareCode, B->getSize(),
                        std::max(B->getAlignment(), StubAlignment))
                 : take(B->isZeroFill() ? SpareZeros : SpareData, B->getSize(),
                        B->getAlignment(), B->getAlignmentOffset());
      if (!Address)
        return Address.takeError();
      B->setAddress(orc::ExecutorAddr(*Address));
    }
    if (B->isZeroFill())
      continue;
    char *Copy = Bytes.data() + (B->getAddress().getValue() - L.Whole.Start);
    llvm::copy(B->getContent(), Copy);
    B->setMutableContent({Copy, B->getSize()});
  }
  return Error::success();
}

void ImageMemory::allocate(const JITLinkDylib *, LinkGraph &G,
                           OnAllocatedFunction OnAllocated) {
  for (Section &S : G.sections())
    if (S.getMemLifetime() != orc::MemLifetime::NoAlloc)
      if (Error E = place(S))
        return OnAllocated(std::move(E));

  // A frame description names its function after its length and its CIE.
  constexpr Edge::OffsetT FunctionField = 8;
  if (Section *Unwind = G.findSectionByName(".eh_frame"))
    for (Block *Record : Unwind->blocks())
      for (Edge &E : Record->edges_at(FunctionField))
        if (E.getTarget().isDefined())
          Frames.emplace_back(E.getTarget().getAddress().getValue() +
                                  E.getAddend(),
                              Record->getAddress().getValue());
  OnAllocated(std::make_unique<InImage>());
}

void ImageMemory::deallocate(std::vector<FinalizedAlloc> Allocs,
                             OnDeallocatedFunction OnDeallocated) {
  for (FinalizedAlloc &Alloc : Allocs)
    Alloc.release();
  OnDeallocated(Error::success());
}

Expected<uint64_t> ImageMemory::writeUnwindIndex() {
  using namespace dwarf;
  constexpr uint32_t Version = 1;
  Expected<uint64_t> Address = take(SpareData, 12 + 8 * Frames.size(), 4);
  if (!Address)
    return Address;
  char *Out = Bytes.data() + (*Address - L.Whole.Start);
  auto Put = [&](uint64_t Word) {
    support::endian::write32le(Out, Word);
    Out += 4;
  };
  // The records are not in one section, and with a table none is looked for.
  Put(Version | DW_EH_PE_udata4 << 8 | DW_EH_PE_udata4 << 16 |
      (DW_EH_PE_datarel | DW_EH_PE_sdata4) << 24);
  Put(0);
  Put(Frames.size());
  sort(Frames);
  for (auto [Function, Description] : Frames) {
    Put(Function - *Address);
    Put(Description - *Address);
  }
  return Address;
}

} // namespace jitbench
