// Takes the place of the macro by which a source asks for a library's
// implementation, which is compiled apart so that an edit does not cost that
// again. The source may rely on what the implementation includes.

#ifndef JITBENCH_ADAPTERS_IMPLIED_H
#define JITBENCH_ADAPTERS_IMPLIED_H

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <tuple>
#include <vector>

#endif
