// Guiding centres on the CPU. The programs and the stages run for a whole block, and the rest for one centre at a time.
#include "cpu/simd_centres.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "cpu/block_stages.h"
#include "cpu/simd_stages.h"
#include "kernel/centres/centre.h"

namespace larmor {
namespace {

/// All centres of the block try one step in each round. One that leaves makes room for the next.
template <class Real, bool Electric>
class CentrePush {
public:
    explicit CentrePush(const BlockJob<Real>& job)
        : job_(job),
          push_(job.arguments),
          program_(job.kernel.field, job.launch.fixed),
          glance_(job.kernel.outlook, job.launch.outlookFixed),
          atHits_(job.kernel.observer.program, job.launch.observer.fixed),
          walls_(job.launch.template scaledWalls<Real>()),
          tallies_(job.launch.observer.template talliesIn<Real>()),
          fields_(job.programs.field, job.launch.fixed, push_.range.count, true),
          glances_(job.programs.outlook, job.launch.outlookFixed, push_.range.count, true) {
        if (seesSteps(world_.observer.shape))
            sights_.emplace(job.programs.observer, job.launch.observer.fixed, push_.range.count, true);
    }

    void run() {
        travellers_.reserve(std::min<Count>(push_.range.count, Row<Real>::size));
        for (Count next = push_.range.first; next < push_.range.end() || !travellers_.empty();) {
            for (; next < push_.range.end() && travellers_.size() < Row<Real>::size; ++next) {
                if (!travellers_.emplace_back().centre.begin(world_, next)) travellers_.pop_back();
                if (!travellers_.empty()) travellers_.back().runs.resize(world_.observer.shape.tallies);
            }
            arrive();
            for (Traveller& traveller : travellers_) {
                if (traveller.centre.goesOn(push_)) continue;
                traveller.centre.end(world_);
                traveller.verdict = Verdict::Left;
            }
            dropThoseThatLeft();
            if (travellers_.empty()) continue;
            tryStep();
            if (sights_) observe();
            commit();
            dropThoseThatLeft();
        }
        addAtomically(push_.counters->losses.stepsTaken, taken_);
    }

private:
    using World = CentreWorld<Real, Electric, Interpreter<Real>, Interpreter<Real>, WallList<Real>, HostObserver<Real>>;
    using Field = typename World::Field;
    using Verdict = typename Centre<Real, Electric>::Verdict;

    struct Traveller {
        Centre<Real, Electric> centre;
        Verdict verdict = Verdict::Rejected;
        std::vector<TallyRun> runs;
    };

    /// Runs a program on the `count` lanes that `fill(i)` gives as a position and a Passage.
    template <class Fill>
    static void evaluate(BlockValues<Real>& values, const Real* timed, int count, const Fill& fill) {
        const ParticleArrays<Real> inputs = values.particles();
        const auto put = [&](int i, const std::pair<Vec3<Real>, Passage<Real>>& lane) {
            inputs.store(i, {lane.first, lane.second.u});
            values.delays()[i] = lane.second.delay;
            values.spans()[i] = lane.second.span;
        };
        for (int i = 0; i < count; ++i) put(i, fill(i));
        // Idle lanes hold a real particle, since the maths functions are slow on nonsense.
        for (int i = count; i < BlockValues<Real>::lanesFor(count); ++i) inputs.store(i, inputs.load(0));
        values.run(timed, count);
    }

    Field fieldOf(int lane) const { return Field::of(OutputsOfLane<Real>{fields_.outputs(), lane}); }

    void arrive() {
        Centre<Real, Electric>* waiting[Row<Real>::size];
        int count = 0;
        for (Traveller& traveller : travellers_) {
            if (traveller.centre.needsField()) waiting[count++] = &traveller.centre;
        }
        if (count == 0) return;
        evaluate(fields_, push_.timeTable, count,
                 [&](int i) { return std::pair(waiting[i]->place(), waiting[i]->moment()); });
        for (int i = 0; i < count; ++i) waiting[i]->arrive(world_, fieldOf(i));
    }

    void tryStep() {
        const int count = int(travellers_.size());
        const bool collides = !job_.kernel.processes.empty();
        evaluate(glances_, push_.outlookTable, count, [&](int i) {
            return std::pair(travellers_[i].centre.place(), travellers_[i].centre.passage(world_, collides));
        });
        for (int i = 0; Traveller& traveller : travellers_) {
            if (!traveller.centre.plan(world_, named<Glance<Real>>(OutputsOfLane<Real>{glances_.outputs(), i++})))
                traveller.verdict = Verdict::Left;
        }
        CentreStep<Real, Electric>* steps[Row<Real>::size];
        Real starts[Row<Real>::size];
        for (int i = 0; i < count; ++i)
            steps[i] = &travellers_[i].centre.step(), starts[i] = Real(travellers_[i].centre.time());
        takeStages(PlannedSteps<Real>{typename PlannedSteps<Real>::template List<Electric>(steps, count), starts,
                                      world_.turns, fields_, push_.timeTable, world_.inverseC2()});
        for (int i = 0; i < count; ++i) {
            Traveller& traveller = travellers_[i];
            if (traveller.verdict == Verdict::Left) continue;
            traveller.verdict =
                traveller.centre.judge(world_, fieldOf(i), collides,
                                       [&](Vec3<Real>& u, Real time, const Dice& dice) { collide(i, u, time, dice); });
        }
    }

    void collide(int lane, Vec3<Real>& u, Real time, const Dice& dice) {
        inputs_.clear();
        for (std::size_t i = sizeof(Glance<Real>) / sizeof(Real); i < job_.kernel.outlook.outputs.size(); ++i)
            inputs_.push_back(glances_.outputs()[i] + lane);
        for (const bool second : {false, true}) {
            BlockProcesses<Real>{job_}.act({1,
                                            {&u.x, &u.y, &u.z},
                                            inputs_.data(),
                                            &time,
                                            &dice,
                                            {.dt = 0.5, .inverseC2 = push_.constants.inverseC2, .second = second}});
        }
    }

    void observe() {
        Traveller* moved[Row<Real>::size];
        int count = 0;
        for (Traveller& traveller : travellers_) {
            if (traveller.verdict == Verdict::Accepted) moved[count++] = &traveller;
        }
        if (count == 0) return;
        evaluate(*sights_, push_.observerTable, count, [&](int i) {
            const Particle<Real> p = moved[i]->centre.at(world_, Real(0.5));
            const Whereabouts at = moved[i]->centre.whereabouts();
            return std::pair(p.x, Passage<Real>{p.u, at.tempo.delayOf(at.step, Real(0)) * Real(push_.dt)});
        });
        for (int i = 0; i < count; ++i) {
            if (world_.observer.seeStep(push_, moved[i]->centre.whereabouts(), sights_->particles().load(i),
                                        OutputsOfLane<Real>{sights_->outputs(), i}, moved[i]->runs.data()))
                moved[i]->verdict = Verdict::Left;
        }
    }

    void commit() {
        for (auto& [centre, verdict, runs] : travellers_) {
            if (verdict != Verdict::Accepted) continue;
            const Whereabouts at = centre.whereabouts();
            if (!centre.commit(world_)) verdict = Verdict::Left;
            constexpr int points = 3;
            for (int i = 1; job_.centreRecorder && i <= points; ++i) {
                const double share = double(i) / points, time = at.tempo.timeOf(at.step + share);
                if (time <= centre.time()) job_.centreRecorder(time, push_.scaledUp(centre.at(world_, Real(share))));
            }
        }
    }

    /// The last takes the place of each, so that the others keep their lanes, and with them their cells of a map.
    void dropThoseThatLeft() {
        for (std::size_t i = travellers_.size(); i-- > 0;) {
            Traveller& traveller = travellers_[i];
            if (traveller.verdict != Verdict::Left) continue;
            taken_ += traveller.centre.stepsTaken();
            world_.observer.endRuns(push_, traveller.centre.id(), traveller.runs.data());
            std::swap(traveller, travellers_.back());
            travellers_.pop_back();
        }
    }

    const BlockJob<Real>& job_;
    const PushArguments<Real>& push_;
    Interpreter<Real> program_, glance_, atHits_;
    std::vector<Wall<Real>> walls_;
    std::vector<Tally<Real>> tallies_;
    WallList<Real> wallList_{walls_.data(), int(walls_.size())};
    World world_{push_,
                 program_,
                 glance_,
                 wallList_,
                 {&atHits_, tallies_.data(), job_.kernel.observer.shape},
                 job_.kernel.wallsMeetCentres,
                 job_.kernel.centresTurn,
                 job_.kernel.centresKeepMomentum};
    BlockValues<Real> fields_, glances_;
    std::optional<BlockValues<Real>> sights_;
    std::vector<Traveller> travellers_;
    std::vector<const Real*> inputs_;
    Count taken_ = 0;
};

template <class Real>
void push(const BlockJob<Real>& job) {
    job.kernel.field.electric ? CentrePush<Real, true>(job).run() : CentrePush<Real, false>(job).run();
}

}  // namespace

void pushCentres(const BlockJob<float>& job) {
    push(job);
}

void pushCentres(const BlockJob<double>& job) {
    push(job);
}

}  // namespace larmor
