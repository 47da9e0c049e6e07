#pragma once

#include <vector>

#include "cuda/buffers.h"

namespace larmor {

/// Device memory that grows as needed, and is then all zeros. The stream keeps its users in order.
class Scratch {
public:
    explicit Scratch(const Queue& queue) : queue_(queue) {}

    template <class Item>
    Item* roomFor(std::size_t items) {
        if (items * sizeof(Item) > bytes_) {
            queue_.wait();
            buffer_ = makeDeviceBuffer(queue_, items * sizeof(Item));
            bytes_ = items * sizeof(Item);
            queue_.zero(buffer_->data(), bytes_);
        }
        return reinterpret_cast<Item*>(buffer_->data());
    }

    /// Null for no values.
    template <class Item>
    const Item* upload(const std::vector<Item>& values) {
        if (values.empty()) return nullptr;
        Item* copy = roomFor<Item>(values.size());
        // CUDA has read pageable memory by the time this returns.
        check(cudaMemcpyAsync(copy, values.data(), values.size() * sizeof(Item), cudaMemcpyHostToDevice, queue_.use()),
              "copy to the device");
        return copy;
    }

    Buffer* operator->() const { return buffer_.get(); }

private:
    const Queue& queue_;
    std::size_t bytes_ = 0;
    std::unique_ptr<Buffer> buffer_;
};

}  // namespace larmor
