#include "scene/notes.h"

#include "formula/evaluator.h"
#include "scene/measures.h"

namespace larmor {

NoteFormulas::NoteFormulas(const Scene& scene, const Quantities& quantities)
    : graph_(quantities.graph()), parameters_(quantities.parameters()) {
    Scope scope = quantities.scope();
    scope.allowTime = true;
    const auto parse = [&](const Entry& entry, const std::optional<Dimension>& wanted) {
        if (entry.text.empty()) return NodeId(Graph::zero);
        const Expression expression = parseFormula(entry.text, entry.place, scope, graph_, wanted);
        if (wanted) checkDimension(expression, *wanted, entry.place);
        return expression.node;
    };
    for (const scene::Note& note : scene.notes) {
        checkIndex(note.source, scene.sources.size(), "source");
        if (note.of != NotedField::None && note.vector != VectorEntry())
            throw InputError(note.vector[0].place,
                             "a note takes its arrow from a vector or from a field, but not both");
        std::array<NodeId, Parts>& nodes = nodes_.emplace_back();
        for (int i = 0; i < 3; ++i) {
            nodes[X + i] = parse(note.at[i], dimensions::length);
            nodes[VectorX + i] = parse(note.vector[i], {});
        }
        nodes[Full] = parse(note.full, {});
        for (int i = 0; i < 2; ++i) nodes[From + i] = parse(note.over[i], dimensions::time);
    }
}

NoteFormulas::Value NoteFormulas::valueOf(std::size_t note, double time) const {
    constexpr int pathPieces = 600;
    const std::array<NodeId, Parts>& nodes = nodes_[note];
    Evaluator values(graph_, nodes, parameters_);
    const auto vectorFrom = [&](Part first) {
        return Vec3d{values[nodes[first]], values[nodes[first + 1]], values[nodes[first + 2]]};
    };
    values.evaluate({}, time);
    Value value{vectorFrom(X), vectorFrom(VectorX), std::abs(values[nodes[Full]])};
    const Interval over{values[nodes[From]], values[nodes[To]]};
    for (int i = 0; i <= pathPieces && over.low != over.high; ++i) {
        values.evaluate({}, over.at(double(i) / pathPieces));
        value.at = value.path.emplace_back(vectorFrom(X));
    }
    return value;
}

std::string textOf(const scene::Note& note) {
    return note.text.empty() && note.of != NotedField::None ? notedFieldNames[std::size_t(note.of)] : note.text;
}

}  // namespace larmor
