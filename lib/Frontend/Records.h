// Lets Frontend's records be serialized.

#ifndef JITBENCH_LIB_FRONTEND_RECORDS_H
#define JITBENCH_LIB_FRONTEND_RECORDS_H

#include "jitbench/Harness/Unit.h"
#include "jitbench/Support/Serialize.h"

namespace jitbench {

// Structured bindings make the compiler check that no member is forgotten.
inline auto fields(Location &Record) {
  auto &[A, B, C] = Record;
  return std::tie(A, B, C);
}
inline auto fields(Assignment &Record) {
  auto &[A, B] = Record;
  return std::tie(A, B);
}
inline auto fields(Shape &Record) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M, N] = Record;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M, N);
}
inline auto fields(FoundBenchmark &Record) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V] =
      Record;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U,
                  V);
}
inline auto fields(PassedOver &Record) {
  auto &[A, B, C, D, E] = Record;
  return std::tie(A, B, C, D, E);
}
inline auto fields(Settable &Record) {
  auto &[A, B, C, D, E, F, G, H, I, J] = Record;
  return std::tie(A, B, C, D, E, F, G, H, I, J);
}
inline auto fields(Unit &Record) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M, N] = Record;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M, N);
}
inline auto fields(CompileJob &Record) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X,
         Y, Z, AA, AB] = Record;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U,
                  V, W, X, Y, Z, AA, AB);
}

namespace values {
inline auto fields(Node &Record) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W,
         X] = Record;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U,
                  V, W, X);
}
} // namespace values

} // namespace jitbench

#endif
