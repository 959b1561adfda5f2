#include "jitbench/Link/ThreadLocalLibrary.h"
#include <cstring>

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

namespace {
struct Library {
  Elf64_Ehdr Header;
  Elf64_Phdr Load, DynamicSegment, ThreadLocal, Stack;
  Elf64_Dyn Dynamic[6];
  Elf64_Sym Symbols[2];
  /// One bucket, whose chain holds the anchor.
  uint32_t Hash[5];
  char Names[1 + sizeof(protocol::ThreadLocalAnchor)];
};
} // namespace

std::string makeThreadLocalLibrary(const Layout &L) {
  constexpr uint64_t PageSize = 4096;
  constexpr uint32_t ReadWrite = PF_R | PF_W;
  uint64_t Values = alignTo(sizeof(Library), L.ThreadLocalAlignment);
  uint64_t Size = Values + L.ThreadLocalValues.Size;
  auto Segment = [](uint32_t Type, uint64_t At, uint64_t InFile,
                    uint64_t InMemory, uint64_t Alignment) {
    return Elf64_Phdr{Type, ReadWrite, At, At, At, InFile, InMemory, Alignment};
  };

  Library File = {
      .Header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_DYN,
                 .e_machine = hostMachine(),
                 .e_version = EV_CURRENT,
                 .e_phoff = offsetof(Library, Load),
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_phentsize = sizeof(Elf64_Phdr),
                 .e_phnum = 4},
      .Load = Segment(PT_LOAD, 0, Size, Size, PageSize),
      .DynamicSegment = Segment(PT_DYNAMIC, offsetof(Library, Dynamic),
                                sizeof(File.Dynamic), sizeof(File.Dynamic), 8),
      .ThreadLocal = Segment(PT_TLS, Values, L.ThreadLocalValues.Size,
                             L.ThreadLocals.Size, L.ThreadLocalAlignment),
      .Stack = Segment(PT_GNU_STACK, 0, 0, 0, 0),
      .Dynamic = {{DT_HASH, {offsetof(Library, Hash)}},
                  {DT_SYMTAB, {offsetof(Library, Symbols)}},
                  {DT_SYMENT, {sizeof(Elf64_Sym)}},
                  {DT_STRTAB, {offsetof(Library, Names)}},
                  {DT_STRSZ, {sizeof(File.Names)}}},
      .Symbols = {{}, {.st_name = 1, .st_shndx = 1}},
      .Hash = {1, 2, 1, 0, 0}};
  File.Symbols[1].setBindingAndType(STB_GLOBAL, STT_TLS);
  llvm::copy(protocol::ThreadLocalAnchor, File.Names + 1);

  std::string Bytes(Size, '\0');
  std::memcpy(Bytes.data(), &File, sizeof(File));
  return Bytes;
}

} // namespace jitbench
