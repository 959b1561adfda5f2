// Lets Frontend's records be serialized.

#ifndef JITBENCH_LIB_FRONTEND_RECORDS_H
#define JITBENCH_LIB_FRONTEND_RECORDS_H

#include "jitbench/Frontend/Unit.h"
#include "jitbench/Support/Serialize.h"

namespace jitbench {

// Structured bindings make the compiler check that no member is forgotten.
inline auto fields(Location &R) {
  auto &[A, B, C] = R;
  return std::tie(A, B, C);
}
inline auto fields(FoundBenchmark &R) {
  auto &[A, B, C, D, E, F, G, H, I] = R;
  return std::tie(A, B, C, D, E, F, G, H, I);
}
inline auto fields(PassedOver &R) {
  auto &[A, B, C] = R;
  return std::tie(A, B, C);
}
inline auto fields(Settable &R) {
  auto &[A, B, C, D, E, F, G] = R;
  return std::tie(A, B, C, D, E, F, G);
}
inline auto fields(Unit &R) {
  auto &[A, B, C, D, E, F, G, H, I] = R;
  return std::tie(A, B, C, D, E, F, G, H, I);
}
inline auto fields(CompileJob &R) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M, N] = R;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M, N);
}

} // namespace jitbench

#endif
