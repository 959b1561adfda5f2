double divide(double x = 1.5, double by = 1.0000000001) { return x / by; }
