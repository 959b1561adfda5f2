// Something to be said, as a kind and its details. Report/Wording has the
// words.

#ifndef JITBENCH_CORE_MESSAGE_H
#define JITBENCH_CORE_MESSAGE_H

#include <concepts>
#include <string>
#include <vector>

namespace jitbench {

namespace msg {
enum Kind : int;
} // namespace msg

struct Message {
  Message() = default;
  /// A name, a figure, or a sentence from a saved file.
  Message(const std::convertible_to<std::string_view> auto &Text)
      : Text(std::string_view(Text)) {}
  Message(std::integral auto Number) : Text(std::to_string(Number)) {}
  Message(msg::Kind Kind, const auto &...Details)
      : Kind(Kind), Details{Message(Details)...} {}

  explicit operator bool() const { return Kind || !Text.empty(); }
  bool operator==(const Message &) const = default;

  /// Zero for one that is just its Text.
  msg::Kind Kind = {};
  std::string Text;
  std::vector<Message> Details;
};

enum class Severity { Remark, Warning };

struct Note {
  Message What;
  /// The title of the one that it is about, if any.
  std::string Benchmark;
  Severity Level = Severity::Remark;

  bool operator==(const Note &) const = default;
};

} // namespace jitbench

#endif
