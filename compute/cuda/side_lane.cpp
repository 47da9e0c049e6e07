#include "cuda/side_lane.h"

#include "cuda/kernels.h"

namespace larmor {

void SideLane::runBeside(const ParticleStore& store, const PushLaunch& orbits, const Pass& ofCentres,
                         const Pass& ofOrbits, const std::function<void()>& rest) {
    const auto count = std::size_t(orbits.range.count);
    auto* numbers = list_.roomFor<unsigned>(1 + count + sortingNumbers);
    auto* marks = marks_.roomFor<unsigned char>(count);
    const ActiveList list{numbers, numbers + 1, warps};
    main_.wait();
    listByPace(queue_, store, orbits, list, list.offsets + count);
    markListed(queue_, list, marks, count);
    queue_.wait();
    marked_ = marks;
    first_ = orbits.range.first;
    round_ = [&] {
        ofOrbits(list, tables_);
        ofCentres(list, tables_);
    };
    try {
        ofCentres(list, tables_);
        rest();
        finishMain();
    } catch (...) {
        round_ = nullptr;
        cudaDeviceSynchronize();
        throw;
    }
    round_ = nullptr;
    queue_.wait();
}

void SideLane::finishMain() {
    while (round_ && main_.isBusy()) {
        if (!queue_.isBusy()) round_();
    }
    main_.wait();
}

}  // namespace larmor
