#pragma once

#include <tbb/blocked_range.h>
#include <tbb/partitioner.h>

#include <algorithm>
#include <future>
#include <vector>

// ThreadSanitizer cannot see inside the system's TBB, so it would take every loop for a race. Under the `threads`
// preset this header comes first, and runs the same bodies on threads that the sanitizer can follow.
namespace tbb {

template <class Index, class Body>
void parallel_for(const blocked_range<Index>& range, const Body& body, const static_partitioner& /*unused*/ = {}) {
    const auto parts = Index(std::min<std::size_t>(range.size(), 3));
    const auto edge = [&](Index part) { return range.begin() + Index(range.size()) * part / parts; };
    std::vector<std::future<void>> others;
    for (Index part = 1; part < parts; ++part)
        others.push_back(
            std::async(std::launch::async, [&, part] { body(blocked_range(edge(part), edge(part + 1))); }));
    if (parts > 0) body(blocked_range(edge(0), edge(1)));
    for (std::future<void>& other : others) other.get();
}

template <class Index, class Body>
void parallel_for(Index first, Index end, Index step, const Body& body) {
    parallel_for(blocked_range<Index>(0, (end - first + step - 1) / step), [&](const blocked_range<Index>& part) {
        for (Index i = part.begin(); i < part.end(); ++i) body(first + i * step);
    });
}

template <class Index, class Body>
void parallel_for(Index first, Index end, const Body& body) {
    parallel_for(first, end, Index(1), body);
}

}  // namespace tbb
