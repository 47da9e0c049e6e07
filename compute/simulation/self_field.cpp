#include "simulation/self_field.h"

#include <algorithm>
#include <bit>

#include "formula/vector_nodes.h"

namespace larmor {
namespace {

constexpr std::size_t selfFieldNumbers = sizeof(SelfField<double>) / sizeof(double);
static_assert(selfFieldNumbers <= SpaceChargeModel::parameterCount);

std::size_t mapsWantedBy(const Model& model) {
    return model.spaceCharge->steady && model.relativistic ? 2 : 1;
}

}  // namespace

SelfFieldMaps::SelfFieldMaps(const Model& model) {
    const auto [x, y, z] = model.spaceCharge->nodes;
    while (each.size() < mapsWantedBy(model))
        each.push_back(std::make_shared<Grid>(Grid{3, {x, y, z}, std::vector<Vec3d>(std::size_t(x) * y * z)}));
}

bool SelfFieldMaps::suit(const Model& model) const {
    return each.size() == mapsWantedBy(model) && each[0]->nodes == model.spaceCharge->nodes;
}

FieldGraph withSelfField(const Model& model, const SelfFieldMaps& maps) {
    using SymbolVector = Vec3<Symbol>;
    FieldGraph field = model.field;
    Graph& graph = field.graph;
    std::array<NodeId, selfFieldNumbers> parameters{};
    for (int i = 0; NodeId& id : parameters) id = graph.parameter(model.spaceCharge->firstParameter + i++);
    const auto own = std::bit_cast<SelfField<NodeId>>(parameters);
    const auto one = [&](NodeId id) { return Symbol(graph, id); };
    const auto three = [&](const Vec3<NodeId>& ids) { return SymbolVector{one(ids.x), one(ids.y), one(ids.z)}; };
    const auto times = [](const SymbolVector& a, const SymbolVector& b) {
        return SymbolVector{a.x * b.x, a.y * b.y, a.z * b.z};
    };

    const SymbolVector x = three({Graph::x, Graph::y, Graph::z});
    const SymbolVector cells =
        SymbolVector{dot(three(own.perCell[0]), x), dot(three(own.perCell[1]), x), dot(three(own.perCell[2]), x)} -
        (three(own.offset) + one(Graph::time) * three(own.motion));
    Symbol inside = one(Graph::one);
    for (int i = 0; const Symbol& cell : {cells.x, cells.y, cells.z}) {
        const double half = (model.spaceCharge->nodes[i++] - 1) / 2.0;
        inside = inside * (abs(cell - half) < half);
    }
    // A line's potential is constant on the ellipsoids that have its ends for their foci.
    const SymbolVector place = times(cells - three(own.middle), three(own.cell));
    const Symbol half = one(own.halfLength), across2 = place.x * place.x + place.y * place.y + 1e-6;
    const Symbol toFirst2 = across2 + (place.z + half) * (place.z + half),
                 toLast2 = across2 + (place.z - half) * (place.z - half);
    const Symbol first = toFirst2.of(Op::InverseSqrt), last = toLast2.of(Op::InverseSqrt),
                 sum = toFirst2 * first + toLast2 * last;
    const Symbol strength = 2 / (sum * sum - 4 * half * half).of(Op::Max, one(own.softening));
    const SymbolVector beyond = strength * times({place.x * (first + last), place.y * (first + last),
                                                  (place.z + half) * first + (place.z - half) * last},
                                                 three(own.cell));

    const auto add = [&](std::span<NodeId, 3> sumSoFar, const std::shared_ptr<Grid>& map, NodeId total,
                         const Vec3<NodeId>* gains) {
        for (int i = 0; const Symbol& far : {beyond.x, beyond.y, beyond.z}) {
            const Symbol near = one(graph.sample({map, true}, {cells.x.id, cells.y.id, cells.z.id}, {i}));
            const SymbolVector part = inside.chooses(near, one(total) * far) * three(gains[i++]);
            addTo(graph, sumSoFar, {part.x.id, part.y.id, part.z.id});
        }
    };
    add(std::span(field.components).first<3>(), maps.each.front(), own.charge, own.electric);
    if (model.relativistic)
        add(std::span(field.components).last<3>(), maps.each.back(), maps.each.size() > 1 ? own.current : own.charge,
            own.magnetic);
    return field;
}

void setSelfField(const SelfField<double>& numbers, Model& model) {
    std::ranges::copy(std::bit_cast<std::array<double, selfFieldNumbers>>(numbers),
                      model.parameters.begin() + model.spaceCharge->firstParameter);
}

}  // namespace larmor
