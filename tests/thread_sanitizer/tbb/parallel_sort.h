#pragma once

#include <algorithm>

// See parallel_for.h.
namespace tbb {

template <class Iterator>
void parallel_sort(Iterator first, Iterator end) {
    std::sort(first, end);
}

}  // namespace tbb
