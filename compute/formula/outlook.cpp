#include "formula/outlook.h"

#include <set>

#include "formula/rate_bounds.h"
#include "kernel/motion/boris.h"

// Time is in units of dt, and length in the program's unit.
namespace larmor {
namespace {

using Symbols = Vec3<Symbol>;

template <class Function>
Symbols eachOf(const Symbols& v, const Function& function) {
    return {function(v.x), function(v.y), function(v.z)};
}

Symbols sizesOf(const Symbols& v) {
    return eachOf(v, [](Symbol each) { return abs(each); });
}

Symbol sumOf(const Symbols& v) {
    return v.x + v.y + v.z;
}

/// The greatest of some values, of which any that is not a number counts for nothing.
class Greatest {
public:
    explicit Greatest(Graph& graph) : most_(graph, Graph::zero) {}

    void add(Symbol value) {
        if (value.id != Graph::zero && seen_.insert(value.id).second) most_ = (most_ < value).chooses(value, most_);
    }

    void cap(Symbol limit) {
        most_ = (limit < most_).chooses(limit, most_);
        seen_.clear();
    }

    NodeId id() const { return most_.id; }

private:
    Symbol most_;
    std::set<NodeId> seen_;
};

/// The rate of the collisions may grow within the span as the profiles do, which follow the field among the `outputs`.
Symbol collisionsAhead(Symbol rate, const RateBounds& bounds, std::span<const NodeId> outputs) {
    Greatest growth(rate.graph);
    for (const NodeId profile : outputs.subspan(sizeof(ScaledField<NodeId>) / sizeof(NodeId)))
        growth.add(bounds.of(profile).likely() * Symbol(rate.graph, Graph::span) / abs(Symbol(rate.graph, profile)));
    growth.cap(rate.like(7));
    return rate * (1 + Symbol(rate.graph, growth.id()));
}

class OutlookWriter {
public:
    OutlookWriter(Graph& graph, std::span<const NodeId> outputs, const OutlookSettings& settings)
        : graph_(graph),
          outputs_(outputs),
          settings_(settings),
          span_(graph, Graph::span),
          angle_(graph, settings.angle),
          inverseC2_(graph, settings.inverseC2),
          collisions_(graph, settings.collisionRate),
          u_{{graph, Graph::ux}, {graph, Graph::uy}, {graph, Graph::uz}},
          inverseGamma_((1 + dot(u_, u_) * inverseC2_).of(Op::InverseSqrt)),
          stride_(Symbol(graph, settings.drift) * inverseGamma_),
          push_(span_.like(2) * outputsFrom(0)),
          turning_((2 * inverseGamma_) * outputsFrom(3)),
          frequency_(dot(turning_, turning_).of(Op::Sqrt)) {}

    Outlook<NodeId> write() {
        std::array<Rate, 3> velocity = velocityInSteadyField();
        // Collisions may turn it any way.
        const Symbol scatter =
            abs(stride_) * sumOf(sizesOf(u_)) * (4 * (collisions_ * span_).of(Op::Sqrt)).of(Op::Min, span_.like(2));
        for (Rate& each : velocity) each.spread = each.spread + (collisions_.id != Graph::zero ? scatter : collisions_);
        const auto boundsWith = [&] {
            return RateBounds(graph_, outputs_, {velocity, angle_, {graph_, settings_.roundOff}});
        };
        const RateBounds first = boundsWith();
        if (!first.hasSuddenFeatures()) return limitsFrom(first);
        // As the field changes, it may bend the path into one.
        const Symbols e = mostOf(first, 0), b = mostOf(first, 3), u = sizesOf(inverseGamma_ * u_);
        const Symbols bend = (abs(stride_) * span_ * span_) *
                             (e + Symbols{u.y * b.z + u.z * b.y, u.z * b.x + u.x * b.z, u.x * b.y + u.y * b.x});
        for (int i = 0; const Symbol& each : {bend.x, bend.y, bend.z}) {
            velocity[i].spread = velocity[i].spread + (0 < each).chooses(each, each.like(0));
            ++i;
        }
        return limitsFrom(boundsWith());
    }

private:
    Symbols outputsFrom(int first) const {
        return {{graph_, outputs_[first]}, {graph_, outputs_[first + 1]}, {graph_, outputs_[first + 2]}};
    }

    Symbols mostOf(const RateBounds& bounds, int first) const {
        return eachOf(outputsFrom(first), [&](Symbol each) { return bounds.of(each.id).most(); });
    }

    Symbol likelyOf(const RateBounds& bounds, int first) const {
        return sumOf(eachOf(outputsFrom(first), [&](Symbol each) { return bounds.of(each.id).likely(); }));
    }

    /// Over less than a radian the velocity changes along a line. Over more, it circles that of the guiding centre.
    std::array<Rate, 3> velocityInSteadyField() const {
        const Symbols v = inverseGamma_ * u_;
        const Symbols acceleration = stride_ * (addCross(push_, u_, turning_) - (dot(v, push_) * inverseC2_) * v);
        const Symbols turned = cross(acceleration, turning_);
        const Symbol half = 0.5 * span_, period = 1 / frequency_, circles = 1 < frequency_ * span_;
        const Symbol period2 = period * period;
        const Symbols along = (dot(push_, turning_) * period2 * stride_) * turning_;
        const auto boundOf = [&](Symbol Symbols::* axis) {
            const Symbol start = stride_ * u_.*axis, gain = acceleration.*axis, toCentre = turned.*axis * period2;
            const Symbol mean = start + half * gain, spread = half * (abs(gain) + span_ * abs(turned.*axis));
            if (frequency_.id == Graph::zero) return Rate{mean, spread, spread};
            const Symbol circle = abs(gain - along.*axis) * period + abs(toCentre) + span_ * abs(along.*axis);
            return Rate{circles.chooses(start + toCentre, mean), circles.chooses(circle, spread),
                        circles.chooses(circle, spread)};
        };
        return {boundOf(&Symbols::x), boundOf(&Symbols::y), boundOf(&Symbols::z)};
    }

    Outlook<NodeId> limitsFrom(const RateBounds& bounds) {
        const Symbol speed = sumOf(sizesOf(u_)), impulse = sumOf(sizesOf(push_)), perAngle = 1 / angle_;
        const Symbol pushRate = 2 * sumOf(mostOf(bounds, 0));
        const Symbol turningRate = 2 * inverseGamma_ * sumOf(mostOf(bounds, 3));
        // In a harmonic well, this is the square of the frequency. From rest in a field that is only now starting, it
        // asks for no step that the clock would round away.
        const Symbol tick = 256 * Symbol(graph_, settings_.roundOff) * (1 + abs(Symbol(graph_, Graph::delay)));
        const auto swingOf = [&](Symbol rate) { return rate / (speed + impulse * span_ + pushRate * tick * tick); };
        reach_.add(0.5 * swingOf(pushRate).of(Op::Sqrt));
        reach_.add(turningRate / (frequency_ + 2 * turningRate.of(Op::Sqrt)));
        // A frequency of that kind is wrong by θ²/24, so θ may be √2 times a gyration's.
        change_.add(perAngle * swingOf(likelyOf(bounds, 0)).of(Op::Sqrt));
        // The kick reads B a little outside the orbit, where two legs meet.
        change_.add(perAngle * (2 * inverseGamma_ * likelyOf(bounds, 3)).of(Op::Sqrt));
        // γ may fall this fast, and all these rates then rise.
        const Symbol gammaRate = inverseC2_.of(Op::Sqrt) * inverseGamma_ * impulse;
        reach_.add(2 * gammaRate);
        change_.add(perAngle * gammaRate);
        reach_.add(2 * collisions_);
        change_.add(perAngle * perAngle * collisionsAhead(collisions_, bounds, outputs_));
        // Legs are straight, so only a weak push leaves room for steps longer than dt.
        if (impulse.id != Graph::zero) change_.add((perAngle * perAngle * impulse / speed).of(Op::Min, speed.like(1)));

        for (const bool timed : {false, true}) {
            if (timed) keepMoving(speed + impulse * span_);
            for (const Watch& watch : bounds.watches()) {
                if (bounds.dependsOnTime(watch.node) != timed) continue;
                const Symbol matters = bounds.matters(watch.node);
                watch.kind == Watch::Kind::Edge ? addEdge(watch, matters) : addSmooth(watch, matters, impulse / speed);
            }
        }
        const Symbol varies =
            angle_ * angle_ * (1.0 / 120) * (impulse + frequency_ * speed) < span_ * (pushRate + turningRate * speed);
        return {.reach = reach_.id(),
                .gyration = (perAngle * frequency_).id,
                .change = change_.id(),
                .edge = edge_.id(),
                .evidentEdge = evidentEdge_.id(),
                .nearEdge = (varies * Symbol(graph_, nearEdge_.id())).id,
                .impulse = impulse.id,
                .singular = singular_.id()};
    }

    /// Caps the limits so far. Steps that the position rounds away would hold a particle at a feature for ever.
    void keepMoving(Symbol speed) {
        const Symbols place{{graph_, Graph::x}, {graph_, Graph::y}, {graph_, Graph::z}};
        const Symbol grain = 64 * Symbol(graph_, settings_.roundOff) * sumOf(sizesOf(place));
        const Symbol most = (abs(stride_) * speed / grain).of(Op::Max, speed.like(64));
        reach_.cap(most);
        change_.cap(most);
    }

    /// `response` is how fast E changes u, as a share of u.
    void addSmooth(const Watch& watch, Symbol matters, Symbol response) {
        // Near a pole of E the kinetic energy may be many times the total, and so may its error.
        const bool electricPole = watch.kind == Watch::Kind::Pole && response.id != Graph::zero;
        if (watch.stepRoom)
            change_.add((electricPole ? 2 : 1) * matters * watch.rate.likely() / (*watch.stepRoom + watch.noise));
        if (watch.spanRoom) reach_.add(matters * watch.rate.most() / (*watch.spanRoom + watch.noise));
        if (!electricPole) return;
        const Symbol plunge = -watch.rate.mean / watch.value;
        const Symbol unresolved = (0x1p48 < plunge) + (0 < plunge) * (abs(watch.value) < 32 * watch.noise);
        singular_.add(matters * unresolved * (plunge < 100 * response));
    }

    /// A particle goes just past the edge, so that rounding leaves no doubt about its side.
    void addEdge(const Watch& watch, Symbol matters) {
        const Symbol gap = abs(watch.value), beyond = 2 * watch.noise;
        const Symbol evident =
            (watch.noise < gap).chooses(-watch.value.of(Op::Sign) * watch.rate.mean, abs(watch.rate.mean));
        const Symbol closing = matters * (evident + watch.rate.spread);
        edge_.add(closing / (gap + beyond));
        evidentEdge_.add(matters * evident / (gap + beyond));
        nearEdge_.add(closing / (angle_ * (1.0 / 3) * gap + beyond));
    }

    Graph& graph_;
    std::span<const NodeId> outputs_;
    OutlookSettings settings_;
    Symbol span_, angle_, inverseC2_, collisions_;
    Symbols u_;
    Symbol inverseGamma_;
    Symbol stride_;    ///< the velocity, over u
    Symbols push_;     ///< du/dt from E and gravity
    Symbols turning_;  ///< du/dt from B is u × this
    Symbol frequency_;
    Greatest reach_{graph_}, change_{graph_}, edge_{graph_}, evidentEdge_{graph_}, nearEdge_{graph_}, singular_{graph_};
};

}  // namespace

Outlook<NodeId> writeOutlook(Graph& graph, std::span<const NodeId> outputs, const OutlookSettings& settings) {
    return OutlookWriter(graph, outputs, settings).write();
}

Glance<NodeId> writeGlance(Graph& graph, std::span<const NodeId> outputs, const OutlookSettings& settings,
                           bool roughMaps) {
    const auto symbol = [&](NodeId id) { return Symbol(graph, id); };
    const auto vector = [&](const NodeId* ids) { return Symbols{symbol(ids[0]), symbol(ids[1]), symbol(ids[2])}; };
    const Symbols e = vector(outputs.data()), b = vector(outputs.data() + 3);
    const Symbol u = symbol(Graph::ux);
    const Symbol angle = symbol(settings.angle), collisions = symbol(settings.collisionRate);
    // It may go any way, by its gyration, its E×B drift, and what E adds along B.
    const Symbol driven =
        (sumOf(sizesOf(e)) + 2 * abs(dot(e, b)) * symbol(Graph::span)) * dot(b, b).of(Op::InverseSqrt);
    const Symbol own = abs(u) * (1 + u * u * symbol(settings.inverseC2)).of(Op::InverseSqrt);
    const Symbol speed = abs(symbol(settings.drift)) * (own + driven);
    const Rate anyWay{speed.like(0), speed, speed};
    const RateBounds bounds(graph, outputs, {{anyWay, anyWay, anyWay}, speed.like(1), symbol(settings.roundOff)});
    const auto isRadius = [&](NodeId id) {
        return isSquaredRadius(graph, graph[id].op == Op::Sqrt ? graph[id].operands[0] : id);
    };
    Greatest reach(graph), detail(graph);
    reach.add(collisionsAhead(collisions, bounds, outputs) / (angle * angle));
    detail.add(5 * collisions);  // transport is wrong by the square of their rate over the gyration's
    for (const Watch& watch : bounds.watches()) {
        const Op op = graph[watch.node].op;
        const Symbol matters = bounds.matters(watch.node), most = matters * watch.rate.most();
        const Symbol first = matters * (abs(watch.rate.mean) + watch.rate.firstSpread);
        if (watch.kind == Watch::Kind::Edge) {
            reach.add(1.25 * most / (abs(watch.value) + watch.noise));
            detail.add(first / (abs(watch.value) + watch.noise));
        } else if (op == Op::Sample) {
            const bool isSeries = graph.grids()[std::size_t(graph[watch.node].value)].grid->degree > 0;
            // A step's stages are up to 0.57 of it apart, and one must fall on a feature that has a single node.
            constexpr double mostCells = 2;
            if (roughMaps || isSeries) reach.add(isSeries ? most / (4 * *watch.spanRoom) : most / mostCells);
        } else if (op == Op::Sin || op == Op::Cos || op == Op::Exp || (op >= Op::Sinh && op <= Op::Tanh) ||
                   op == Op::Erf || op == Op::BesselJ) {
            reach.add(most / (watch.spanRoom ? *watch.spanRoom : 2 * *watch.stepRoom));
            detail.add(first / *watch.stepRoom);
            // Collisions see a profile only once in a step.
            if (collisions.id != Graph::zero) reach.add(2 * matters * watch.rate.likely() / *watch.stepRoom);
        } else if (!isRadius(graph[watch.node].operands[0])) {
            reach.add(most / (3 * *watch.spanRoom + watch.noise));
        }
    }
    return {reach.id(), detail.id(), Graph::zero};
}

}  // namespace larmor
