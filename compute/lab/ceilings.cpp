#include "lab/ceilings.h"

#include <algorithm>

#include "cpu/host.h"
#include "lab/cpu_loops.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

using Poll = std::function<void()>;
using Work = std::function<void()>;

/// The lower quartile: a ceiling is what the machine does when nothing else is in its way.
double bestSeconds(const Poll& poll, const std::function<double(const Work&)>& secondsOf, const Work& work) {
    return measure([&](int runs) {
               poll();
               return secondsOf([&] {
                   for (int run = 0; run < runs; ++run) work();
               });
           })
        .low;
}

void addGpuCeilings(const Workbench& bench, const Machine& machine, const Poll& poll, std::vector<Ceiling>& ceilings) {
    Gpu& gpu = *bench.gpu;
    const auto add = [&](const char* name, const char* label, double amount, const std::string& unit,
                         const Work& work) {
        const double seconds = bestSeconds(poll, std::bind_front(&Gpu::secondsOf, &gpu), work);
        ceilings.push_back({name, label, unit == "s" ? seconds : amount / seconds, unit});
    };
    const auto kernel = [&](const char* name) -> const Kernel& { return gpu.kernel(kernelIn("ceilings.cuh", name)); };
    constexpr int blockSize = 256;
    const Count threads = 4 * Count(machine.multiprocessors) * machine.threadsPerMultiprocessor;
    const Launch full = launchCovering(threads, blockSize);
    const Array sums(bench, threads);

    // Arithmetic goes first, since it brings an idle card up to its clock.
    constexpr int rounds = 64;
    const double multiplyAdds = 256.0 * rounds * double(threads);
    const Kernel& float32 = kernel("multiplyAdd<float>");
    const Kernel& float64 = kernel("multiplyAdd<double>");
    add("float32", "GPU float32 FMA", multiplyAdds, "op/s",
        [&] { float32.launch(full, rounds, 0.75F, 0.3F, sums.device()); });
    add("float64", "GPU float64 FMA", multiplyAdds / 4, "op/s",
        [&] { float64.launch(full, rounds / 4, 0.75, 0.3, sums.device()); });

    const auto bytes = std::size_t(std::min(double(1 << 30), gpu.freeBytes() / 4)) & ~std::size_t(0xfffff);
    const auto from = gpu.allocate(bytes);
    const auto to = gpu.allocate(bytes);
    gpu.fill(from->data(), 0x3c, bytes);
    add("copy", "GPU memory copy", 2.0 * double(bytes), "B/s", [&] { gpu.copy(to->data(), from->data(), bytes); });

    constexpr int passes = 256;
    constexpr int bytesEach = 16;
    const int tiles = int(std::min(machine.l2Bytes / 4, double(bytes)) / (blockSize * bytesEach));
    const Kernel& read = kernel("readThroughL2");
    add("l2", "GPU L2 reads", double(threads) * passes * bytesEach, "B/s",
        [&] { read.launch(full, from->data(), tiles, passes, sums.device()); });

    const Array carried(bench, Count(std::min<std::size_t>(bytes, 64 << 20) / sizeof(float)));
    carried.fill(0x3c, false);
    const auto pinned = gpu.pin(carried.host(), carried.bytes());
    add("pcie", "PCIe, pinned", 2.0 * double(carried.bytes()), "B/s", [&] {
        carried.upload();
        carried.download();
    });

    const Kernel& nothing = kernel("doNothing");
    add("launch", "GPU launch, queued", 1, "s", [&] { nothing.launch({}); });
    add("round-trip", "GPU launch, waited for", 1, "s", [&] {
        nothing.launch({});
        gpu.wait();
    });
}

std::string cpuCeiling(const std::string& kind, bool allCores) {
    return (allCores ? "cpu-" : "core-") + kind;
}

void addCpuCeilings(const Cores& cores, bool allCores, const Machine& machine, const Poll& poll,
                    std::vector<Ceiling>& ceilings) {
    const auto add = [&](const std::string& kind, const std::string& label, double value, const char* unit) {
        ceilings.push_back({cpuCeiling(kind, allCores), label + ", " + counted(cores.threads(), "core"), value, unit});
    };
    const auto seconds = [&](Count items, const Loop& loop) {
        return bestSeconds(poll, wallSecondsOf, [&] { cores.run(0, items, loop); });
    };

    const auto secondsOnEach = [&](const Work& work) {
        return seconds(cores.threads(), [&](Count first, Count last) {
            for (Count i = first; i < last; ++i) work();
        });
    };

    const SimdLoops& simd = simdLoops();
    constexpr int rounds = 500'000;
    const double multiplyAdds = simd.multiplyAdd(1, 0.5F) * rounds * cores.threads();
    add("float32", "CPU float32 FMA", multiplyAdds / secondsOnEach([&] { simd.multiplyAdd(rounds, 0.5F); }), "op/s");

    // Two loads and a store at a time, which is what a core's first-level cache can serve.
    constexpr int floats = 1024;
    constexpr int passes = 10'000;
    const double cache = secondsOnEach([&] {
        alignas(64) float values[3][floats + 48]{};  // arrays 4 kB apart would seem to the core to overlap
        for (int pass = 0; pass < passes; ++pass) simd.addVectors(values[0], values[1], values[2], 0, floats);
    });
    add("cache", "CPU L1 cache", 12.0 * floats * passes * cores.threads() / cache, "B/s");

    // The better of a copy and a sum in place: a store to a line that was not just read costs a hidden read.
    const auto count = Count(std::min(std::clamp(2 * machine.cpuCacheBytes, 256e6, 1e9), availableHostBytes() / 4) / 4);
    const Workbench host{nullptr, 0, Cores(cores.threads())};
    const Array from(host, count);
    const Array to(host, count);
    from.fill(0, false);
    to.fill(0, false);
    const double copy = seconds(
        count, [&](Count first, Count last) { std::copy(from.host() + first, from.host() + last, to.host() + first); });
    const double sum = seconds(count, std::bind_front(simd.addInPlace, to.host(), from.host()));
    add("memory", "CPU memory", double(count) * std::max(8 / copy, 12 / sum), "B/s");
}

}  // namespace

std::vector<Ceiling> measureCeilings(const Workbench& bench, const Machine& machine,
                                     const std::function<void()>& poll) {
    std::vector<Ceiling> ceilings;
    if (bench.gpu) addGpuCeilings(bench, machine, poll, ceilings);
    addCpuCeilings(Cores(1), false, machine, poll, ceilings);
    if (bench.cores.threads() > 1) addCpuCeilings(bench.cores, true, machine, poll, ceilings);
    return ceilings;
}

void placeUnderCeiling(Row& row, Runs runs, const Report& report) {
    const auto consider = [&](const std::string& name) {
        const Ceiling* ceiling = report.ceiling(name);
        if (ceiling == nullptr) return;
        const double least = ceiling->unit == "s"
                                 ? ceiling->value
                                 : (ceiling->unit == "B/s" ? row.bytes : row.operations) / ceiling->value;
        if (least / row.seconds() <= row.share) return;
        row.ceiling = name;
        row.share = least / row.seconds();
    };
    if (runs == Runs::GpuWithCopies) {
        consider("pcie");
    } else if (runs == Runs::Gpu) {
        // A row that goes over its data many times finds it in the cache for all but the first.
        consider(row.cache != "warm" && row.bytes <= 2 * row.footprint ? "copy" : "l2");
        consider(row.float64 ? "float64" : "float32");
    } else {
        // A last-level cache is shared, and may be no faster than memory: only a row that beats memory has used it.
        constexpr double ownCacheBytes = 1e6;
        const Ceiling* memory = report.ceiling(cpuCeiling("memory", row.threads > 1));
        const bool cached = row.footprint < ownCacheBytes * row.threads ||
                            (row.cache == "warm" && memory != nullptr && row.bytes / row.seconds() > memory->value);
        consider(cpuCeiling(cached ? "cache" : "memory", row.threads > 1));
        consider(cpuCeiling("float32", row.threads > 1));
    }
    const Ceiling* latency = report.ceiling(runs == Runs::Gpu ? "launch" : "round-trip");
    if (row.cuda && latency != nullptr && row.seconds() < 1.5 * latency->value) consider(latency->name);
}

}  // namespace larmor::lab
