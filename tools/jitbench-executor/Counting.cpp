// Counts the basic blocks that all threads execute within timed sections.

#include "Executor.h"
#include "jitbench/Target/Translator.h"

namespace jitbench::executor {

// NOLINTNEXTLINE: the linker's names.
extern "C" const char __start_jitbench_quiet[], __stop_jitbench_quiet[];

void prepareCounting() {
  startTranslating(addressOf(__start_jitbench_quiet),
                   addressOf(__stop_jitbench_quiet));
}

/// Its work depends on the number of blocks, and so must not be counted.
[[gnu::section("jitbench_quiet"), gnu::noinline]] void countBlocks(bool Begin) {
  for (uint32_t Thread = 0; Thread < Translated.ThreadCount; ++Thread)
    for (uint32_t I = 0; I < Translated.BlockCount; ++I) {
      uint64_t Count = *static_cast<const volatile uint64_t *>(
          Translated.Counts[Thread] + I);
      Translated.Blocks[I].Count += Begin ? -Count : Count;
    }
}

void reportBlocks(int FD) {
  for (Block &Each : std::span(Translated.Blocks, Translated.BlockCount)) {
    if (!Each.Count)
      continue;
    Each.InProgram = Program.Code.contains(Each.Address);
    writeAll(FD, &Each, sizeof(Each));
    writeAll(FD, pointerTo<void>(Each.Address), Each.Size);
    Each.Count = 0;
  }
}

} // namespace jitbench::executor
