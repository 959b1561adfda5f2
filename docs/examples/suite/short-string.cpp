// Counts are exact, so these gates hold on any machine, however busy.
// EXPECT: copy == 0 allocations
// EXPECT: copy < 100 instructions
#include <string>

std::string copy(const std::string &text = "short") { return text; }
