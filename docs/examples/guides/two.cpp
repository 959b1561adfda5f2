#include <string>

std::string appended(int n = 100) {
  std::string s;
  for (int i = 0; i < n; ++i) s += 'x';
  return s;
}

std::string filled(int n = 100) { return std::string(n, 'x'); }
