#include "larmor/tracer.h"

#include <fmt/format.h>

#include <numeric>
#include <stdexcept>

#include "output/reported_particle.h"
#include "script/session.h"
#include "simulation/field_sampler.h"
#include "support/text.h"

namespace larmor {
namespace {

template <class Work>
auto withStandardErrors(const Work& work) try {
    return work();
} catch (const InputError& error) {
    throw std::invalid_argument(error.what());
}

NumberArray numbersOf(const std::vector<double>& values) {
    return {values, {values.size()}};
}

/// In `shape`, if they are as many as that has.
NumberArray numbersOf(const Vectors& vectors, std::vector<std::size_t> shape = {}) {
    if (shape.empty() || std::reduce(shape.begin(), shape.end(), std::size_t(1), std::multiplies()) != vectors.size())
        shape = {vectors.size()};
    shape.push_back(3);
    return {{reinterpret_cast<const double*>(vectors.data()), 3 * vectors.size()}, shape};
}

std::array<double, 3> arrayOf(const Vec3d& vector) {
    return {vector.x, vector.y, vector.z};
}

}  // namespace

struct Tracer::State {
    Session session;
    Simulation& simulation = session.simulation();

    template <class Read>
    static std::unique_ptr<State> start(const Read& read, const TracerOptions& options) {
        return withStandardErrors([&] {
            return std::make_unique<State>(read(), launchFor(options.backend, options.device, options.threads));
        });
    }

    State(const EditedScene& scene, const LaunchSettings& launch) : session(scene, launch) {}

    void edit(bool afresh, const std::function<void(EditedScene&)>& change) {
        withStandardErrors([&] {
            EditedScene next = session.scene();
            change(next);
            afresh ? session.restart(next) : session.update(next);
        });
    }
};

Tracer::Tracer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Tracer::Tracer(Tracer&& other) noexcept = default;
Tracer& Tracer::operator=(Tracer&& other) noexcept = default;
Tracer::~Tracer() = default;

Tracer Tracer::open(const std::string& scene, const TracerOptions& options) {
    return Tracer(State::start([&] { return EditedScene::open(scene, options.set); }, options));
}

Tracer Tracer::fromText(const std::string& text, const TracerOptions& options) {
    return Tracer(State::start([&] { return EditedScene::fromText(text, options.set); }, options));
}

void Tracer::set(const std::vector<std::string>& assignments) {
    state_->edit(false, [&](EditedScene& scene) { scene.set(assignments); });
}

void Tracer::restart(const std::vector<std::string>& assignments) {
    state_->edit(true, [&](EditedScene& scene) { scene.set(assignments); });
}

void Tracer::setParticles(int source, const Vectors& position, const Vectors& velocity,
                          const std::vector<double>& weight) {
    state_->edit(true, [&](EditedScene& scene) {
        scene.setParticles(source, numbersOf(position), numbersOf(velocity),
                           weight.empty() ? std::nullopt : std::optional(numbersOf(weight)), {}, {});
    });
}

void Tracer::addMap(const std::vector<std::vector<double>>& axes, const Vectors& electric, const Vectors& magnetic) {
    std::vector<NumberArray> planes;
    std::vector<std::size_t> shape;
    shape.reserve(axes.size());
    for (const std::vector<double>& axis : axes) shape.push_back(planes.emplace_back(numbersOf(axis)).values.size());
    const auto fieldOf = [&](const Vectors& values) {
        return values.empty() ? std::nullopt : std::optional(numbersOf(values, shape));
    };
    state_->edit(false, [&](EditedScene& scene) { scene.addMap(planes, fieldOf(electric), fieldOf(magnetic)); });
}

void Tracer::advance(std::int64_t steps) {
    withStandardErrors([&] { state_->session.advance(steps); });
}

void Tracer::run() {
    advance(std::max<std::int64_t>(0, state_->simulation.plan().steps - step()));
}

std::int64_t Tracer::step() const {
    return state_->simulation.step();
}

double Tracer::time() const {
    return state_->simulation.time();
}

double Tracer::dt() const {
    return state_->simulation.plan().dt;
}

std::int64_t Tracer::count() const {
    return state_->simulation.model().particles();
}

std::int64_t Tracer::lost() const {
    return state_->simulation.lost();
}

std::vector<TracedParticle> Tracer::particles(std::int64_t first, std::int64_t count) const {
    if (first < 0 || count < 0 || count > this->count() - first)
        throw std::invalid_argument(fmt::format("the ids run from 0 to {}", this->count() - 1));
    Simulation& simulation = state_->simulation;
    std::vector<ParticleRecord> records(count);
    if (count > 0) simulation.read(first, records);
    std::vector<TracedParticle> all;
    all.reserve(count);
    for (const ParticleRecord& record : records) {
        const Count id = first + std::ssize(all);
        const Population& source = simulation.sourceOf(id);
        const auto [velocity, energy] = motionOf(record.state, source, simulation.model());
        all.push_back({id, int(source.spec.index), statusNames[std::size_t(record.status)],
                       hasEnded(record.status) ? record.lossTime : time(), arrayOf(record.state.x), arrayOf(velocity),
                       energy, source.weightOf(id)});
    }
    return all;
}

std::vector<double> Tracer::column(const std::string& name) const {
    Columns columns = withStandardErrors([&] { return state_->session.particles({}); });
    const auto found = std::ranges::find(columns.names, name);
    if (found == columns.names.end())
        throw std::invalid_argument("there is no such column; expected " + listAlternatives(columns.names));
    return std::move(columns.values[found - columns.names.begin()]);
}

LiveArray Tracer::liveColumn(const std::string& name) const {
    const LiveColumn own = withStandardErrors([&] { return state_->session.column(name); });
    return {own.memory, own.count, int(bytesOf(own.type)), own.device.value_or(-1)};
}

TracedField Tracer::fieldAt(const std::array<double, 3>& position, double time) const {
    const FieldValue field = FieldSampler(state_->simulation.model()).at({position[0], position[1], position[2]}, time);
    return {arrayOf(field.electric), arrayOf(field.magnetic)};
}

std::vector<std::string> Tracer::warnings() const {
    state_->simulation.review();
    return state_->simulation.warnings();
}

std::string Tracer::backend() const {
    return state_->simulation.backend().name();
}

}  // namespace larmor
