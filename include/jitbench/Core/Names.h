// The words by which enumerators appear in options and results files.

#ifndef JITBENCH_CORE_NAMES_H
#define JITBENCH_CORE_NAMES_H

#include <array>
#include <optional>
#include <string_view>

namespace jitbench {

/// An enum opts in with a `namesOf(Enum)` overload that returns its words in
/// the order of its enumerators.
template <typename... Words> constexpr auto words(Words... All) {
  return std::array<std::string_view, sizeof...(Words)>{All...};
}

template <typename Enum> constexpr std::string_view nameOf(Enum Value) {
  return namesOf(Value)[static_cast<size_t>(Value)];
}

template <typename Enum>
constexpr std::optional<Enum> fromName(std::string_view Name) {
  auto Names = namesOf(Enum());
  for (size_t I = 0; I < Names.size(); ++I)
    if (Names[I] == Name)
      return static_cast<Enum>(I);
  return std::nullopt;
}

} // namespace jitbench

#endif
