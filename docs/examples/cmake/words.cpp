#include "words.h"
#include <cstring>

int count_words(const std::string &text, const char *separators) {
  int count = 0;
  bool within = false;
  for (char c : text) {
    bool letter = !std::strchr(separators, c);
    count += letter && !within;
    within = letter;
  }
  return count;
}
