#pragma once

#include <algorithm>

// See parallel_for.h.
namespace tbb {

template <class Iterator, class... Order>
void parallel_sort(Iterator first, Iterator end, Order... order) {
    std::sort(first, end, order...);
}

}  // namespace tbb
