#include "scene/model.h"

#include <algorithm>

#include "scene/collisions.h"
#include "scene/induction.h"
#include "scene/walls.h"
#include "support/text.h"

namespace larmor {
namespace {

void resolveRun(const RunSettings& run, const Quantities& quantities, Model& model) {
    if (run.hasSetDt()) {
        model.dt = quantities.number(run.dt, dimensions::time);
        if (*model.dt == 0) throw InputError(run.dt.place, "dt cannot be 0; \"auto\" chooses it");
    }
    if (!run.tolerance.text.empty()) {
        model.tolerance = quantities.number(run.tolerance, dimensions::none);
        if (!(model.tolerance >= 1e-12 && model.tolerance <= 0.1))
            throw InputError(run.tolerance.place, "this must be from 1e-12 to 0.1");
    }
    if (!run.steps.text.empty()) model.steps = quantities.count(run.steps, stepLimit);
    if (!run.duration.text.empty()) {
        if (!run.steps.text.empty()) throw InputError(run.duration.place, "give steps or duration, but not both");
        const double duration = quantities.number(run.duration, dimensions::time);
        if (duration == 0) throw InputError(run.duration.place, "this cannot be 0");
        model.duration = std::abs(duration);
        model.backward = duration < 0;
    }
    if (run.trial) {
        model.backward = run.trial->dt < 0;
        model.tolerance = std::max(model.tolerance / std::pow(run.trial->refinement, 2), 1e-13);
        model.trial = run.trial;
    }
    if (!model.dt) return;
    model.backward |= *model.dt < 0;
    model.dt = model.direction() * std::abs(*model.dt);
}

std::optional<Interval> resolveColorRange(const ViewSettings& view, const Quantities& quantities,
                                          const ParticleFormulas& formulas) {
    const std::optional<Observable> what = view.colored();
    if (what) formulas.require(*what, {.key = "view.color"});
    if (!what || (view.colorRange[0].text.empty() && view.colorRange[1].text.empty())) return std::nullopt;
    const auto end = [&](const Entry& entry) {
        const Dimension usual = formulas.dimensionOf(*what);
        return toShown(*what, quantities.normalized()) *
               quantities.number(entry,
                                 what == Observable::CanonicalMomentum ? quantities.dimensionOf(entry, usual) : usual);
    };
    const Interval range{end(view.colorRange[0]), end(view.colorRange[1])};
    if (range.low >= range.high) throw InputError(view.colorRange[1].place, "this must be greater than the first");
    return range;
}

}  // namespace

std::vector<Count> Model::counts() const {
    std::vector<Count> result(sources.size());
    std::ranges::transform(sources, result.begin(), [](const Population& source) { return source.spec.range.count; });
    return result;
}

void requireParticles(const Model& model) {
    if (model.particles() == 0)
        throw InputError("the scene has no particles: it needs a [[source]] with a count of 1 or more");
}

bool RunSettings::hasSetDt() const {
    return !equalIgnoringCase(dt.text, "auto") && !(trial && trial->refinement > 1);
}

Scene withParticles(Scene scene, Count particles) {
    shareOutParticles(scene, particles, buildModel(scene).counts());
    return scene;
}

Model buildModel(const Scene& scene, std::optional<std::size_t> movable) {
    const Quantities quantities(scene);
    SummedFields summed = sumFields(scene, quantities, movable);
    Model model{.normalized = quantities.normalized(),
                .relativistic = scene.run.relativistic.value_or(!quantities.normalized()),
                .lightSpeed = quantities.lightSpeed(),
                .parameters = std::move(summed.parameters),
                .field = std::move(summed.field),
                .potentials = std::move(summed.potentials),
                .files = std::move(summed.files),
                .stated = summed.stated,
                .movable = movable,
                .frozenRadio = summed.frozenRadio};
    model.pusher = model.relativistic ? scene.run.pusher : Pusher::Boris;
    model.guidingCentres = scene.run.guidingCentres;
    resolveRun(scene.run, quantities, model);
    for (const Source& source : scene.sources) {
        Population population = resolveSource(source, quantities, model.relativistic, model.files, model.field.graph);
        population.spec.range = {model.particles(), source.enabled ? population.spec.range.count : 0};
        population.spec.seed = scene.run.seed;
        population.spec.index = unsigned(model.sources.size());
        population.fullOrbit = source.fullOrbit;
        if (source.enabled && population.spec.listing.centres != nullptr && !model.guidingCentres) {
            throw InputError(entryIn(source.file, "path").place,
                             "these are guiding centres, so run.pusher must be \"guiding-centre\"; to follow their "
                             "gyration, also set the source's full_orbit = true");
        }
        model.sources.push_back(population);
        for (const double time : population.file&& source.enabled ? std::span<const double>(population.file->times)
                                                                  : std::span<const double>()) {
            if (model.direction() * (time - model.startTime) < 0) model.startTime = time;
        }
    }
    addInducedFields(summed.inductions, model);
    for (const scene::Wall& wall : scene.walls) {
        model.walls.push_back(resolveWall(wall, quantities, model.files));
        model.meshes.push_back(IndexedMesh::owning(model.walls.back().mesh));
    }
    model.electrodes = addElectrodes(scene, quantities, model);
    if (scene.run.spaceCharge) model.spaceCharge = resolveSpaceCharge(scene, quantities, model);
    resolveCollisions(scene, quantities, model);  // whose parameters follow all others
    model.formulas = {quantities, firstEquilibrium(model.files) != nullptr, int(scene.processes.size())};
    for (const Measure& measure : scene.measures)
        model.measures.push_back(resolveMeasure(measure, scene, model.formulas));
    model.tallies = resolveTallies(scene, quantities, model.formulas);
    if (!scene.run.stop.text.empty()) model.stop = model.formulas.parseCondition(scene.run.stop);
    for (const auto& [key, axes] : {std::pair("diagnostics.phase_space", scene.diagnostics.phaseSpace),
                                    std::pair("diagnostics.section", scene.diagnostics.section)}) {
        for (const Observable what : axes) model.formulas.require(what, {.key = key});
    }
    for (const std::string& plot : scene.diagnostics.plots) {
        if (const auto what = histogramNamed(plot, scene)) model.formulas.require(*what, {.key = "diagnostics.plots"});
    }
    checkIndex(scene.diagnostics.sectionWall, scene.walls.size(), "wall");
    if (!scene.diagnostics.cone.text.empty()) model.cone = quantities.number(scene.diagnostics.cone, dimensions::angle);
    for (const scene::Solid& solid : scene.solids) model.solids.push_back(resolveSolid(solid, quantities, model.files));
    model.view = resolveView(scene, quantities);
    model.view.colorRange = resolveColorRange(scene.view, quantities, model.formulas);
    if (model.view.clipStart < 0)
        throw InputError(scene.video.start.place,
                         "this cannot be negative; in a run that goes backward it counts backward");
    return model;
}

Program Model::programFor(Program::Kind kind, FieldGraph whole) const {
    const auto isTable = [](const PlacedFile& each) {
        return !each.file->hasFluxSurfaces() && !each.file->isOfCoils();
    };
    const bool hasEdge =
        std::ranges::any_of(walls, [](const model::Wall& wall) { return wall.meetsCentres && wall.mesh != nullptr; });
    return {std::move(whole),
            int(parameters.size()),
            processNodes,
            kind,
            {relativistic, electrodes || std::ranges::any_of(files, isTable),
             hasEdge ? firstEquilibrium(files)->roughFlux : Graph::zero,
             centresKeepMomentum() ? potentials.axialFlux : Graph::zero}};
}

bool Model::observesSteps() const {
    return stop != Graph::zero || std::ranges::count(tallies, -1, &model::Tally::wall) > 0;
}

bool Model::centresKeepMomentum() const {
    const auto isZero = [](NodeId id) { return id == Graph::zero; };
    return potentials.axialFlux != Graph::zero && !movable && !field.graph[potentials.axialFlux].usesTime &&
           processes.empty() && std::ranges::all_of(std::span(field.components).first<3>(), isZero) &&
           std::ranges::all_of(field.gravity, isZero);
}

bool Model::weighted() const {
    return std::ranges::any_of(sources, &Population::hasWeights);
}

const Profile* Model::limiter() const {
    const auto wall = std::ranges::find_if(
        walls, [](const model::Wall& own) { return own.shape == WallShape::Revolved && !own.meetsCentres; });
    return wall == walls.end() ? nullptr : wall->profile;
}

}  // namespace larmor
