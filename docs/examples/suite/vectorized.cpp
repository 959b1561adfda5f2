// The vectorizer has to keep paying off on a plain reduction.
// EXPECT: vectorized < 0.5 * scalar
unsigned char bytes[4096];

unsigned char vectorized() {
  unsigned char sum = 0;
  for (unsigned char byte : bytes) sum += byte;
  return sum;
}

unsigned char scalar() {
  unsigned char sum = 0;
#pragma clang loop vectorize(disable)
  for (unsigned char byte : bytes) sum += byte;
  return sum;
}
