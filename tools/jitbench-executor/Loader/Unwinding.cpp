// Shows unwinders the program's tables, where they look for any other's. That
// keeps exceptions on their native path; __register_frame would add a lock and
// a second search to every frame.

#include "Loader/Loader.h"
#include "Timing/Timing.h"
#include <dlfcn.h>
#include <link.h>

using namespace jitbench::executor;

/// The start of glibc's dl_find_object, which headers before 2.35 lack.
struct FoundObject {
  uint64_t Flags, Start, End;
  link_map *Map;
  uint64_t UnwindIndex;
};

/// A library's constructor may throw before the executor's have run, so this
/// binds at the first use.
template <typename Function>
static Function *inLibc(Function *&Known, const char *Name) {
  if (!Known)
    Known = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
  return Known;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): libraries call it.
int findObject(void *Address, FoundObject *Result) asm("_dl_find_object");

int findObject(void *Address, FoundObject *Result) {
  static decltype(findObject) *Original;
  uint64_t Distance = addressOf(Address) - originalOf(addressOf(Address));
  if (!Program.Code.contains(addressOf(Address) - Distance))
    return inLibc(Original, "_dl_find_object")(Address, Result);
  if (Distance)
    natively([&] { prepareUnwinding(addressOf(Address)); });
  *Result = {0, Program.Code.Start + Distance, Program.Code.end() + Distance,
             _r_debug.r_map, Program.UnwindIndex + Distance};
  return 0;
}

/// For an unwinder that was built against an older glibc.
// NOLINTNEXTLINE: glibc's name and signature.
int dl_iterate_phdr(int (*Visit)(dl_phdr_info *, size_t, void *), void *Data) {
  static decltype(dl_iterate_phdr) *Original;
  const Elf64_Phdr Segments[] = {
      {.p_type = PT_LOAD,
       .p_flags = PF_R | PF_X,
       .p_vaddr = 0,
       .p_memsz = Program.Code.Size},
      {.p_type = PT_GNU_EH_FRAME,
       .p_flags = PF_R,
       .p_vaddr = Program.UnwindIndex - Program.Code.Start,
       .p_memsz = Program.Variables.end() - Program.UnwindIndex}};
  dl_phdr_info Own{Program.Code.Start, "", Segments, std::size(Segments)};
  // Without the later members, no unwinder's cache keeps these segments.
  if (int Found = Program.Code.Size
                      ? Visit(&Own, offsetof(dl_phdr_info, dlpi_adds), Data)
                      : 0)
    return Found;
  return inLibc(Original, "dl_iterate_phdr")(Visit, Data);
}
