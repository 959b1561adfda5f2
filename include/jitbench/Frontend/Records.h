// Lets Frontend's records be serialized.

#ifndef JITBENCH_FRONTEND_RECORDS_H
#define JITBENCH_FRONTEND_RECORDS_H

#include "jitbench/Harness/Unit.h"
#include "jitbench/Support/Serialize.h"

namespace jitbench {

// Structured bindings make the compiler check that no member is forgotten.
#define JITBENCH_FIELDS(Type, ...)                                             \
  inline auto fields(Type &Record) {                                           \
    auto &[__VA_ARGS__] = Record;                                              \
    return std::tie(__VA_ARGS__);                                              \
  }
JITBENCH_FIELDS(Location, A, B, C)
JITBENCH_FIELDS(Assignment, A, B)
JITBENCH_FIELDS(Shape, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S,
                T, U)
JITBENCH_FIELDS(StandIn, A, B, C, D)
JITBENCH_FIELDS(FoundBenchmark, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P,
                Q, R, S, T, U, V, W)
JITBENCH_FIELDS(PassedOver, A, B, C, D, E)
JITBENCH_FIELDS(Settable, A, B, C, D, E, F, G, H, I, J)
JITBENCH_FIELDS(UsedLibrary, A, B, C, D)
JITBENCH_FIELDS(Unit, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P)
JITBENCH_FIELDS(CompileJob, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q,
                R, S, T, U, V, W, X, Y, Z, AA, AB, AC, AD, AE, AF, AG)

} // namespace jitbench

#endif
