// The part of a static linker's work on x86-64 that JITLink leaves undone.

#ifndef JITBENCH_LIB_JIT_RELOCATIONSX86_64_H
#define JITBENCH_LIB_JIT_RELOCATIONSX86_64_H

#include "jitbench/JIT/Program.h"
#include "jitbench/JIT/Protocol.h"
#include "jitbench/Object/ElfObject.h"

namespace jitbench {

/// Gives a thread-local variable's distance from the thread pointer.
using ThreadOffsetFinder =
    llvm::function_ref<std::optional<int64_t>(const ElfObject::Symbol &)>;

/// Rewrites every thread-local access into an executable's local-exec form.
llvm::Error relaxThreadLocals(ElfObject &Object, ThreadOffsetFinder OffsetOf);

/// Finds where the 32-bit fields of the objects' relocations can reach.
llvm::Expected<protocol::Placement>
choosePlacement(llvm::MutableArrayRef<ElfObject> Objects, const Program &P);

} // namespace jitbench

#endif
