// The C++ library's own allocations use the program's operator new too.
// RUN: %as-native %s
// RUN: %as-native %s -stdlib=libc++
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

int made;
void *operator new(std::size_t size) { ++made; return std::malloc(size); }
void operator delete(void *at) noexcept { std::free(at); }
void operator delete(void *at, std::size_t) noexcept { std::free(at); }

int main() {
  int before = made;
  std::runtime_error error("a message that the library has to copy to the heap");
  std::ostringstream text;
  for (int i = 0; i < 500; ++i) text << i;
  std::printf("%d\n", made - before);
}
