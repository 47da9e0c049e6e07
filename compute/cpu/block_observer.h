// Included once for each instruction set, inside its namespace.

/// The step loop's observer, on the CPU. Its program runs for a whole block at once.
template <class Real>
class BlockObserver {
public:
    using Lanes = BlockLanes<Real, true>;
    using Member = typename Lanes::Member;

    /// `members` are those of the block, whichever that is at the time.
    BlockObserver(const BlockJob<Real>& job, const std::vector<Member>& members)
        : job_(job),
          members_(members),
          tallies_(job.launch.observer.template talliesIn<Real>()),
          atHits_(job.kernel.observer.program, job.launch.observer.fixed),
          observer_{&atHits_, tallies_.data(), job.kernel.observer.shape} {
        if (!seesSteps(observer_.shape)) return;
        values_.emplace(job.programs.observer, job.launch.observer.fixed, job.arguments.range.count);
        runs_.resize(Row<Real>::size * observer_.shape.tallies);
    }

    const HostObserver<Real>& atWalls() const { return observer_; }

    template <class Motion>
    void see(Lanes& lanes, const Motion& motion) {
        if (job_.recorder) record(lanes);
        if (!values_) return;
        const NamedRows<ScaledField<Real>, Real> fieldOf(lanes.outputs());
        lanes.inspect([=, seen = values_->particles(), drift = job_.arguments.constants.drift](
                          Lane<Real>& lane, int i) { seen.store(i, motion.atMidStep(lane, fieldOf(i), drift)); });
        seeAll(lanes);
    }

    void endBlock() {
        for (const Member& member : members_) {
            if (!runs_.empty()) observer_.endRuns(job_.arguments, member.id, runsOf(member));
        }
    }

private:
    TallyRun* runsOf(const Member& member) {
        return runs_.data() + (&member - members_.data()) * observer_.shape.tallies;
    }

    HWY_NOINLINE void record(Lanes& lanes) const {
        for (int i = 0; i < lanes.count(); ++i) job_.recorder(lanes.whereIs(i), job_.arguments.scaledUp(lanes.at(i).p));
    }

    HWY_NOINLINE void seeAll(Lanes& lanes) {
        lanes.writeDelays(values_->delays(), Real(job_.arguments.dt));
        values_->run(observer_.timedAt(job_.arguments, lanes.row()), lanes.count());
        const ParticleArrays<Real> seen = values_->particles();
        for (int i = 0; i < lanes.count(); ++i) {
            const OutputsOfLane<Real> outputs{values_->outputs(), i};
            if (runs_.empty() && outputs[0] == 0) continue;
            if (observer_.seeStep(job_.arguments, lanes.whereIs(i), seen.load(i), outputs, runsOf(lanes.memberAt(i))))
                lanes.velocities().x[i] = notANumber<Real>().x;
        }
    }

    const BlockJob<Real>& job_;
    const std::vector<Member>& members_;
    std::vector<Tally<Real>> tallies_;
    Interpreter<Real> atHits_;
    HostObserver<Real> observer_;
    std::optional<BlockValues<Real>> values_;
    std::vector<TallyRun> runs_;
};
