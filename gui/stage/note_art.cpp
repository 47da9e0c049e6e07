#include "stage/note_art.h"

#include "scene/measures.h"
#include "simulation/field_sampler.h"

namespace larmor {

void addNotes(Overlay& overlay, const Simulation& simulation) {
    const Palette& palette = overlay.words.palette;
    std::optional<FieldSampler> sampler;
    for (std::size_t index = 0; const scene::Note& own : simulation.scene().notes) {
        auto [at, vector, full, path] = simulation.model().view.notes.valueOf(index++, simulation.time());
        if (!own.visible) continue;
        const Vec3d origin = own.follows ? overlay.camera.target : Vec3d{};
        for (Vec3d& point : path) point = origin + point;
        Note note{QString::fromStdString(textOf(own)), palette.text(), origin + at, {}, std::move(path)};
        if (own.of != NotedField::None) {
            const FieldValue field =
                (sampler ? *sampler : sampler.emplace(simulation.model())).at(note.at, simulation.time());
            vector = std::array{field.magnetic, field.electric, field.gravity}[int(own.of) - 1];
            note.color =
                own.of == NotedField::Gravity ? palette.gravity() : palette.field(own.of == NotedField::Electric);
        }
        if (own.of != NotedField::None || own.vector != VectorEntry())
            note.arrow = length(vector) > 0 && std::isfinite(length(vector))
                             ? (1 / std::max(full, length(vector))) * vector
                             : Vec3d{};
        if (const auto source = indexOf(own.source); source && overlay.words.colors.quantity == ColorBy::Source)
            note.color = palette.source(*source);
        overlay.notes.push_back(std::move(note));
    }
}

}  // namespace larmor
