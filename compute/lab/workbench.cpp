#include "lab/workbench.h"

#include <cstring>

namespace larmor::lab {

Array::Array(const Workbench& bench, Count count)
    : bench_(bench),
      count_(count),
      host_(makeHostBuffer(bytes())),
      device_(bench.gpu ? bench.gpu->allocate(bytes()) : nullptr) {}

void Array::download() const {
    bench_.gpu->copy(host(), device(), bytes());
    bench_.gpu->wait();
}

void Array::fill(int byte, bool onDevice) const {
    if (onDevice) return bench_.gpu->fill(device(), byte, bytes());
    bench_.cores.run(
        0, count_, [&](Count first, Count last) { std::memset(host() + first, byte, (last - first) * sizeof(float)); });
}

}  // namespace larmor::lab
