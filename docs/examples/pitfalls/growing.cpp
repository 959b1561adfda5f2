#include <algorithm>
#include <vector>

std::vector<int> queue;
void keeps_growing() { queue.insert(queue.begin(), 1); }
void same_size(std::vector<int> v = std::vector<int>(1000)) { v.insert(v.begin(), 1); }
