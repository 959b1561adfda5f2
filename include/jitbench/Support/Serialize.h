// Records as bytes, for other processes of this very version to read. A record
// is a type for which fields() ties its members together, or else plain bytes.

#ifndef JITBENCH_SUPPORT_SERIALIZE_H
#define JITBENCH_SUPPORT_SERIALIZE_H

#include "llvm/ExecutionEngine/Orc/Shared/SimplePackedSerialization.h"
#include <map>

namespace jitbench {
/// The one SPS tag, under which a value's own type decides its layout.
struct SPSValue;
struct SPSBytes;
} // namespace jitbench

template <typename T>
class llvm::orc::shared::SPSSerializationTraits<jitbench::SPSBytes, T> {
public:
  static size_t size(const T &) { return sizeof(T); }
  static bool serialize(SPSOutputBuffer &Out, const T &Value) {
    return Out.write(reinterpret_cast<const char *>(&Value), sizeof(T));
  }
  static bool deserialize(SPSInputBuffer &In, T &Value) {
    return In.read(reinterpret_cast<char *>(&Value), sizeof(T));
  }
};

template <typename Key, typename Value>
class llvm::orc::shared::TrivialSPSSequenceSerialization<jitbench::SPSValue,
                                                         std::map<Key, Value>> {
public:
  // NOLINTNEXTLINE(readability-identifier-naming)
  static constexpr bool available = true;
};

template <typename Key, typename Value>
class llvm::orc::shared::TrivialSPSSequenceDeserialization<
    jitbench::SPSValue, std::map<Key, Value>> {
public:
  // NOLINTNEXTLINE(readability-identifier-naming)
  static constexpr bool available = true;
  using element_type = std::pair<Key, Value>;

  static void reserve(std::map<Key, Value> &, uint64_t) {}
  static bool append(std::map<Key, Value> &To, element_type Next) {
    return To.insert(std::move(Next)).second;
  }
};

template <typename T>
class llvm::orc::shared::SPSSerializationTraits<jitbench::SPSValue, T> {
  template <typename> using Tag = jitbench::SPSValue;
  using AnyBits [[gnu::may_alias]] = uint64_t;

  /// Calls \p Do with an SPSArgList, and the arguments for it.
  template <typename Action> static auto visit(T &Value, Action Do) {
    [[maybe_unused]] auto Each = [&](auto &...Members) {
      return Do(SPSArgList<Tag<decltype(Members)>...>(), Members...);
    };
    if constexpr (std::is_integral_v<T>)
      return Do(SPSArgList<T>(), Value);
    else if constexpr (std::is_same_v<T, double>)
      return Do(SPSArgList<uint64_t>(), reinterpret_cast<AnyBits &>(Value));
    else if constexpr (std::is_enum_v<T>)
      return Do(SPSArgList<int32_t>(), reinterpret_cast<int32_t &>(Value));
    else if constexpr (std::is_same_v<T, std::string>)
      return Do(SPSArgList<SPSString>(), Value);
    else if constexpr (requires { Value.clear(); })
      return Do(SPSArgList<SPSSequence<jitbench::SPSValue>>(), Value);
    else if constexpr (requires { Value.second; })
      return Each(Value.first, Value.second);
    else if constexpr (requires { fields(Value); })
      return std::apply(Each, fields(Value));
    else if constexpr (std::is_trivially_copyable_v<T>)
      return Do(SPSArgList<jitbench::SPSBytes>(), Value);
    else if constexpr (requires { Value.has_value(); })
      return Do(SPSArgList<SPSOptional<jitbench::SPSValue>>(), Value);
    else
      return std::apply(Each, Value);
  }

public:
  static size_t size(const T &Value) {
    return visit(const_cast<T &>(Value),
                 [](auto List, auto &...All) { return List.size(All...); });
  }
  static bool serialize(SPSOutputBuffer &Out, const T &Value) {
    return visit(const_cast<T &>(Value), [&](auto List, auto &...All) {
      return List.serialize(Out, All...);
    });
  }
  static bool deserialize(SPSInputBuffer &In, T &Value) {
    return visit(Value, [&](auto List, auto &...All) {
      return List.deserialize(In, All...);
    });
  }
};

namespace jitbench {

template <typename T> std::string pack(const T &Value) {
  using namespace llvm::orc::shared;
  std::string Bytes(SPSArgList<SPSValue>::size(Value), '\0');
  SPSOutputBuffer Out(Bytes.data(), Bytes.size());
  SPSArgList<SPSValue>::serialize(Out, Value);
  return Bytes;
}

/// Nothing if \p Bytes end too soon.
template <typename T> std::optional<T> unpack(llvm::StringRef Bytes) {
  using namespace llvm::orc::shared;
  T Value;
  SPSInputBuffer In(Bytes.data(), Bytes.size());
  if (!SPSArgList<SPSValue>::deserialize(In, Value))
    return std::nullopt;
  return Value;
}

} // namespace jitbench

#endif
