#include "view/point_pass.h"

#include <array>
#include <bit>
#include <utility>

#include "view/shared_buffer.h"

namespace larmor {
namespace {

// Keeps each draw call far below a desktop's watchdog, and its count within 32 bits.
constexpr Count particlesPerDraw = 1 << 21;
/// In the order of the shader's attributes.
constexpr std::array shownColumns{"x", "y", "z", "ux", "uy", "uz", "status"};

/// The leading 24 bits. A cast to float and back would do, but GCC 12's vectoriser drops such a pair of casts.
double highPart(double value) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 29 << 29);
}

}  // namespace

void PointPass::draw(Simulation& simulation, const Scenery& view, const ColorScale& colors, Buffer* shades,
                     double pointSize) {
    target_.bind(view.canvas.pixels);
    gl().glClearColor(0, 0, 0, 0);
    gl().glClear(GL_COLOR_BUFFER_BIT);
    gl().glEnable(GL_PROGRAM_POINT_SIZE);
    const Blending sum(GL_ONE, GL_ONE);
    gl().glBindVertexArray(attributes_.name());
    program_->bind();
    program_->setUniformValue("float64", simulation.float64());
    program_->setUniformValue("pointSize", float(pointSize));
    program_->setUniformValue("spriteSize", float(pointSize > 1.25 ? pointSize + 1 : pointSize));
    program_->setUniformValue("colorMap", ColorMapUnit);
    program_->setUniformValue("solids", SolidsUnit);
    setView(view.camera, view.canvas.pixels);

    simulation.store().memory().handBack();
    for (const Population& source : simulation.model().sources) {
        if (!simulation.scene().sources[source.spec.index].visible) continue;
        setColoring(colors.coloringFor(simulation.model(), source));
        const ParticleRange range = source.spec.range;
        for (Count first = range.first; first < range.end(); first += particlesPerDraw) {
            const ParticleRange part = range.within({first, particlesPerDraw});
            setShades(shades, part);
            setWeights(simulation, source, part);
            drawRange(simulation.store(), part);
        }
    }
    // While an attribute names a buffer, deleting that buffer does not free it.
    gl().glBindBuffer(GL_ARRAY_BUFFER, copy_.name());
    for (GLuint i = 0; i < shownColumns.size(); ++i) gl().glVertexAttribIPointer(i, 1, GL_UNSIGNED_INT, 0, nullptr);
    checkGl("draw the points");
}

void PointPass::setView(const Camera& camera, QSizeF screen) {
    const Vec3d high{highPart(camera.target.x), highPart(camera.target.y), highPart(camera.target.z)};
    program_->setUniformValue("centerHigh", toQt(convert<float>(high)));
    program_->setUniformValue("centerLow", toQt(convert<float>(camera.target - high)));
    program_->setUniformValue("inverseSize", float(1 / camera.radius));
    program_->setUniformValue("nearestDepth", Projection::nearestDepth);
    program_->setUniformValue("folded", camera.folded);
    setCamera(*program_, camera, screen);
}

void PointPass::setColoring(const Coloring& coloring) {
    program_->setUniformValue("quantity", int(coloring.quantity));
    program_->setUniformValue("logarithmic", coloring.logarithmic);
    program_->setUniformValue("offset", coloring.offset);
    program_->setUniformValue("slope", coloring.slope);
    program_->setUniformValue("energyFactor", coloring.energyFactor);
    program_->setUniformValue("inverseC2", coloring.inverseC2);
    program_->setUniformValue("source", int(coloring.source));
}

void PointPass::setShades(Buffer* shades, ParticleRange range) {
    constexpr GLuint attribute = shownColumns.size();
    if (shades == nullptr) return gl().glDisableVertexAttribArray(attribute);
    staging_.resize(range.count);
    shades->copyOut(staging_.data(), range.first, range.count);
    gl().glBindBuffer(GL_ARRAY_BUFFER, shades_.name());
    gl().glBufferData(GL_ARRAY_BUFFER, range.count, staging_.data(), GL_STREAM_DRAW);
    gl().glEnableVertexAttribArray(attribute);
    gl().glVertexAttribPointer(attribute, 1, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
}

void PointPass::setWeights(const Simulation& simulation, const Population& source, ParticleRange range) {
    constexpr GLuint attribute = shownColumns.size() + 1;
    if (!simulation.model().weighted()) {
        gl().glDisableVertexAttribArray(attribute);
        return gl().glVertexAttrib1f(attribute, 1);
    }
    const double mean = simulation.weights().total / double(simulation.model().particles());
    std::vector<float> weights(range.count);
    for (Count id = range.first; float& weight : weights) weight = float(source.weightOf(id++) / mean);
    gl().glBindBuffer(GL_ARRAY_BUFFER, weights_.name());
    gl().glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(sizeof(float) * weights.size()), weights.data(), GL_STREAM_DRAW);
    gl().glEnableVertexAttribArray(attribute);
    gl().glVertexAttribPointer(attribute, 1, GL_FLOAT, GL_FALSE, 0, nullptr);
}

void PointPass::drawRange(const ParticleStore& store, ParticleRange range) {
    auto& buffer = dynamic_cast<SharedBuffer&>(store.memory());
    const ParticleLayout copied(range, {store.layout.float64()});
    gl().glBindBuffer(GL_ARRAY_BUFFER, buffer.interop() ? buffer.openGlName() : copy_.name());
    if (!buffer.interop()) staging_.resize(copied.bytes());
    for (GLuint attribute = 0; const char* name : shownColumns) {
        const ParticleColumn& column = *store.layout.find(name);
        std::size_t offset = column.offsetOf(range.first);
        if (!buffer.interop()) {
            const std::size_t staged = copied.find(name)->offset;
            buffer.copyOut(&staging_[staged], std::exchange(offset, staged), range.count * bytesOf(column.type));
        }
        gl().glEnableVertexAttribArray(attribute);
        gl().glVertexAttribIPointer(attribute++, column.type == NumberType::Float64 ? 2 : 1,
                                    column.type == NumberType::UInt8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT, 0,
                                    reinterpret_cast<const void*>(offset));
    }
    if (!buffer.interop())
        gl().glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(staging_.size()), staging_.data(), GL_STREAM_DRAW);
    gl().glDrawArrays(GL_POINTS, 0, GLsizei(range.count));
    gl().glFlush();
}

}  // namespace larmor
