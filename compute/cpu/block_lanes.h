// Included once for each instruction set, inside its namespace.

/// The lanes of the step loop, on the CPU: a block of particles, with a row for each member of a Lane. A function of
/// one lane becomes a loop, which the compiler vectorises. All lanes are at the same step.
template <class Real, bool Watched>
class BlockLanes {
public:
    using Number = Real;

    /// A particle, in the launch's unit of length, and the step at which it joins the others.
    struct Member {
        Count id;
        Particle<Real> p;
        int start = 0;
        Tempo tempo{};
    };

    explicit BlockLanes(const BlockJob<Real>& job)
        : arguments_(job.arguments),
          code_(job.kernel.field),
          ownTimes_(job.kernel.ownTimes),
          last_(ownTimes_ ? 0 : arguments_.steps),
          lookEvery_(stepsBetweenLooks(code_.stepCost())),
          values_(job.programs.field, job.launch.fixed, job.arguments.range.count) {}

    int count() const { return count_; }
    int step() const { return step_; }
    const Member& memberAt(int i) const { return *members_[i]; }
    Whereabouts whereIs(int i) const { return {members_[i]->id, step_, members_[i]->tempo}; }
    const Real* shares() const { return rows_.share.lane; }
    int row() const { return ownTimes_ ? 0 : step_; }
    Lane<Real> at(int i) { return load(rows_, values_.rows(), i); }
    Vec3<Real*> velocities() { return {rows_.ux.lane, rows_.uy.lane, rows_.uz.lane}; }
    const Real* const* outputs() const { return values_.outputs(); }
    bool areDue() const { return count_ > 0 && step_ < last_; }

    ParticleArrays<Real> particles() {
        Row<Real>* place = values_.rows();
        return {place[0].lane, place[1].lane, place[2].lane, rows_.ux.lane, rows_.uy.lane, rows_.uz.lane};
    }

    /// Starts with consecutive particles, as they are stored.
    void startWith(Count first, int count) {
        const ParticleArrays<Real> from = arguments_.arrays, to = particles();
#pragma GCC ivdep
        for (int i = 0; i < count; ++i) to.store(i, from.load(first + i));
        step_ = 0;
        count_ = count;
        pad();
    }

    /// Starts with the earliest of `members`, which are in order of their start. The others join as their steps come.
    void startWith(std::span<const Member> members) {
        waiting_ = members;
        step_ = members.front().start;
        count_ = 0;
        admit();
        pad();
        findPending();
    }

    /// Those that had not joined when the last lane was lost.
    std::span<const Member> waiting() const { return waiting_; }

    bool evaluate() {
        if (Watched && code_.readsDelay) writeDelays(values_.delays(), 1);
        if (Watched && code_.readsMomentum) {
            const ParticleArrays<Real> inputs = values_.particles();
            for (const auto& [from, to] :
                 {std::pair(&rows_.ux, inputs.ux), std::pair(&rows_.uy, inputs.uy), std::pair(&rows_.uz, inputs.uz)})
                std::copy_n(from->lane, BlockValues<Real>::lanesFor(count_), to);
        }
        values_.run(arguments_.timeTable + row() * code_.timedCount, count_);
        return true;
    }

    /// Of each lane's mid-step, for a program whose unit of time is dt over `dt`.
    void writeDelays(Real* __restrict delays, Real dt) const {
        const Real middle = Real(step_) + Real(0.5);
        for (int i = 0; ownTimes_ && i < Row<Real>::lanesFor(count_); ++i)
            delays[i] = (origins_.lane[i] + rows_.share.lane[i] * middle) * dt;
    }

    template <class Function>
    void each(const Function& function) {
        over(rows_, values_.rows(), 0, Row<Real>::lanesFor(count_),
             [function](Lane<Real>& lane, int /*i*/) { function(lane); });
        pendingIsKnown_ = false;
    }

    /// Calls `function(lane, i)`, which changes no lane.
    template <class Function>
    void inspect(const Function& function) {
        over(rows_, values_.rows(), 0, Row<Real>::lanesFor(count_), function);
    }

    template <class Function>
    void pending(const Function& function) {
        if (!pendingIsKnown_) findPending();
        for (int i = 0; i < stretches_; ++i) {
            over(rows_, values_.rows(), pending_[i].first, pending_[i].second, [function](Lane<Real>& lane, int /*i*/) {
                if (lane.isPending()) function(lane);
            });
        }
    }

    /// One lane at a time. The last takes the place of one that is gone, so the lost cost nothing.
    template <class Function>
    void rarely(const Function& function) {
        int found[Row<Real>::size], count = 0;
        for (const auto& [first, end] : std::span(pending_, std::exchange(stretches_, 0))) {
            for (int i = first; i < std::min(end, count_); ++i) {
                found[count] = i;  // with no branch, which would often be mispredicted
                count += int(rows_.phase.lane[i] > 0);
            }
        }
        while (count > 0) {
            const int i = found[--count];
            Lane<Real> lane = function(at(i), whereIs(i));
            if (lane.phase == Lane<Real>::gone) {
                lane = at(--count_);
                members_[i] = members_[count_];
                origins_.lane[i] = origins_.lane[count_];
            }
            store(rows_, values_.rows(), i, lane);
        }
    }

    template <class Motion, class Function>
    void withField(const Motion& /*motion*/, const Function& function) {
        const NamedRows<ScaledField<Real>, Real> fieldOf(outputs());
        const int end = Row<Real>::lanesFor(count_);
        pendingIsKnown_ = false;
        if constexpr (!Motion::relativistic) {
            if (code_.isUniform() && !ownTimes_) {
                return over(rows_, values_.rows(), 0, end,
                            [function, kick = UniformKick<Real>::in(fieldOf(0))](Lane<Real>& lane, int /*i*/) {
                                function(lane, kick);
                            });
            }
        }
        over(rows_, values_.rows(), 0, end,
             [function, fieldOf](Lane<Real>& lane, int i) { function(lane, fieldOf(i)); });
    }

    template <class Step>
    void repeat(const Step& step) {
        do {
            step(step_ + 1 < last_ && (!Watched || (step_ + 1) % lookEvery_ != 0));
            ++step_;
            if constexpr (Watched) admit();
        } while (Watched ? !findPending() : step_ < last_);
    }

private:
    struct Rows {
        Row<Real> ux, uy, uz, inverseGamma, phase, slack, lastUx, lastUy, lastUz, share;
    };

    LARMOR_INLINE static Lane<Real> load(const Rows& rows, const Row<Real>* place, int i) {
        Lane<Real> lane{{{place[0].lane[i], place[1].lane[i], place[2].lane[i]},
                         {rows.ux.lane[i], rows.uy.lane[i], rows.uz.lane[i]}},
                        rows.inverseGamma.lane[i]};
        if constexpr (Watched) {
            lane.phase = rows.phase.lane[i];
            lane.slack = rows.slack.lane[i];
            lane.share = rows.share.lane[i];
            lane.lastU = {rows.lastUx.lane[i], rows.lastUy.lane[i], rows.lastUz.lane[i]};
        }
        return lane;
    }

    /// The compiler leaves out what has not changed since it was loaded.
    LARMOR_INLINE static void store(Rows& rows, Row<Real>* place, int i, const Lane<Real>& lane) {
        if constexpr (Watched) {
            rows.phase.lane[i] = lane.phase;
            rows.slack.lane[i] = lane.slack;
            rows.share.lane[i] = lane.share;
            rows.lastUx.lane[i] = lane.lastU.x;
            rows.lastUy.lane[i] = lane.lastU.y;
            rows.lastUz.lane[i] = lane.lastU.z;
        }
        rows.inverseGamma.lane[i] = lane.inverseGamma;
        rows.ux.lane[i] = lane.p.u.x;
        rows.uy.lane[i] = lane.p.u.y;
        rows.uz.lane[i] = lane.p.u.z;
        place[0].lane[i] = lane.p.x.x;
        place[1].lane[i] = lane.p.x.y;
        place[2].lane[i] = lane.p.x.z;
    }

    template <class Function>
    HWY_NOINLINE HWY_FLATTEN static void over(Rows& __restrict rows, Row<Real>* __restrict place, int first, int end,
                                              const Function function) {
        const int lanes = (end - first) & -Row<Real>::widestVector;
#pragma GCC ivdep
        for (int k = 0; k < lanes; ++k) {
            Lane<Real> lane = load(rows, place, first + k);
            function(lane, first + k);
            store(rows, place, first + k, lane);
        }
    }

    /// Lists the stretches of whole vectors that hold a pending lane.
    bool findPending() {
        constexpr int width = Row<Real>::widestVector;
        const Real* phases = rows_.phase.lane;
        stretches_ = 0;
        pendingIsKnown_ = true;
        if (!holdsPending(phases, count_)) return false;
        for (int first = 0; first < count_; first += width) {
            if (!holdsPending(phases + first, std::min(width, count_ - first))) continue;
            if (stretches_ == 0 || pending_[stretches_ - 1].second != first) pending_[stretches_++].first = first;
            pending_[stretches_ - 1].second = first + width;
        }
        return true;
    }

    static bool holdsPending(const Real* phases, int lanes) {
        namespace hn = hwy::HWY_NAMESPACE;
        const hn::CappedTag<Real, Row<Real>::widestVector> tag;
        auto most = hn::Zero(tag);
        const int width = int(hn::Lanes(tag)), last = (lanes - 1) / width * width;
        for (int i = 0; i < last; i += width) most = hn::Max(most, hn::Load(tag, phases + i));
        most = hn::Max(most, hn::IfThenElseZero(hn::FirstN(tag, lanes - last), hn::Load(tag, phases + last)));
        return !hn::AllFalse(tag, hn::Gt(most, hn::Zero(tag)));
    }

    void admit() {
        for (; !waiting_.empty() && waiting_.front().start == step_; waiting_ = waiting_.subspan(1)) {
            const auto& [id, p, start, tempo] = waiting_.front();
            members_[count_] = &waiting_.front();
            origins_.lane[count_] = Real(tempo.origin);
            store(rows_, values_.rows(), count_++,
                  {.p = p,
                   .inverseGamma = inverseGamma(p.u, arguments_.constants.inverseC2),
                   .lastU = p.u,
                   .share = Real(tempo.share)});
        }
    }

    /// Idle lanes hold a real particle, since the maths functions are slow on nonsense.
    void pad() {
        const Lane<Real> first = at(0);
        for (int i = count_; i < BlockValues<Real>::lanesFor(count_ + std::ssize(waiting_)); ++i)
            store(rows_, values_.rows(), i, first);
    }

    const PushArguments<Real>& arguments_;
    const ProgramCode& code_;
    bool ownTimes_;
    int last_;
    int lookEvery_;
    BlockValues<Real> values_;
    Rows rows_{};
    Row<Real> origins_{};
    const Member* members_[Row<Real>::size]{};
    std::span<const Member> waiting_;
    std::pair<int, int> pending_[Row<Real>::size / Row<Real>::widestVector];
    int stretches_ = 0;
    bool pendingIsKnown_ = false;
    int count_ = 0;
    int step_ = 0;
};
