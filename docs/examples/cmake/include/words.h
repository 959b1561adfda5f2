#pragma once
#include <string>

int count_words(const std::string &text, const char *separators = SEPARATORS);
