#include "larmor/tracer.h"

#include <fmt/format.h>

#include <stdexcept>

#include "output/reported_particle.h"
#include "scene/loader.h"
#include "scene/reader.h"
#include "simulation/field_sampler.h"
#include "simulation/simulation.h"
#include "support/text.h"

namespace larmor {
namespace {

LaunchSettings launchOf(const TracerOptions& options) {
    const auto named = std::ranges::find(backendNames, options.backend);
    if (named == backendNames.end())
        throw InputError({"backend"},
                         fmt::format("expected {}, not '{}'", listAlternatives(backendNames), options.backend));
    if (options.device < 0 || options.threads < 0) throw InputError("the device and the threads cannot be negative");
    return {BackendChoice(named - backendNames.begin()), options.device, {.threads = options.threads}};
}

std::array<double, 3> arrayOf(const Vec3d& vector) {
    return {vector.x, vector.y, vector.z};
}

}  // namespace

struct Tracer::State {
    Simulation simulation;

    template <class Read>
    static std::unique_ptr<State> start(const Read& read, const TracerOptions& options) try {
        return std::make_unique<State>(read(), launchOf(options));
    } catch (const InputError& error) {
        throw std::invalid_argument(error.what());
    }

    State(const Scene& scene, const LaunchSettings& launch) : simulation(scene, launch, Purpose::Numbers) {}
};

Tracer::Tracer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Tracer::Tracer(Tracer&& other) noexcept = default;
Tracer& Tracer::operator=(Tracer&& other) noexcept = default;
Tracer::~Tracer() = default;

Tracer Tracer::open(const std::string& scene, const TracerOptions& options) {
    return Tracer(State::start([&] { return loadScene(scene, options.set); }, options));
}

Tracer Tracer::fromText(const std::string& text, const TracerOptions& options) {
    return Tracer(State::start([&] { return readScene(text, "scene", options.set); }, options));
}

void Tracer::advance(std::int64_t steps) {
    if (steps < 0 || steps > stepLimit - step())
        throw std::invalid_argument("steps must be 0 or more, and within the limit of " + withSeparators(stepLimit));
    state_->simulation.advance(steps);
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
        all.push_back({id, int(source.spec.index), nameOf(record.status),
                       hasEnded(record.status) ? record.lossTime : time(), arrayOf(record.state.x), arrayOf(velocity),
                       energy, source.weightOf(id)});
    }
    return all;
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
