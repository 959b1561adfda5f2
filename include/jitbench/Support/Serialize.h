// Records as bytes, for other processes of this very build to read.

#ifndef JITBENCH_LIB_FRONTEND_PACK_H
#define JITBENCH_LIB_FRONTEND_PACK_H

#include "jitbench/Frontend/Unit.h"
#include "llvm/ADT/StringRef.h"
#include <cstring>
#include <tuple>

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
  auto &[A, B, C, D, E, F, G, H] = R;
  return std::tie(A, B, C, D, E, F, G, H);
}
inline auto fields(CompileJob &R) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M] = R;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M);
}

/// Passes each run of bytes in \p Value to \p Visit. Sizes come before
/// contents, so a visitor that overwrites them makes the containers follow.
template <typename T, typename Visitor> void walk(T &Value, Visitor &Visit) {
  if constexpr (std::is_scalar_v<T>) {
    Visit(&Value, sizeof(Value));
  } else if constexpr (requires { Value.resize(0); }) {
    size_t Size = Value.size();
    walk(Size, Visit);
    Value.resize(Size);
    if constexpr (std::is_same_v<T, std::string>)
      Visit(Value.data(), Size);
    else
      for (auto &Element : Value)
        walk(Element, Visit);
  } else {
    std::apply([&](auto &...Members) { (walk(Members, Visit), ...); },
               fields(Value));
  }
}

template <typename T> std::string pack(T Value) {
  std::string Bytes;
  auto Append = [&](void *Data, size_t Size) {
    Bytes.append(static_cast<char *>(Data), Size);
  };
  walk(Value, Append);
  return Bytes;
}

/// \p Bytes must be whole, as pack() made them.
template <typename T> T unpack(llvm::StringRef Bytes) {
  T Value;
  auto Take = [&](void *Data, size_t Size) {
    std::memcpy(Data, Bytes.data(), Size);
    Bytes = Bytes.drop_front(Size);
  };
  walk(Value, Take);
  return Value;
}

} // namespace jitbench

#endif
