// The dynamic loader runs before the program is there, so an executor preloads
// a library that stands in for it. That has a TLS segment of the right shape,
// since thread-local variables are as fast as an executable's only in static
// TLS, and a symbol for all that other libraries need of the program.

#include "jitbench/Link/Layout.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

namespace {
struct Library {
  Elf64_Ehdr Header;
  Elf64_Phdr Load, DynamicSegment, ThreadLocal, Stack;
  Elf64_Dyn Dynamic[6];
};
} // namespace

template <typename T> static StringRef bytesOf(const std::vector<T> &Table) {
  return {reinterpret_cast<const char *>(Table.data()),
          Table.size() * sizeof(T)};
}

std::string makeStandInLibrary(const Layout &L, ArrayRef<ElfObject> Objects,
                               ArrayRef<std::string> Exports) {
  if (!L.ThreadLocals.Size && Exports.empty())
    return "";
  std::vector<Elf64_Sym> Symbols(1);
  std::string Names(1, '\0');
  auto Add = [&](StringRef Name, std::optional<uint64_t> ThreadOffset) {
    // A constructor that comes too early for the real thing should fault.
    constexpr uint64_t Unmapped = 8;
    Symbols.push_back(
        {.st_name = static_cast<uint32_t>(Names.size()),
         .st_shndx = static_cast<uint16_t>(ThreadOffset ? 1 : SHN_ABS),
         .st_value = ThreadOffset.value_or(Unmapped)});
    Symbols.back().setBindingAndType(STB_GLOBAL,
                                     ThreadOffset ? STT_TLS : STT_NOTYPE);
    Names.append(Name).push_back('\0');
  };
  if (L.ThreadLocals.Size)
    Add(protocol::ThreadLocalAnchor, 0);
  Definitions Defined(Objects);
  for (const std::string &Name : Exports)
    if (std::optional<Definition> D = Defined.find(Name);
        D && D->Symbol->Entry->getType() == STT_TLS)
      Add(Name,
          addressOf(Objects[D->Object], *D->Symbol) - L.ThreadLocals.Start);
    else
      Add(Name, std::nullopt);
  // One bucket, whose chain runs from the last symbol to the first.
  uint32_t Count = Symbols.size();
  std::vector<uint32_t> Hash{1, Count, Count - 1, 0};
  append_range(Hash, seq(Count - 1));

  constexpr uint32_t ReadWrite = PF_R | PF_W;
  uint64_t HashAt = sizeof(Library) + bytesOf(Symbols).size(),
           NamesAt = HashAt + bytesOf(Hash).size(),
           Values = alignTo(NamesAt + Names.size(), L.ThreadLocalAlignment);
  uint64_t Size = Values + L.ThreadLocalValues.Size;
  auto Segment = [](uint32_t Type, uint64_t At, uint64_t InFile,
                    uint64_t InMemory, uint64_t Alignment) {
    return Elf64_Phdr{Type, ReadWrite, At, At, At, InFile, InMemory, Alignment};
  };

  Library File = {
      .Header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_DYN,
                 .e_machine = expectedMachine(),
                 .e_version = EV_CURRENT,
                 .e_phoff = offsetof(Library, Load),
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_phentsize = sizeof(Elf64_Phdr),
                 .e_phnum = 4},
      .Load = Segment(PT_LOAD, 0, Size, Size, getpagesize()),
      .DynamicSegment = Segment(PT_DYNAMIC, offsetof(Library, Dynamic),
                                sizeof(File.Dynamic), sizeof(File.Dynamic), 8),
      .ThreadLocal = Segment(PT_TLS, Values, L.ThreadLocalValues.Size,
                             L.ThreadLocals.Size, L.ThreadLocalAlignment),
      .Stack = Segment(PT_GNU_STACK, 0, 0, 0, 0),
      .Dynamic = {{DT_HASH, {HashAt}},
                  {DT_SYMTAB, {sizeof(Library)}},
                  {DT_SYMENT, {sizeof(Elf64_Sym)}},
                  {DT_STRTAB, {NamesAt}},
                  {DT_STRSZ, {Names.size()}}}};
  std::string Bytes =
      (bytesOf(std::vector{File}) + bytesOf(Symbols) + bytesOf(Hash) + Names)
          .str();
  Bytes.resize(Size);
  return Bytes;
}

} // namespace jitbench
