#include "cli/cluster.h"

#include <fmt/format.h>

#include <cstdlib>
#include <numeric>
#include <thread>

#include "support/error.h"
#include "support/text.h"

#ifdef LARMOR_MPI
#include <mpi.h>
#endif

namespace larmor {
namespace {

/// Starting MPI takes a moment, and a lone process has no need of it.
bool startedAmongOthers() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* size = std::getenv(name)) return plainNumber(size) > 1;
    }
    return false;
}

#ifdef LARMOR_MPI
/// MPI's own errors end the job, so no result needs a check.
class MpiCommunicator final : public Communicator {
public:
    MpiCommunicator() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
        MPI_Comm machine = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Comm_rank(machine, &localRank);
        MPI_Comm_free(&machine);
    }

    ~MpiCommunicator() override { MPI_Finalize(); }

    int rank() const override { return rank_; }
    int size() const override { return size_; }

    int localRank = 0;

private:
    std::vector<std::byte> gatherBytes(std::span<const std::byte> own) const override {
        const auto ownSize = Count(own.size());
        std::vector<Count> wide(size_);
        MPI_Allgather(&ownSize, 1, MPI_LONG_LONG, wide.data(), 1, MPI_LONG_LONG, MPI_COMM_WORLD);
        const Count total = std::reduce(wide.begin(), wide.end());
        if (total > std::numeric_limits<int>::max())
            throw Error(
                "one launch made more hits than the limit of 2 GB that ranks exchange; use fewer steps a launch");
        const std::vector<int> sizes(wide.begin(), wide.end());
        std::vector<int> starts(size_);
        std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
        std::vector<std::byte> all(total);
        MPI_Allgatherv(own.data(), sizes[rank_], MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE,
                       MPI_COMM_WORLD);
        return all;
    }

    void addUpWords(std::span<unsigned long long> words) const override {
        MPI_Allreduce(MPI_IN_PLACE, words.data(), int(words.size()), MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    }

    int rank_ = 0;
    int size_ = 1;
};

void runAsRank(const std::function<void(const Communicator&, int)>& work) {
    const MpiCommunicator ranks;
    try {
        if (ranks.size() == 1)
            throw Error("several copies were started, but not as one MPI job; under Slurm, try srun --mpi=pmix");
        if (!ranks.leads() && std::freopen("/dev/null", "w", stdout) == nullptr) throw Error("cannot open /dev/null");
        work(ranks, ranks.localRank);
    } catch (const std::exception& error) {
        // Most errors are everyone's, and the leader's ends the job before the others repeat it.
        if (!ranks.leads()) std::this_thread::sleep_for(std::chrono::seconds(2));
        std::array<char, MPI_MAX_PROCESSOR_NAME> machine{};
        int length = 0;
        MPI_Get_processor_name(machine.data(), &length);
        fmt::print(stderr, "larmor: rank {} of {} on {}: {}\n", ranks.rank(), ranks.size(), machine.data(),
                   causeOf(error));
        MPI_Abort(MPI_COMM_WORLD, dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1);
    }
}
#else
void runAsRank(const std::function<void(const Communicator&, int)>& /*work*/) {
    throw Error("several copies were started, but this build has no MPI; install libopenmpi-dev and build again");
}
#endif

}  // namespace

void runOnRanks(const std::function<void(const Communicator&, int localRank)>& work) {
    startedAmongOthers() ? runAsRank(work) : work(alone, 0);
}

}  // namespace larmor
