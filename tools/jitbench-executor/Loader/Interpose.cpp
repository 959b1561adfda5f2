// An executable's definitions come first in the dynamic loader's search: that
// is how a replaced operator new reaches libstdc++. The program arrives after
// its libraries were bound, so their references are redirected here.

#include "Memory/Memory.h"
#include <algorithm>
#include <cstring>
#include <link.h>
#include <sys/mman.h>

namespace jitbench::executor {

namespace {
struct Patch {
  uint64_t Slot;
  uint64_t Value;
};
} // namespace

/// Only the pages in use take memory.
constexpr size_t MaxPatches = 1 << 22;
static Patch *Patches;
static size_t PatchCount;

static uint64_t replacementFor(const char *Name,
                               std::span<const Export> Exports) {
  auto Found = std::ranges::partition_point(
      Exports, [&](const Export &E) { return std::strcmp(E.Name, Name) < 0; });
  if (Found != Exports.end() && !std::strcmp(Found->Name, Name))
    return Found->Address;
  return substituteFor(Name);
}

static void planFor(const link_map &Library, std::span<const Export> Exports) {
  uint64_t Tags[DT_NUM] = {};
  for (const Elf64_Dyn *D = Library.l_ld; D->d_tag != DT_NULL; ++D)
    if (D->d_tag < DT_NUM)
      Tags[D->d_tag] = D->d_un.d_val;
  const auto *Symbols = pointerTo<const Elf64_Sym>(Tags[DT_SYMTAB]);
  const auto *Names = pointerTo<const char>(Tags[DT_STRTAB]);

  for (Range Table : {Range{Tags[DT_RELA], Tags[DT_RELASZ]},
                      Range{Tags[DT_JMPREL], Tags[DT_PLTRELSZ]}})
    for (const Elf64_Rela &R : arrayIn<const Elf64_Rela>(Table)) {
      if (!ELF64_R_SYM(R.r_info))
        continue;
      const Elf64_Sym &Symbol = Symbols[ELF64_R_SYM(R.r_info)];
      if (ELF64_ST_TYPE(Symbol.st_info) == STT_TLS ||
          ELF64_ST_VISIBILITY(Symbol.st_other) != STV_DEFAULT)
        continue;
      uint64_t Address = replacementFor(Names + Symbol.st_name, Exports);
      if (Address && PatchCount < MaxPatches)
        Patches[PatchCount++] = {
            Library.l_addr + R.r_offset,
            Address + (takesAddend(ELF64_R_TYPE(R.r_info)) ? R.r_addend : 0)};
    }
}

void planInterposition(std::span<const Export> Exports) {
  Patches = static_cast<Patch *>(mapPages(MaxPatches * sizeof(Patch)));
  // The first entry is the executor itself.
  for (link_map *Library = _r_debug.r_map->l_next; Library;
       Library = Library->l_next)
    if (Library->l_addr != _r_debug.r_ldbase)
      planFor(*Library, Exports);
}

void interpose() {
  for (const Patch &P : std::span(Patches, PatchCount)) {
    mprotect(pointerTo<void>(P.Slot & -getpagesize()), 1,
             PROT_READ | PROT_WRITE);
    *pointerTo<uint64_t>(P.Slot) = P.Value;
  }
}

} // namespace jitbench::executor
