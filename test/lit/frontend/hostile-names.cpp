// The harness survives the snippet's macros, names and warning flags.
// RUN: %quick %s -std=c++11 -Weverything -Wno-c++98-compat-pedantic -Wno-missing-prototypes -Wno-keyword-macro -Wno-unused-macros -Wno-missing-variable-declarations -Wno-header-hygiene -Werror 2>&1 | FileCheck %s
// RUN: %quick %s -std=c++14 -O0 2>&1 | FileCheck %s
// RUN: %quick %s -std=c++26 -fno-exceptions -fno-rtti %if x86_64 %{-masm=intel%} 2>&1 | FileCheck %s
// RUN: %quick %s --variant=g++ 2>&1 | FileCheck %s
// CHECK-NOT: <jitbench>
// CHECK: count {{.*}} 3 ×
// CHECK-NEXT: size {{.*}} 3 ×
#include <algorithm>
#include <vector>
using namespace std;
#define int long
#define T 1
#define R 2
#define Type 3
#define At 4
static int loop = 2;
int count(int n = T + R) { return n * loop; }
int size(vector<int> v = vector<int>(Type, At)) { return v[0]; }
#define do 5
#define static 6
#define void 7
#define size 8
#define used 9
