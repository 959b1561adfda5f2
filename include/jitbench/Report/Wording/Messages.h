// The kinds of message, and their words. This part of Report links no LLVM,
// since <jitbench/timeit.h> gives warnings too.

#ifndef JITBENCH_REPORT_WORDING_MESSAGES_H
#define JITBENCH_REPORT_WORDING_MESSAGES_H

#include "jitbench/Core/Message.h"
#include "jitbench/Core/Result.h"

namespace jitbench {

namespace msg {
enum Kind : int {
  Verbatim,
#define MESSAGE(Name, Text) Name,
#define WARNING(Name, Kind, Text, Remedy) Name,
#include "Messages.def"
};
} // namespace msg

std::string word(const Message &What, std::string_view Benchmark = "");
/// For a kind that is a WARNING.
Warning warning(const Message &What);

/// The first few.
std::string listNames(const std::vector<std::string> &Names);

/// Makes \p List longer by \p Next, with \p Joint between the two.
inline void extend(Message &List, msg::Kind Joint, const Message &Next) {
  List = List ? Message(Joint, List, Next) : Next;
}

} // namespace jitbench

#endif
