#include "jitbench/Object/ElfObject.h"
#include "llvm/Object/ELF.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

using ElfFile = object::ELFFile<object::ELF64LE>;

/// LLVM's checked views are read-only, over a buffer that is ours to change.
template <typename To, typename From> static To *editable(const From *Pointer) {
  return reinterpret_cast<To *>(const_cast<From *>(Pointer));
}

static Error readSymbols(const ElfFile &File, const ElfFile::Elf_Shdr &Table,
                         ArrayRef<ElfFile::Elf_Word> LargeIndices,
                         ElfObject &Object) {
  auto Entries = File.symbols(&Table);
  if (!Entries)
    return Entries.takeError();
  auto Names = File.getStringTableForSymtab(Table);
  if (!Names)
    return Names.takeError();
  for (const ElfFile::Elf_Sym &Entry : *Entries) {
    auto Name = Entry.getName(*Names);
    if (!Name)
      return Name.takeError();
    auto Index = File.getSectionIndex(Entry, *Entries, LargeIndices);
    if (!Index)
      return Index.takeError();
    if (*Index >= Object.Sections.size())
      return createStringError("a symbol lies in no section");
    Object.Symbols.push_back({*Name, editable<Elf64_Sym>(&Entry), *Index});
  }
  return Error::success();
}

static Error readRelocations(const ElfFile &File,
                             const ElfFile::Elf_Shdr &Table,
                             ElfObject &Object) {
  auto Entries = File.relas(Table);
  if (!Entries)
    return Entries.takeError();
  if (Table.sh_info >= Object.Sections.size() ||
      Table.sh_offset % alignof(Elf64_Rela))
    return createStringError("a relocation table is damaged");
  ElfObject::Section &Target = Object.Sections[Table.sh_info];
  Target.Relocations = {editable<Elf64_Rela>(Entries->data()), Entries->size()};
  Target.RelocationHeader = editable<Elf64_Shdr>(&Table);
  for (const Elf64_Rela &R : Target.Relocations)
    if (R.getSymbol() >= Object.Symbols.size() ||
        (Target.has(SHF_ALLOC) && R.r_offset >= Target.Bytes.size()))
      return createStringError("a relocation is out of range");
  return Error::success();
}

static Error readGroup(const ElfFile &File, const ElfFile::Elf_Shdr &Table,
                       ElfObject &Object) {
  auto Words = File.getSectionContentsAsArray<ElfFile::Elf_Word>(Table);
  if (!Words)
    return Words.takeError();
  if (Words->empty() || Words->front() != GRP_COMDAT)
    return Error::success();
  for (uint32_t Member : Words->drop_front()) {
    if (Member >= Object.Sections.size() ||
        Table.sh_info >= Object.Symbols.size())
      return createStringError("a section group is damaged");
    Object.Sections[Member].Group = Object.Symbols[Table.sh_info].Name;
  }
  return Error::success();
}

uint16_t &expectedMachine() {
  static uint16_t Machine = convertTripleArchTypeToEMachine(
      Triple(sys::getProcessTriple()).getArch());
  return Machine;
}

Error ElfObject::index() {
  auto File = ElfFile::create(Buffer->getMemBufferRef().getBuffer());
  if (!File)
    return File.takeError();
  const ElfFile::Elf_Ehdr &Header = File->getHeader();
  if (!Header.checkMagic() || Header.getFileClass() != ELFCLASS64 ||
      Header.e_type != ET_REL || Header.e_machine != expectedMachine() ||
      Header.e_shoff % alignof(Elf64_Shdr))
    return createStringError("not an ELF object file for this processor");
  auto Headers = File->sections();
  if (!Headers)
    return Headers.takeError();

  ArrayRef<ElfFile::Elf_Word> LargeIndices;
  for (const ElfFile::Elf_Shdr &H : *Headers) {
    Section &S = Sections.emplace_back();
    S.Header = editable<Elf64_Shdr>(&H);
    if (Error E = File->getSectionName(H).moveInto(S.Name))
      return E;
    if ((H.sh_addralign && !isPowerOf2_64(H.sh_addralign)) ||
        (H.sh_type == SHT_SYMTAB && H.sh_offset % alignof(Elf64_Sym)))
      return createStringError("a section is misaligned");
    if (H.sh_type == SHT_SYMTAB_SHNDX)
      if (Error E = File->getSHNDXTable(H).moveInto(LargeIndices))
        return E;
    if (H.sh_type == SHT_NOBITS || H.sh_type == SHT_NULL)
      continue;
    auto Bytes = File->getSectionContents(H);
    if (!Bytes)
      return Bytes.takeError();
    S.Bytes = {editable<uint8_t>(Bytes->data()), Bytes->size()};
  }

  for (const ElfFile::Elf_Shdr &H : *Headers)
    if (H.sh_type == SHT_SYMTAB)
      if (Error E = readSymbols(*File, H, LargeIndices, *this))
        return E;
  for (const ElfFile::Elf_Shdr &H : *Headers)
    if (Error E = H.sh_type == SHT_RELA    ? readRelocations(*File, H, *this)
                  : H.sh_type == SHT_GROUP ? readGroup(*File, H, *this)
                                           : Error::success())
      return E;
  return Error::success();
}

Expected<ElfObject> ElfObject::copyOf(MemoryBufferRef File) {
  ElfObject Object;
  Object.Buffer = WritableMemoryBuffer::getNewUninitMemBuffer(
      File.getBufferSize(), File.getBufferIdentifier());
  llvm::copy(File.getBuffer(), Object.Buffer->getBufferStart());
  if (Error E = Object.index())
    return createFileError(File.getBufferIdentifier(), std::move(E));
  return Object;
}

Expected<std::vector<ElfObject>> copyObjects(ArrayRef<MemoryBufferRef> Files) {
  std::vector<ElfObject> Objects(Files.size());
  for (auto [Object, File] : zip(Objects, Files))
    if (Error E = ElfObject::copyOf(File).moveInto(Object))
      return E;
  return Objects;
}

Definitions::Definitions(ArrayRef<ElfObject> Objects) {
  auto Wins = [](const ElfObject::Symbol &S) {
    return S.isStrong() && S.Entry->st_shndx != SHN_COMMON;
  };
  for (auto [Index, Object] : enumerate(Objects))
    for (const ElfObject::Symbol &S : Object.Symbols) {
      if (S.isLocal() || S.isUndefined())
        continue;
      Definition New{static_cast<unsigned>(Index), &S};
      Definition &Chosen = Globals.try_emplace(S.Name, New).first->second;
      if (Wins(S) && !Wins(*Chosen.Symbol))
        Chosen = New;
    }
}

std::optional<Definition> Definitions::find(StringRef Name) const {
  auto Found = Globals.find(Name);
  if (Found == Globals.end())
    return std::nullopt;
  return Found->second;
}

std::optional<Definition>
Definitions::resolve(unsigned Object, const ElfObject::Symbol &Symbol) const {
  if (Symbol.isLocal())
    return Definition{Object, &Symbol};
  return find(Symbol.Name);
}

} // namespace jitbench
