unsigned char checksum(const unsigned char *bytes, int n) {
  unsigned char sum = 0;
  for (int i = 0; i < n; ++i) sum += bytes[i];
  return sum;
}
