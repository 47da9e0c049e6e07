#pragma once

#include <optional>

#include "simulation/splatter.h"
#include "view/picture.h"
#include "view/shared_buffer.h"

namespace larmor {

/// Has the back end project every particle that no solid hides: into an image, or to find the one that was clicked.
class DensityImage {
public:
    explicit DensityImage(Simulation& simulation) : simulation_(simulation), splatter_(simulation) {}

    /// Takes how far away the solids are from an area of a framebuffer.
    void setSolids(GLuint framebuffer, const QRect& area);

    DensityHistogram splat(const Projection& projection, double cellSize, const ColorScale& colors, Buffer* shades);

    bool defer(std::function<void()> steps) { return splatter_.defer(std::move(steps)); }

    /// Binds the cells of the last splat to ParticlesUnit.
    void bindCells();

    /// The particle nearest to a pixel, from the lower left, within `reach`.
    std::optional<Count> pick(const Projection& projection, QPointF pixel, double reach);

    float colorLevels() const;

    /// What a particle of the mean weight adds to a cell.
    double marksPerParticle() const;

private:
    /// A buffer with room to spare, so that dragging the window's corner does not register one at every frame.
    struct Room {
        std::optional<SharedBuffer> buffer;
        std::size_t bytes = 0;

        SharedBuffer& reserve(Backend& backend, std::size_t wanted);
    };

    Occlusion occlusion(double cellSize);

    Simulation& simulation_;
    Room cells_, away_;
    Splatter splatter_;
    std::size_t cellBytes_ = 0;
    QRect hiding_;
    GlTexture texture_;
    GlBuffer copy_;
    std::vector<std::byte> staging_;
};

}  // namespace larmor
