// EXPECT: count == 0 allocations
#include <words.h>

int count(const std::string &text = "one, two and three") { return count_words(text); }
