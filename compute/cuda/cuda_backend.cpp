#include "cuda/cuda_backend.h"

#include <algorithm>
#include <limits>
#include <list>

#include "cuda/buffers.h"
#include "cuda/kernels.h"
#include "cuda/loaded_kernel.h"

namespace larmor {
namespace {

constexpr std::size_t cachedKernels = 16;
constexpr double threadsToFillPipes = 512;  // of one multiprocessor: 128 lanes, each four cycles deep

struct PushKernel {
    KernelSpec spec;
    LoadedKernel loaded;
};

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(int device) : device_(cudaStatus().devices.at(device)), queue_(device) {
        constexpr double lanesPerMultiprocessor = 128;
        float32Rate_ = 1e3 * queue_.attribute(cudaDevAttrClockRate) * device_.multiprocessors * lanesPerMultiprocessor;
        float64Rate_ = float32Rate_ / queue_.attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
        clearLosses();
        scratch<std::byte>(1 << 20);
    }

    std::string name() const override { return "cuda"; }
    std::string device() const override { return device_.name; }
    double operationsPerSecond(bool float64) const override { return float64 ? float64Rate_ : float32Rate_; }

    double freeBytes() const override { return queue_.freeBytes(); }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override { return makeDeviceBuffer(queue_, bytes); }
    std::unique_ptr<Buffer> borrow(unsigned openGlBuffer) override { return makeInteropBuffer(queue_, openGlBuffer); }

    KernelInfo prepare(const KernelSpec& spec, const LaunchShape& shape) override {
        queue_.wait();
        const auto cached = std::ranges::find(kernels_, spec, &PushKernel::spec);
        if (cached == kernels_.end()) {
            kernels_.push_front({spec, {pushKernelSource(spec), device_.architecture}});
            ++compilations_;
            if (kernels_.size() > cachedKernels) kernels_.pop_back();
        } else {
            kernels_.splice(kernels_.begin(), kernels_, cached);
        }
        const KernelTraits& kernel = kernels_.front().loaded.traits();
        shape_ = shape;
        shape_.blockSize = std::min(shape.blockSize, kernel.largestBlock());
        int resident = kernel.residentBlocks(shape_.blockSize);
        if (shape.blocksPerMultiprocessor > 0) resident = std::min(resident, shape.blocksPerMultiprocessor);
        return {compilations_, shape_.blockSize, kernel.registers(), occupancyOf(queue_, resident, shape_.blockSize),
                std::min(double(shape_.blockSize) / wholeWarps(shape_.blockSize),
                         resident * shape_.blockSize / threadsToFillPipes)};
    }

    void create(const ParticleStore& store, const SourceSpec& source, ParticleRange range) override {
        launchCreate(queue_, store, source, range);
    }

    void push(const ParticleStore& store, const PushLaunch& launch) override {
        const Count mostBlocks = shape_.blocksPerMultiprocessor > 0
                                     ? Count(shape_.blocksPerMultiprocessor) * device_.multiprocessors
                                     : std::numeric_limits<int>::max();
        const Count blocks = std::min((launch.range.count + shape_.blockSize - 1) / shape_.blockSize, mostBlocks);
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            PushArguments<Real> arguments =
                launch.arguments(arrays, upload<Real>(launch.timeTable), reinterpret_cast<Losses*>(losses_->data()));
            if (const FieldCode& code = kernels_.front().spec.field; code.isConstant()) {
                arguments.constantKick = UniformKick<Real>::in(interpret<Real>(code, {}, launch.fixed, {}));
            }
            std::vector<Real> fixed(launch.fixed.begin(), launch.fixed.end());
            if (fixed.empty()) fixed.push_back(0);  // the kernel's array cannot have no size
            std::array<void*, 2> parameters{&arguments, fixed.data()};
            check(cudaLaunchKernel(kernels_.front().loaded.traits().function(), dim3(blocks), dim3(shape_.blockSize),
                                   parameters.data(), 0, queue_.use()),
                  "launch the push kernel");
        });
    }

    void finish() override { queue_.wait(); }

    double secondsOf(const std::function<void()>& work) override { return queue_.secondsOf(work); }

    Losses losses() override {
        Losses total{};
        losses_->copyOut(&total, 0, sizeof total);
        return total;
    }

    void clearLosses() override { clear(losses_->data(), sizeof(Losses)); }

    void gather(const ParticleStore& store, Count first, Count stride, std::span<ParticleRecord> records) override {
        launchGather(queue_, store, first, stride, std::ssize(records), scratch<ParticleRecord>(records.size()));
        scratch_->copyOut(records.data(), 0, records.size_bytes());
    }

    void clearImage(Buffer& image, int cells) override { clear(image.data(), cells * sizeof(DensityCell)); }

    void splat(const ParticleStore& store, ParticleRange range, const SplatSpec& spec, Buffer& image) override {
        launchSplat(queue_, store, range, spec, reinterpret_cast<DensityCell*>(image.data()));
    }

    DensityHistogram histogram(Buffer& image, int cells) override {
        DensityHistogram bins{};
        auto* deviceBins = scratch<unsigned>(bins.size());
        clear(deviceBins, sizeof bins);
        launchHistogram(queue_, reinterpret_cast<const DensityCell*>(image.data()), cells, deviceBins);
        scratch_->copyOut(bins.data(), 0, sizeof bins);
        return bins;
    }

private:
    void clear(void* memory, std::size_t bytes) {
        check(cudaMemsetAsync(memory, 0, bytes, queue_.use()), "clear memory");
    }

    /// Device memory that lasts until the next call. The stream keeps its users in order.
    template <class Item>
    Item* scratch(std::size_t items) {
        if (items * sizeof(Item) > scratchBytes_) {
            queue_.wait();
            scratch_ = allocate(items * sizeof(Item));
            scratchBytes_ = items * sizeof(Item);
            clear(scratch_->data(), scratchBytes_);  // records have padding, which is copied but never written
        }
        return reinterpret_cast<Item*>(scratch_->data());
    }

    template <class Real>
    const Real* upload(std::span<const double> values) {
        if (values.empty()) return nullptr;
        const std::vector<Real> converted(values.begin(), values.end());
        Real* table = scratch<Real>(converted.size());
        // CUDA has read pageable memory by the time this returns.
        check(cudaMemcpyAsync(table, converted.data(), converted.size() * sizeof(Real), cudaMemcpyHostToDevice,
                              queue_.use()),
              "copy to the device");
        return table;
    }

    CudaDevice device_;
    Queue queue_;
    double float32Rate_ = 0;
    double float64Rate_ = 0;
    std::unique_ptr<Buffer> losses_ = makeDeviceBuffer(queue_, sizeof(Losses));
    std::size_t scratchBytes_ = 0;
    std::unique_ptr<Buffer> scratch_;
    std::list<PushKernel> kernels_;  ///< the one in use first
    LaunchShape shape_;
    int compilations_ = 0;
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend(int device) {
    return std::make_unique<CudaBackend>(device);
}

}  // namespace larmor
