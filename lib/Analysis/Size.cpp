// How much machine code a function reaches.

#include "Disassembly.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace jitbench {

uint64_t MachineCode::sizeFrom(const CodeRef &Root) const {
  SetVector<std::pair<unsigned, const ElfObject::Symbol *>> Reached;
  auto Reach = [&](std::optional<Definition> D) {
    // A relocation may name a static function by its section.
    if (D && D->Symbol->Entry->getType() != ELF::STT_FUNC)
      D = Code->functionAt(D->Object, D->Symbol->SectionIndex,
                           D->Symbol->Entry->st_value);
    if (D)
      Reached.insert({D->Object, D->Symbol});
  };
  Reach(Code->find(Root));

  uint64_t Bytes = 0;
  DenseSet<const ElfObject::Section *> Tables;
  for (size_t I = 0; I < Reached.size(); ++I) {
    auto [Object, Symbol] = Reached[I];
    Bytes += Symbol->Entry->st_size;
    for (const Instruction &Inst : Code->decode({Object, Symbol})) {
      Reach(Inst.Callee ? Inst.Callee : Inst.Target);
      // A variable in a section of its own may be a table of functions.
      if (const ElfObject::Section *Data =
              Inst.Target ? &Code->sectionOf(*Inst.Target) : nullptr;
          Data && !Data->has(ELF::SHF_EXECINSTR) &&
          is_contained({uint64_t(0), Data->Header->sh_size},
                       Inst.Target->Symbol->Entry->st_size) &&
          Tables.insert(Data).second)
        for (const ElfObject::Relocation &R : Data->Relocations)
          Reach(Code->Defined.resolve(
              Inst.Target->Object,
              Code->Objects[Inst.Target->Object].target(R)));
    }
  }
  return Bytes;
}

} // namespace jitbench
