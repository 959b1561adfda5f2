// GDB's JIT interface: a list of object files that a debugger reads on attach.

#include "Loader/Loader.h"

struct CodeEntry {
  CodeEntry *Next;
  CodeEntry *Previous;
  jitbench::protocol::Range Object;
};

struct Descriptor {
  uint32_t Version;
  uint32_t Action;
  CodeEntry *Changed;
  CodeEntry *First;
};

// NOLINTBEGIN: debuggers look for these names.
extern "C" {
[[gnu::used]] Descriptor __jit_debug_descriptor = {1, 0, nullptr, nullptr};
[[gnu::noinline, gnu::used]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}
}
// NOLINTEND

namespace jitbench::executor {

void announceToDebuggers(std::span<const Range> Objects) {
  constexpr uint32_t Register = 1;
  auto *Entry =
      static_cast<CodeEntry *>(mapPages(Objects.size() * sizeof(CodeEntry)));
  for (Range Object : Objects) {
    *Entry = {__jit_debug_descriptor.First, nullptr, Object};
    if (Entry->Next)
      Entry->Next->Previous = Entry;
    __jit_debug_descriptor = {1, Register, Entry, Entry};
    __jit_debug_register_code();
    ++Entry;
  }
}

} // namespace jitbench::executor
