// What all parts of the executor use. It links nothing but libc, so that a
// snippet can bring any C++ library, and leaves the heap alone, so that a
// snippet finds it as a fresh program would.

#ifndef JITBENCH_EXECUTOR_EXECUTOR_H
#define JITBENCH_EXECUTOR_EXECUTOR_H

#include "jitbench/ABI/Protocol.h"
#include "jitbench/Target/Runtime.h"
#include "jitbench/Target/Translator.h"
#include <span>

namespace jitbench::executor {

using namespace protocol;
using namespace target;

template <typename T> T *pointerTo(uint64_t Address) {
  return reinterpret_cast<T *>(Address);
}
template <typename T> uint64_t addressOf(T *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}
template <typename T> std::span<T> arrayIn(Range R) {
  return {pointerTo<T>(R.Start), R.Size / sizeof(T)};
}

inline void writeAll(int FD, const void *Data, size_t Size) {
  transfer(static_cast<const char *>(Data), Size,
           [FD](const char *At, size_t Left) { return write(FD, At, Left); });
}

/// Runs \p Body outside the translator, if that is at work. Gives whether it
/// is.
template <typename Function> bool natively(Function Body) {
  return callNatively([](void *Own) { (*static_cast<Function *>(Own))(); },
                      static_cast<void *>(&Body));
}

/// The node after \p N and its parts.
template <typename Node> Node *nextAfter(Node *N) { return N + N->Span; }

inline bool records(const values::Plan &P) {
  return P.Purpose >= values::Mode::Record;
}

/// In a worker, its own.
inline Mailbox *Box;

} // namespace jitbench::executor

#endif
