// Stands in for CUB's header, which only nvcc can read, when clang-tidy checks the code that calls it.
#pragma once

namespace cub {

struct DeviceSegmentedReduce {
    template <class... Arguments>
    static cudaError_t Sum(void* scratch, size_t& scratchBytes, Arguments... arguments);
};

}  // namespace cub
