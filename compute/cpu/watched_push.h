// Included once for each instruction set, inside its namespace.

/// Takes a block of particles from their starts to the last step, or to their loss.
template <class Real>
class WatchedPush {
public:
    using Member = typename BlockLanes<Real, true>::Member;

    explicit WatchedPush(const BlockJob<Real>& job)
        : job_(job),
          lanes_(job),
          program_(job.kernel.field, job.launch.fixed),
          walls_(job.launch.template scaledWalls<Real>()),
          observer_(job, members) {}

    WallList<Real> walls() const { return {walls_.data(), int(walls_.size())}; }

    /// Calls `survived(member, p)` for those that are still alive, and empties the block.
    template <class Survived>
    void run(const Survived& survived) {
        for (std::span<const Member> left = members; !left.empty(); left = lanes_.waiting()) {
            stepFrom(left);
            for (int i = 0; i < lanes_.count(); ++i) survived(lanes_.memberAt(i), lanes_.at(i).p);
        }
        observer_.endBlock();
        members.clear();
    }

    std::vector<Member> members;  ///< in order of their start

private:
    HWY_NOINLINE void stepFrom(std::span<const Member> first) {
        const PushArguments<Real>& arguments = job_.arguments;
        const WallList<Real> list = walls();
        const WatchedLegs<Real, WallList<Real>, CarefulLeg<Real, Interpreter<Real>, WallList<Real>, HostObserver<Real>>>
            legs{arguments.constants.drift,
                 list,
                 {arguments, program_, list, observer_.atWalls(), job_.kernel.pusher, job_.kernel.field.timedCount}};
        lanes_.startWith(first);
        withMover(job_,
                  [&](const auto& mover) { takeSteps(lanes_, mover, legs, BlockProcesses<Real>{job_}, observer_); });
    }

    const BlockJob<Real>& job_;
    BlockLanes<Real, true> lanes_;
    Interpreter<Real> program_;
    std::vector<Wall<Real>> walls_;
    BlockObserver<Real> observer_;
};

/// Takes particles that keep their own times, in rounds. Those of a block that must look do so together, and then all
/// take one stint. The stints end together, so the short ones start late.
template <class Real>
class OwnTimePush {
public:
    explicit OwnTimePush(const BlockJob<Real>& job)
        : job_(job),
          push_(job.arguments),
          block_(job),
          outlooks_(job.programs.outlook, job.launch.outlookFixed, push_.range.count) {}

    void run() {
        Count taken = 0;
        for (Count next = push_.range.first; next < push_.range.end() || !travellers_.empty();) {
            for (; next < push_.range.end() && travellers_.size() < Row<Real>::size; ++next) {
                if (Voyage<Real> voyage; voyage.begin(push_, next))
                    goOn({next, push_.scaledDown(push_.arrays.load(next)), voyage});
            }
            if (travellers_.empty()) continue;
            taken += chooseStints();
            block_.run([&](const Member& member, const Particle<Real>& p) {
                goOn({member.id, p, voyages_[&member - block_.members.data()]});
            });
        }
        addAtomically(push_.counters->losses.stepsTaken, taken);
    }

private:
    using Member = typename WatchedPush<Real>::Member;

    struct Traveller {
        Count id;
        Particle<Real> p;
        Voyage<Real> voyage;
    };

    void goOn(const Traveller& traveller) {
        traveller.voyage.goesOn(push_) ? travellers_.push_back(traveller)
                                       : traveller.voyage.end(push_, traveller.id, traveller.p);
    }

    /// For the travellers that `lanes` lists.
    void lookAhead(std::span<const int> lanes) {
        const ParticleArrays<Real> inputs = outlooks_.particles();
        for (int i = 0; i < BlockValues<Real>::lanesFor(std::ssize(lanes)); ++i) {
            const auto& [id, p, voyage] = travellers_[lanes[i < std::ssize(lanes) ? i : 0]];
            const Passage<Real> passage = voyage.passageOf(p);
            inputs.store(i, p);
            outlooks_.delays()[i] = passage.delay;
            outlooks_.spans()[i] = passage.span;
        }
        outlooks_.run(push_.outlookTable, int(lanes.size()));
    }

    Stint stintOf(Traveller& traveller, int lane) {
        Voyage<Real>& voyage = traveller.voyage;
        const auto field = named<Outlook<Real>>(OutputsOfLane<Real>{outlooks_.outputs(), lane});
        const WallList<Real> walls = block_.walls();
        return voyage.choose(push_, field,
                             job_.kernel.bounces
                                 ? lookAtWalls<true, true>(push_, walls, traveller.p, field.impulse, voyage.span())
                             : walls.count > 0 && field.impulse > 0
                                 ? lookAtWalls<true, false>(push_, walls, traveller.p, field.impulse, voyage.span())
                                 : WallOutlook<Real>());
    }

    /// Moves the travellers into the block, the longest stint first. Returns their steps.
    Count chooseStints() {
        Stint stints[Row<Real>::size];
        int lookers[Row<Real>::size], looks = 0;
        for (int i = 0; i < std::ssize(travellers_); ++i) {
            Voyage<Real>& voyage = travellers_[i].voyage;
            stints[i] = job_.kernel.choosesSteps() ? voyage.goOnAsBefore(push_) : voyage.keepInStep(push_);
            if (stints[i].steps == 0) lookers[looks++] = i;
        }
        if (looks > 0) lookAhead(std::span(lookers).first(looks));
        for (int lane = 0; lane < looks; ++lane) stints[lookers[lane]] = stintOf(travellers_[lookers[lane]], lane);
        int places[longestStint + 1]{};
        for (const Stint& stint : std::span(stints).first(travellers_.size()))
            ++places[longestStint - std::max(stint.steps, 0)];
        std::exclusive_scan(std::begin(places), std::end(places), places, 0);
        block_.members.resize(places[longestStint]);
        Count taken = 0;
        looking_.swap(travellers_);
        travellers_.clear();
        for (int i = 0; const Traveller& traveller : looking_) {
            const auto& [id, p, voyage] = traveller;
            const auto [steps, tempo] = stints[i++];
            if (steps == Stint::hopeless) push_.end(id, Status::TooManySteps, p, voyage.time(), 0);
            if (steps == 0) goOn(traveller);
            if (steps <= 0) continue;
            const int place = places[longestStint - steps]++;
            block_.members[place] = {id, p, -steps, tempo};
            voyages_[place] = voyage;
            taken += steps;
        }
        return taken;
    }

    const BlockJob<Real>& job_;
    const PushArguments<Real>& push_;
    WatchedPush<Real> block_;
    BlockValues<Real> outlooks_;
    std::vector<Traveller> travellers_, looking_;
    Voyage<Real> voyages_[Row<Real>::size];  ///< of the block's members
};
