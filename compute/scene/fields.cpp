#include "scene/fields.h"

#include <algorithm>
#include <cmath>

#include "formula/evaluator.h"
#include "formula/vector_nodes.h"
#include "scene/field_frame.h"
#include "scene/field_library.h"
#include "scene/repetition.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr int fieldNodeLimit = 20'000;

class FieldSummer {
public:
    FieldSummer(const Scene& scene, const Quantities& quantities)
        : scene_(scene),
          units_(scene.units),
          stepsEndOnEdges_(!scene.run.hasSetDt()),
          quantities_(quantities),
          sum_{{quantities.graph()}, {}, quantities.parameters()} {
        addCandidates(Placement({}, {}, graph_));
    }

    void add(const Field& field, std::size_t index, bool movable) {
        Scope scope = quantities_.scope();
        VectorNode center = vector(field.center, scope, dimensions::length), rotation = angles(field.rotation);
        for (int i = 0; i < 3 && movable; ++i) {
            center[i] = sliding(field.center[i], scope, dimensions::length, false);
            rotation[i] = sliding(field.rotation[i], scope, dimensions::angle, false);
        }
        const Placement placement(center, rotation, graph_);
        scope.allowTime = true;
        if (field.type == FieldType::Model) {
            const FieldModel& model = fieldModel(field.model);
            addCopies(field, placement, [&] {
                addFormulas(model.formula, field, model.potentialOfB, scopeOf(field, model, scope), placement);
            });
        } else if (field.type == FieldType::File) {
            addFile(field, index, scope, placement);
        } else {
            addCopies(field, placement, [&] { addFormulas(field, field, zeroVector, scope, placement); });
        }
        addCandidates(placement);
    }

    SummedFields finish() {
        addPlasmasAndCoils();
        addRadioFields();
        std::ranges::sort(sum_.files, {}, &PlacedFile::field);
        Potentials& potentials = sum_.potentials;
        if (!potentials.complete) potentials.electric = potentials.gravity = Graph::zero;
        if (tokamak_ && std::ranges::equal(tokamak_->first, std::span(sum_.field.components).last<3>()))
            potentials.axialFlux = cross(graph_, {Graph::x, Graph::y, Graph::z}, tokamak_->second)[2];
        // A turn says more than a shift, so turns are tried first.
        std::ranges::stable_partition(potentials.candidates, [](const auto& each) { return each.spin != Vec3d{}; });
        return std::move(sum_);
    }

private:
    /// A file that has been read, with what the scene says of it.
    struct FileField {
        const Field& field;
        std::size_t index;
        Placement placement;
        NodeId scale;
        bool induces;
        std::shared_ptr<const FieldFile> file;
        NodeId phase = Graph::zero;  ///< ωt and its own
        NodeId omega = Graph::zero;
        bool derivesB = false;
    };

    /// `addOne` adds the first.
    void addCopies(const Field& field, const Placement& placement, const std::function<void()>& addOne) {
        if (copiesOf(field, quantities_) == 1) return addOne();
        FieldGraph& sum = sum_.field;
        const auto components = std::exchange(sum.components, {});
        const VectorNode gravity = std::exchange(sum.gravity, {});
        // A potential need not vanish where its field does, so those of the copies are left out.
        const Potentials potentials = sum_.potentials;
        const StatedFields stated = sum_.stated;
        const std::size_t inductions = sum_.inductions.size();
        addOne();
        const auto [ex, ey, ez, bx, by, bz] = sum.components;
        const std::vector<VectorNode> fields{{ex, ey, ez}, {bx, by, bz}, sum.gravity};
        const Repetition::Row row = rowOf(field, valueOf(placement.center()), scene_, quantities_);
        const Repetition repetition(graph_, sum_.parameters, row, fields);
        for (std::size_t i = 0; i < components.size(); ++i)
            sum.components[i] = graph_.make(Op::Add, components[i], repetition.sumOf(sum.components[i]));
        for (std::size_t i = 0; i < gravity.size(); ++i)
            sum.gravity[i] = graph_.make(Op::Add, gravity[i], repetition.sumOf(sum.gravity[i]));
        for (Induction& induction : std::span(sum_.inductions).subspan(inductions)) {
            const Repetition own(graph_, sum_.parameters, row, std::array{induction.magnetic, induction.electric});
            for (VectorNode* vector : {&induction.magnetic, &induction.electric})
                std::ranges::transform(*vector, vector->begin(), [&](NodeId id) { return own.sumOf(id); });
        }
        const std::optional<int> jumpScales = sum_.potentials.jumpScales;
        sum_.potentials = potentials;
        sum_.potentials.jumpScales = jumpScales;
        sum_.potentials.complete &= fields[0] == VectorNode{} && fields[2] == VectorNode{};
        sum_.stated = stated;
        checkSize(field.repeat.count.place);
    }

    /// A model sees its settings, and none of the scene's parameters.
    Scope scopeOf(const Field& field, const FieldModel& model, const Scope& sceneScope) {
        Scope scope = sceneScope;
        scope.parameters.clear();
        for (const FieldModel::Setting& setting : model.settings) {
            const Entry entry = settingOf(field, setting, units_);
            scope.parameters[setting.name] = {setting.date
                                                  ? dateOf(entry, setting)
                                                  : sliding(entry, sceneScope, setting.dimension, setting.positive)};
        }
        if (scope.normalized) define(normalizedConstants(), scope);
        return scope;
    }

    NodeId dateOf(const Entry& entry, const FieldModel::Setting& setting) {
        const double year = quantities_.number(entry, dimensions::none);
        if (year < quantities_.constant(setting.min) || year > quantities_.constant(setting.max))
            throw InputError(entry.place, "this must be a year from " + setting.min.text + " to " + setting.max.text);
        return graph_.constant(year);
    }

    /// A formula of time, or else a parameter of its own.
    NodeId sliding(const Entry& entry, const Scope& scope, const Dimension& dimension, bool positive) {
        const NodeId id = node(entry, scope, dimension);
        if (graph_[id].usesTime) return id;
        sum_.parameters.push_back(positive ? quantities_.positive(entry, dimension)
                                           : quantities_.number(entry, dimension));
        return graph_.parameter(int(sum_.parameters.size()) - 1);
    }

    void addFile(const Field& field, std::size_t index, const Scope& scope, const Placement& placement) {
        const Entry typed = entryIn(field.file, "scale");
        const NodeId scale = sliding(typed.text.empty() ? Entry{"1"} : typed, scope, dimensions::none, false);
        const Entry frequency = entryIn(field.file, "frequency"), phase = entryIn(field.file, "phase");
        const Swing swing = !frequency.text.empty()  ? Swing::Given
                            : graph_[scale].usesTime ? Swing::FrozenByScale
                                                     : Swing::OfTheFile;
        double hertz = swing == Swing::Given ? quantities_.number(frequency, dimensions::frequency) : 0;
        if (hertz < 0) throw InputError(frequency.place, "this cannot be negative");
        const bool induces = field.induced && (graph_[scale].usesTime || hertz > 0);
        FileField read{field, index,   placement,
                       scale, induces, importFieldOf(field, quantities_, induces, false, swing)};
        if (swing == Swing::OfTheFile) hertz = read.file->frequency;
        if (!phase.text.empty()) {
            quantities_.number(phase, dimensions::angle);  // which asks for its unit
            read.phase = sliding(phase, scope, dimensions::angle, false);
        }
        if (hertz != 0) {
            sum_.parameters.push_back(2 * constants::pi * hertz);
            read.omega = graph_.parameter(int(sum_.parameters.size()) - 1);
            read.phase = graph_.make(Op::Add, read.phase, graph_.make(Op::Multiply, read.omega, Graph::time));
            return radio_.push_back(read);
        }
        sum_.frozenRadio |= swing == Swing::OfTheFile && read.file->isComplex();
        if (read.file->stellarator) {
            plasmas_.push_back(read);
        } else if (read.file->isOfCoils() && entryIn(field.file, "in_plasma").text != "added") {
            coils_.push_back(read);
        } else {
            addFileField(read);
        }
    }

    /// An oscillating E has a B. Unless a file gives it, that follows from the E.
    void addRadioFields() {
        const bool isGiven = std::ranges::any_of(
            radio_, [](const FileField& each) { return each.file->has(false) && !each.file->has(true); });
        for (FileField& read : radio_) {
            double size = 0;
            for (const MapAxis& axis : read.file->maps.front().axes)
                size = std::max(size, axis.along == Coordinate::Phi ? 0 : axis.last() - axis.first);
            // In a map far smaller than a wavelength, it would be all noise.
            const bool matters = valueOf({read.omega}).x * size > 0.01 * quantities_.lightSpeed();
            read.derivesB = read.field.induced && !read.file->has(false) && !isGiven && matters;
            addFileField(read);
        }
    }

    /// A VMEC field already holds that of the coils, so each serves on its own side of the plasma's edge.
    void addPlasmasAndCoils() {
        NodeId outside = Graph::one;
        for (FileField& plasma : plasmas_) {
            if (coils_.empty()) {
                addFileField(plasma);
                continue;
            }
            plasma.file = importFieldOf(plasma.field, quantities_, plasma.induces, true);
            const NodeId flux = plasma.placement.scalar(formulasOf(*plasma.file, true, graph_).flux);
            const NodeId inside = graph_.make(Op::Less, flux, Graph::one);
            addFileField(plasma, inside, true);
            outside = graph_.make(Op::Select, inside, Graph::zero, outside);
        }
        for (const FileField& coils : coils_) addFileField(coils, outside);
    }

    /// It counts only `where` a condition holds. Even so it is looked up everywhere, and a miss would lose the
    /// particle unless it is `neverOffMap`.
    void addFileField(const FileField& read, NodeId where = Graph::one, bool neverOffMap = false) {
        const bool zeroOutside =
            neverOffMap || entryIn(read.field.file, "outside").text == "zero" || copiesOf(read.field, quantities_) > 1;
        addCopies(read.field, read.placement, [&] { addOneFileField(read, where, zeroOutside); });
    }

    void addOneFileField(const FileField& read, NodeId where, bool zeroOutside) {
        const Field& field = read.field;
        const Placement& placement = read.placement;
        const auto placed = [&](VectorNode own) {
            for (NodeId& id : own) id = graph_.make(Op::Multiply, read.scale, id);
            own = read.placement.vector(own);
            for (NodeId& id : own) id = graph_.make(Op::Select, where, id, Graph::zero);
            return own;
        };
        FileFormulas own = formulasAt({read.phase, read.derivesB ? read.omega : Graph::zero, quantities_.lightSpeed()},
                                      *read.file, zeroOutside, graph_);
        addTo(std::span(sum_.field.components).first<3>(), placed(own.electric));
        addTo(std::span(sum_.field.components).last<3>(), placed(own.magnetic));
        // A solver's RF field keeps Faraday's law by itself, though not at a map's hard ends.
        if (read.omega == Graph::zero ||
            !(read.file->isComplex() || read.derivesB || (read.file->has(true) && read.file->has(false)))) {
            addTo(sum_.stated.electric, placed(own.electric));
            addStatedB(placed(own.magnetic), placed(own.potential), field, entryIn(field.file, "scale").place);
        }
        addTo(sum_.potentials.vector, placed(own.potential));
        addTo(sum_.potentials.electric, placement.scalar(graph_.make(Op::Multiply, read.scale, own.voltage)));
        if (own.electric != VectorNode{} && (own.voltage == Graph::zero || zeroOutside))
            sum_.potentials.complete = false;
        for (NodeId& id : own.cells) id = placement.scalar(id);
        const auto& [x, y, z] = placement.axes();
        if (read.file->equilibrium && !graph_[read.scale].usesPosition && where == Graph::one &&
            across(valueOf(placement.center()), Vec3d{0, 0, 1}) == Vec3d{} && std::abs(valueOf(z).z) == 1)
            tokamak_ = {placed(own.magnetic), placed(own.potential)};
        sum_.files.push_back({read.index,
                              read.file,
                              valueOf(placement.center()),
                              {valueOf(x), valueOf(y), valueOf(z)},
                              placement.scalar(own.flux),
                              placement.scalar(own.psi),
                              placement.scalar(own.roughFlux),
                              own.cells});
        checkSize(entryIn(field.file, "path").place);
    }

    Vec3d valueOf(const VectorNode& nodes) const {
        const Evaluator values(graph_, nodes, sum_.parameters);
        return {values[nodes[0]], values[nodes[1]], values[nodes[2]]};
    }

    void define(const std::vector<Entry>& definitions, Scope& scope) {
        for (const Entry& definition : definitions) {
            const auto [name, formula] = splitDefinition(definition);
            checkName({name, definition.place});
            const Expression value = parseFormula(formula.text, formula.place, scope, graph_);
            scope.parameters[name] = value;
            checkSize(definition.place);
        }
    }

    /// `potential` is that of `magnetic`, or else zero.
    void addStatedB(const VectorNode& magnetic, const VectorNode& potential, const Field& own, const Place& place) {
        if (!own.induced) return;  // nor is it to be checked
        VectorNode electric{};
        if (own.type != FieldType::Formula)
            derive(place, [&] { subtractFrom(electric, withJumps(rateOf, potential)); });
        electric != VectorNode{} ? sum_.inductions.push_back({magnetic, electric})
                                 : addTo(sum_.stated.magnetic, magnetic);
    }

    /// `own` is the scene's field, of which `field` has the formulas.
    void addFormulas(const Field& field, const Field& own, const VectorEntry& potentialOfB, Scope scope,
                     const Placement& placement) {
        namespace d = dimensions;
        const CoordinateSystem system(field.coordinates, graph_);
        system.addNamesTo(scope);
        scope.allowPosition = field.type != FieldType::Uniform;
        define(field.definitions, scope);
        const auto cartesian = [&](const VectorEntry& entries, const Dimension& dimension) {
            return system.toCartesian(vector(entries, scope, dimension));
        };
        VectorNode electric = cartesian(field.electric, d::electricField);
        VectorNode magnetic = cartesian(field.magnetic, d::magneticField);
        const VectorNode gravity = cartesian(field.gravity, d::acceleration);
        const NodeId phi = node(field.potential, scope, d::voltage);
        VectorNode a = cartesian(field.vectorPotential, d::magneticField * d::length);

        addTo(sum_.stated.electric, placement.vector(electric));
        const VectorNode typedB = placement.vector(magnetic);
        addTo(sum_.stated.typedB, typedB);

        Potentials& potentials = sum_.potentials;
        addTo(potentials.electric, placement.scalar(graph_.make(Op::Add, phi, potentialOf(electric))));
        addTo(potentials.gravity, placement.scalar(potentialOf(gravity)));
        const VectorNode aOfB = potentialOfB != zeroVector ? cartesian(potentialOfB, d::magneticField * d::length)
                                                           : vectorPotentialOf(magnetic);
        const bool typed = own.type != FieldType::Model;  // a model's potentials have no jumps in space
        derive(field.potential.place, [&] { subtractFrom(electric, withJumps(gradient, phi, typed)); });
        derive(field.vectorPotential[0].place, [&] {
            const VectorNode rate = own.induced ? withJumps(rateOf, a) : VectorNode{};
            if (rate != VectorNode{}) potentials.complete = false;
            subtractFrom(electric, rate);
            addTo(magnetic, withJumps(curl, a, typed));
        });
        const bool changes = std::ranges::any_of(aOfB, [&](NodeId id) { return graph_[id].usesTime; });
        addStatedB(typedB, changes ? placement.vector(aOfB) : VectorNode{}, own, own.magnetic[0].place);
        addTo(a, aOfB);
        addTo(potentials.vector, placement.vector(a));
        addTo(std::span(sum_.field.components).first<3>(), placement.vector(electric));
        addTo(std::span(sum_.field.components).last<3>(), placement.vector(magnetic));
        addTo(sum_.field.gravity, placement.vector(gravity));
        checkSize(field.magnetic[0].place);
    }

    /// A set dt would miss a jump's layer, or else land in it and take a huge kick.
    template <class Derivative, class Potential>
    VectorNode withJumps(const Derivative& derivative, const Potential& potential, bool mayJump = true) {
        std::optional<int>& parameter = sum_.potentials.jumpScales;
        const int first = parameter.value_or(int(sum_.parameters.size()));
        const JumpScales scales{graph_.parameter(first), graph_.parameter(first + 1)};
        const VectorNode smooth = derivative(graph_, potential, Jumps());
        const VectorNode whole = mayJump ? derivative(graph_, potential, scales) : smooth;
        if (whole == smooth) return smooth;
        if (!std::exchange(parameter, first)) sum_.parameters.resize(first + 2);
        VectorNode result = smooth;
        for (int i = 0; i < 3 && stepsEndOnEdges_; ++i)
            result[i] = graph_.make(Op::Select, scales.length, whole[i], smooth[i]);
        return result;
    }

    template <class Derivation>
    void derive(const Place& place, const Derivation& derivation) {
        try {
            derivation();
        } catch (const InputError& error) {
            throw InputError(place, error.cause());
        }
    }

    bool isUniform(const VectorNode& vector) const {
        return std::ranges::none_of(vector, [&](NodeId id) { return graph_[id].usesPosition; });
    }

    /// −F·x of a uniform force. Any other that is typed as a force leaves the potential unknown.
    NodeId potentialOf(const VectorNode& force) {
        if (!isUniform(force)) sum_.potentials.complete = false;
        NodeId sum = Graph::zero;
        for (int i = 0; i < 3; ++i)
            sum = graph_.make(Op::Subtract, sum, graph_.make(Op::Multiply, force[i], Graph::x + i));
        return sum;
    }

    /// B × x / 2 of a uniform field; of any other, zero.
    VectorNode vectorPotentialOf(const VectorNode& magnetic) {
        if (!isUniform(magnetic)) return {};
        VectorNode result = cross(graph_, magnetic, {Graph::x, Graph::y, Graph::z});
        for (NodeId& id : result) id = (0.5 * Symbol{graph_, id}).id;
        return result;
    }

    void addCandidates(const Placement& placement) {
        std::vector<Symmetry>& candidates = sum_.potentials.candidates;
        for (const int axis : {2, 1, 0}) {
            const Vec3d direction = valueOf(placement.axes()[axis]);
            for (const Symmetry& each : {Symmetry{{}, direction, valueOf(placement.center())}, Symmetry{direction}}) {
                if (std::ranges::find(candidates, each) == candidates.end()) candidates.push_back(each);
            }
        }
    }

    NodeId node(const Entry& entry, const Scope& scope, const Dimension& dimension) {
        const Expression term = parseFormula(entry.text, entry.place, scope, graph_, dimension);
        checkDimension(term, dimension, entry.place);
        if (graph_.isConstant(term.node) && !std::isfinite(graph_[term.node].value))
            throw InputError(entry.place, "this is not a finite number");
        checkSize(entry.place);
        return term.node;
    }

    VectorNode vector(const VectorEntry& entries, const Scope& scope, const Dimension& dimension) {
        return {node(entries[0], scope, dimension), node(entries[1], scope, dimension),
                node(entries[2], scope, dimension)};
    }

    VectorNode angles(const VectorEntry& entries) {
        quantities_.vector(entries, dimensions::angle);  // which asks for their unit
        return vector(entries, quantities_.scope(), dimensions::angle);
    }

    void checkSize(const Place& place) const {
        if (graph_.size() > fieldNodeLimit)
            throw InputError(place, "the fields have more than the limit of " + counted(fieldNodeLimit, "operation"));
    }

    void addTo(NodeId& sum, NodeId term) { sum = graph_.make(Op::Add, sum, term); }

    void addTo(std::span<NodeId, 3> sum, const VectorNode& term) { larmor::addTo(graph_, sum, term); }

    void subtractFrom(VectorNode& sum, const VectorNode& term) {
        for (int i = 0; i < 3; ++i) sum[i] = graph_.make(Op::Subtract, sum[i], term[i]);
    }

    const Scene& scene_;
    Units units_;
    bool stepsEndOnEdges_;
    const Quantities& quantities_;
    std::vector<FileField> plasmas_, coils_, radio_;  ///< which wait until all fields are known
    SummedFields sum_;
    std::optional<std::pair<VectorNode, VectorNode>> tokamak_;  ///< B and A of one about the z axis
    Graph& graph_ = sum_.field.graph;
};

}  // namespace

SummedFields sumFields(const Scene& scene, const Quantities& quantities, std::optional<std::size_t> movable) {
    FieldSummer summer(scene, quantities);
    for (std::size_t i = 0; i < scene.fields.size(); ++i) {
        if (scene.fields[i].enabled) summer.add(scene.fields[i], i, i == movable);
    }
    return summer.finish();
}

}  // namespace larmor
