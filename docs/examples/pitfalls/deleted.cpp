#include <cmath>

void unused(double x = 2) { double root = x / 3; (void)root; }
double folded() { return std::sqrt(2.0); }
double measured(double x = 2) { return std::sqrt(x); }
