#pragma once

#include <future>

// See parallel_for.h.
namespace tbb {

template <class First, class Second>
void parallel_invoke(const First& first, const Second& second) {
    std::future<void> other = std::async(std::launch::async, second);
    first();
    other.get();
}

}  // namespace tbb
