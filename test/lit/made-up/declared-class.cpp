// An object of a class that is only declared cannot be made up.
// RUN: %exits 2 jitbench %s | FileCheck %s
// CHECK: 'measure' takes 'const Handle &shape', which cannot be made up; {{.*}}default arguments
struct Handle;
int area(const Handle &);
int measure(const Handle &shape) { return area(shape); }
