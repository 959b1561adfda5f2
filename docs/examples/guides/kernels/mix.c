unsigned mix(unsigned x) { return (x ^ x >> 15) * 0x2c1b3c6d; }
