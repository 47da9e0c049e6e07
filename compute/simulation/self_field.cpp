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
    constexpr int n = wideNodes;
    if (model.spaceCharge->images)
        wide = std::make_shared<Grid>(Grid{3, {n, n, n}, std::vector<Vec3d>(std::size_t(n) * n * n)});
}

bool SelfFieldMaps::suit(const Model& model) const {
    return each.size() == mapsWantedBy(model) && each[0]->nodes == model.spaceCharge->nodes &&
           bool(wide) == bool(model.spaceCharge->images);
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
    const auto isWithin = [&](const SymbolVector& at, const Grid& grid) {
        Symbol within = one(Graph::one);
        for (int i = 0; const Symbol& cell : {at.x, at.y, at.z}) {
            const double half = (grid.nodes[i++] - 1) / 2.0;
            within = within * (abs(cell - half) < half);
        }
        return within;
    };
    const Symbol inside = isWithin(cells, *maps.each[0]);
    const SymbolVector wideCells = times(three(own.widening), cells) + three(own.wideOffset);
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
        const std::array widening{own.widening.x, own.widening.y, own.widening.z};
        for (int i = 0; const Symbol& line : {beyond.x, beyond.y, beyond.z}) {
            const auto fallIn = [&](const std::shared_ptr<Grid>& grid, const SymbolVector& at) {
                return one(graph.sample({grid, true}, {at.x.id, at.y.id, at.z.id}, {i}));
            };
            Symbol far = one(total) * line;
            if (maps.wide && map == maps.each[0])  // there are no image currents
                far = isWithin(wideCells, *maps.wide) * far + one(widening[i]) * fallIn(maps.wide, wideCells);
            const SymbolVector part = inside.chooses(fallIn(map, cells), far) * three(gains[i]);
            ++i;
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
