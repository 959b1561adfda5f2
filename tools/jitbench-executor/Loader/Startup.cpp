// Does for the program what the dynamic loader and libc do for an executable.

#include "Loader/Loader.h"
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace jitbench::executor {

Startup Program;

/// The stand-in library's image is what each new thread starts from.
static int fillThreadLocals(dl_phdr_info *Library, size_t, void *Anchor) {
  if (Library->dlpi_tls_data != Anchor)
    return 0;
  for (const Elf64_Phdr &Segment :
       std::span(Library->dlpi_phdr, Library->dlpi_phnum))
    if (Segment.p_type == PT_TLS)
      for (void *Copy :
           {Anchor, pointerTo<void>(Library->dlpi_addr + Segment.p_vaddr)})
        std::memcpy(Copy, pointerTo<void>(Program.ThreadLocals.Start),
                    Program.ThreadLocals.Size);
  return 1;
}

static void runFinalizers() {
  auto Finalizers = arrayIn<void (*)()>(Program.FiniArray);
  for (size_t I = Finalizers.size(); I > 0; --I)
    Finalizers[I - 1]();
}

void runStartup(int Argc, char **Argv) {
  if (Program.ThreadLocals.Size)
    dl_iterate_phdr(fillThreadLocals, dlsym(RTLD_DEFAULT, ThreadLocalAnchor));
  for (const IndirectFunction &F :
       arrayIn<const IndirectFunction>(Program.IndirectFunctions))
    *pointerTo<uint64_t>(F.Slot) = pointerTo<uint64_t()>(F.Resolver)();
  interpose();
  std::atexit(runFinalizers);
  for (auto Initializer :
       arrayIn<void (*)(int, char **, char **)>(Program.InitArray))
    Initializer(Argc, Argv, environ);
}

} // namespace jitbench::executor
