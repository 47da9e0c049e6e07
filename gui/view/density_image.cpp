#include "view/density_image.h"

#include <algorithm>

#include "simulation/pacer.h"

namespace larmor {

SharedBuffer& DensityImage::Room::reserve(Backend& backend, std::size_t wanted) {
    if (wanted > bytes) {
        bytes = 0;
        buffer.emplace(backend, wanted + wanted / 4);
        bytes = wanted + wanted / 4;
    }
    return *buffer;
}

double DensityImage::marksPerParticle() const {
    const Model& model = simulation_.model();
    return model.weighted() ? std::min(64.0, 0x1p26 / double(model.particles())) : 1;
}

float DensityImage::colorLevels() const {
    // Lots may round each particle's marks up.
    const double most =
        (marksPerParticle() + double(simulation_.model().weighted())) * double(simulation_.model().particles());
    return float(std::clamp(std::floor(0x1p32 / (most + 1)), 1.0, 255.0));
}

void DensityImage::setSolids(GLuint framebuffer, const QRect& area) {
    hiding_ = {};
    splatter_.forget();
    if (area.isEmpty()) return;
    const std::size_t bytes = sizeof(float) * area.width() * area.height();
    SharedBuffer& away = away_.reserve(simulation_.backend(), bytes);
    away.handBack();
    if (!away.interop()) staging_.resize(bytes);
    gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl().glBindBuffer(GL_PIXEL_PACK_BUFFER, away.interop() ? away.openGlName() : 0);
    gl().glReadPixels(area.x(), area.y(), area.width(), area.height(), GL_RED, GL_FLOAT,
                      away.interop() ? nullptr : staging_.data());
    gl().glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (!away.interop()) away.copyIn(staging_.data(), 0, bytes);
    hiding_ = area;
}

Occlusion DensityImage::occlusion(double cellSize) {
    if (hiding_.isEmpty()) return {};
    return {reinterpret_cast<const float*>(away_.buffer->data()),
            float(cellSize),
            hiding_.x(),
            hiding_.y(),
            hiding_.width(),
            hiding_.height()};
}

DensityHistogram DensityImage::splat(const Projection& projection, double cellSize, const ColorScale& colors,
                                     Buffer* shades) {
    cellBytes_ = sizeof(DensityCell) * projection.width * projection.height;
    if (cellBytes_ > cells_.bytes) splatter_.forget();
    std::vector<SplatSpec> specs;
    for (const Population& source : simulation_.model().sources) {
        SplatSpec& spec = specs.emplace_back(projection, colors.coloringFor(simulation_.model(), source), colorLevels(),
                                             occlusion(cellSize));
        spec.coloring.shades = shades != nullptr ? reinterpret_cast<const unsigned char*>(shades->data()) : nullptr;
        if (simulation_.model().weighted()) {
            spec.marks = simulation_.weights().weigherOf(source, simulation_.backend());
            spec.marks.quanta =
                marksPerParticle() * double(simulation_.model().particles()) / simulation_.weights().total;
        }
        if (!simulation_.scene().sources[source.spec.index].visible)
            spec.projection.middleColumn = -1e30F;  // off the image
    }
    return splatter_.draw(specs, cells_.reserve(simulation_.backend(), cellBytes_));
}

void DensityImage::bindCells() {
    SharedBuffer& image = *cells_.buffer;
    image.handBack();
    if (!image.interop()) {
        staging_.resize(cellBytes_);
        image.copyOut(staging_.data(), 0, cellBytes_);
        gl().glBindBuffer(GL_TEXTURE_BUFFER, copy_.name());
        gl().glBufferData(GL_TEXTURE_BUFFER, GLsizeiptr(cellBytes_), staging_.data(), GL_STREAM_DRAW);
    }
    bindTexture(ParticlesUnit, texture_.name(), GL_TEXTURE_BUFFER);
    gl().glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, image.interop() ? image.openGlName() : copy_.name());
}

std::optional<Count> DensityImage::pick(const Projection& projection, QPointF pixel, double reach) {
    const PickSpec click{projection, occlusion(1), float(pixel.x()), float(pixel.y()), float(reach)};
    PickKey least = nothingPicked;
    for (const Population& source : simulation_.model().sources) {
        if (!simulation_.scene().sources[source.spec.index].visible) continue;
        Pacer(simulation_.backend(), false).run(source.spec.range, Pacer::projectionCost, [&](ParticleRange part) {
            least = std::min(least, simulation_.backend().pick(simulation_.store(), part, click));
        });
    }
    if (least == nothingPicked) return std::nullopt;
    return Count(least % (PickKey(1) << pickIdBits));
}

}  // namespace larmor
