// What the kernel and the dynamic loader know of this process's memory.

#include "Memory/Memory.h"
#include "jitbench/Target/Translator.h"
#include <cstring>
#include <fcntl.h>
#include <link.h>

// NOLINTNEXTLINE: glibc's name, since 2.35.
extern "C" [[gnu::weak]] const ptrdiff_t __rseq_offset;

namespace jitbench::executor {

std::span<const Mapping> listMappings() {
  constexpr size_t MaxBytes = 16 << 20, MaxMappings = 1 << 17;
  static char *Text;
  static List<Mapping, MaxMappings> All;
  if (!Text) {
    Text = static_cast<char *>(mapPages(MaxBytes));
    All.add({});
  }
  int Maps = open("/proc/self/maps", O_RDONLY);
  size_t Size = 0;
  for (ssize_t More = 0; (More = read(Maps, Text + Size, MaxBytes - Size)) > 0;)
    Size += More;
  close(Maps);
  Text[Size] = '\0';

  // A line is "start-end rwxp offset device inode path".
  All.clear();
  char *Rest = nullptr;
  for (char *Line = strtok_r(Text, "\n", &Rest); Line;
       Line = strtok_r(nullptr, "\n", &Rest)) {
    uint64_t Start = std::strtoull(Line, &Line, 16),
             End = std::strtoull(Line + 1, &Line, 16);
    const char *Name = Line + std::strcspn(Line, "/[");
    All.add({{Start, End - Start},
             Line[1] == 'r',
             Line[2] == 'w',
             Line[3] == 'x',
             Line[4] == 's',
             *Name == '/',
             Name});
  }
  return All;
}

PageMap::PageMap() : FD(open("/proc/self/pagemap", O_RDONLY)) {}

std::span<const PageState> PageMap::statesFrom(uint64_t Start,
                                               uint64_t End) const {
  constexpr size_t AtOnce = 2048;
  constexpr uint64_t Present = 1ULL << 63, Swapped = 1ULL << 62,
                     Exclusive = 1ULL << 56;
  static uint64_t Entries[AtOnce];
  static PageState States[AtOnce];
  uint64_t First = Start / getpagesize();
  size_t Count = std::min(AtOnce, (End - 1) / getpagesize() + 1 - First);
  if (pread(FD, Entries, Count * sizeof(uint64_t),
            static_cast<off_t>(First * sizeof(uint64_t))) <= 0)
    std::abort();
  for (size_t I = 0; I < Count; ++I)
    States[I] = Entries[I] & (Swapped | Exclusive) ? PageState::Exclusive
                : Entries[I] & Present             ? PageState::Shared
                                                   : PageState::Absent;
  return {States, Count};
}

/// Ranges whose owner is not the heap. Of two that overlap, the first counts.
static List<Region, 1 << 14> Claims;

static void claim(Range Addresses, Region::Owner Whose) {
  constexpr uint64_t Word = sizeof(uint64_t);
  uint64_t Start = Addresses.Start & -Word;
  if (Addresses.Size)
    Claims.add(
        {{Start, ((Addresses.end() + Word - 1) & -Word) - Start}, Whose});
}

static int claimLibrary(dl_phdr_info *Library, size_t Size, void *) {
  // The program's image is listed in a shorter record.
  if (Size == offsetof(dl_phdr_info, dlpi_adds))
    return 0;
  std::span Segments(Library->dlpi_phdr, Library->dlpi_phnum);
  for (const Elf64_Phdr &Segment : Segments) {
    if (Segment.p_type == PT_TLS && !*Library->dlpi_name)
      claim({addressOf(Library->dlpi_tls_data), Segment.p_memsz},
            Region::Executor);
    if (Segment.p_type != PT_DYNAMIC)
      continue;
    // Were lazily bound functions unbound again, each call would bind them.
    constexpr uint64_t Reserved = 3;
    uint64_t Table = 0, Entries = Reserved;
    for (const auto *D =
             pointerTo<const Elf64_Dyn>(Library->dlpi_addr + Segment.p_vaddr);
         D->d_tag != DT_NULL; ++D)
      if (D->d_tag == DT_PLTGOT)
        Table = D->d_un.d_ptr;
      else if (D->d_tag == DT_PLTRELSZ)
        Entries += D->d_un.d_val / sizeof(Elf64_Rela);
    claim({Table, Entries * sizeof(uint64_t)}, Region::Executor);
  }
  uint64_t Page = getpagesize();
  for (const Elf64_Phdr &Segment : Segments)
    if (uint64_t Start = Library->dlpi_addr + Segment.p_vaddr;
        Segment.p_type == PT_LOAD && Segment.p_flags & PF_W)
      claim({Start & -Page,
             ((Start + Segment.p_memsz + Page - 1) & -Page) - (Start & -Page)},
            *Library->dlpi_name ? Region::Library : Region::Executor);
  return 0;
}

static void listClaims() {
  Claims.clear();
  // The kernel writes the number of the CPU here.
  constexpr uint64_t SequenceBytes = 32;
  if (&__rseq_offset)
    claim(
        {addressOf(__builtin_thread_pointer()) + __rseq_offset, SequenceBytes},
        Region::Executor);
  if (const void *Word = threadLocalWord())
    claim({addressOf(Word), sizeof(Word)}, Region::Executor);
  claim(Program.Variables, Region::Variables);
  claim(SharedInputs, Region::Variables);
  claim(threadLocals(), Region::Variables);
  // Copies of the code make the constants writable.
  claim({Program.Code.end(), Program.Variables.Start - Program.Code.end()},
        Region::Executor);
  dl_iterate_phdr(claimLibrary, nullptr);
  for (Range Own : ownPages())
    claim(Own, Region::Executor);
}

std::span<const Region> listRegions() {
  static List<Region, 1 << 17> All;
  // Each list needs its pages before those are listed.
  All.add({});
  All.clear();
  std::span<const Mapping> Mappings = listMappings();
  listClaims();
  for (const Mapping &M : Mappings) {
    if (!M.Writable || M.Executable || M.Shared)
      continue;
    for (uint64_t At = M.Addresses.Start, End = 0; At < M.Addresses.end();
         At = End) {
      const Region *Own = std::ranges::find_if(
          Claims, [&](const Region &R) { return R.Addresses.contains(At); });
      End = M.Addresses.end();
      for (const Region &R : Claims)
        for (uint64_t Edge : {R.Addresses.Start, R.Addresses.end()})
          End = Edge > At ? std::min(End, Edge) : End;
      Region::Owner Whose = Own != Claims.end()               ? Own->Whose
                            : !std::strcmp(M.Name, "[stack]") ? Region::Executor
                                                              : Region::Heap;
      if (Whose != Region::Executor)
        All.add({{At, End - At}, Whose, M.HasFile});
    }
  }
  return All;
}

} // namespace jitbench::executor
