#include "view/scenery_pass.h"

#include <QScopeGuard>

#include "view/grid_painter.h"
#include "view/solid_mesh.h"

namespace larmor {
namespace {

void bindWithDepth(std::optional<QOpenGLFramebufferObject>& target, QSize size, GLenum format, int samples) {
    if (!target || target->size() != size) {
        QOpenGLFramebufferObjectFormat wanted;
        wanted.setAttachment(QOpenGLFramebufferObject::Depth);
        wanted.setInternalTextureFormat(format);
        wanted.setSamples(samples);
        if (!target.emplace(size, wanted).isValid()) throw noRoomForPicture(size);
    }
    gl().glBindFramebuffer(GL_FRAMEBUFFER, target->handle());
    gl().glViewport(0, 0, size.width(), size.height());
    gl().glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace

bool SceneryPass::update(const Scenery& scenery) {
    const bool changed = scenery != drawn_;
    if (changed) {
        drawn_ = scenery;
        auto retryNextTime = qScopeGuard([this] { drawn_ = {}; });
        draw();
        retryNextTime.dismiss();
    }
    bindTexture(SolidsUnit, away_->texture());
    return changed;
}

void SceneryPass::copyTo(GLuint framebuffer) const {
    copyPixels(colors_.framebuffer(), framebuffer, drawn_.canvas.pixels);
}

void SceneryPass::bindProgram(QOpenGLShaderProgram& program) const {
    program.bind();
    setCamera(program, drawn_.camera, drawn_.canvas.pixels);
    program.setUniformValue("ambient", drawn_.palette.light ? 0.5F : 0.3F);
    program.setUniformValue("mist", drawn_.palette.background());
    program.setUniformValue("placement", 0.0F, 0.0F, 0.0F, 1.0F);
    program.setUniformValue("solids", SolidsUnit);
    const double radius = drawn_.camera.scale(drawn_.canvas.pixels) * drawn_.camera.radius;
    program.setUniformValue("shadowReach", drawn_.canvas.exported || !isSoftwareOpenGl() ? float(0.09 * radius) : 0.0F);
}

void SceneryPass::drawFacets(std::unique_ptr<QOpenGLShaderProgram>& program, const char* macro, const SolidMesh& mesh,
                             bool glass) {
    if (mesh.facets.empty()) return;
    if (!program) program = linkProgram("solid.vert", "solid.frag", macro);
    bindProgram(*program);
    facets_.draw(*program, mesh.facets, drawn_.camera, glass);
}

void SceneryPass::draw() {
    const Canvas& canvas = drawn_.canvas;
    Camera flat = drawn_.camera;
    flat.folded = false;
    Ribbons grid(flat, canvas), lines(drawn_.camera, canvas);
    if (drawn_.axes) addGridLines(grid, *drawn_.axes, flat, canvas, drawn_.palette);
    lines.obeysCut = true;
    const SolidMesh mesh = SolidMesh::of(drawn_, lines);
    hiding_ = mesh.hiding;
    facets_.update(drawn_.facets);
    gl().glActiveTexture(GL_TEXTURE0 + LayerUnit);  // Qt binds a new framebuffer's texture
    gl().glEnable(GL_DEPTH_TEST);
    gl().glEnable(GL_DEPTH_CLAMP);

    // The shaders clamp to the texture's edge, so one pixel says that there is nothing anywhere.
    bindWithDepth(away_, mesh.opaque.empty() && mesh.facets.empty() ? QSize(1, 1) : canvas.pixels, GL_R32F, 0);
    gl().glClearBufferfv(GL_COLOR, 0, std::array{1e30F, 0.0F, 0.0F, 0.0F}.data());
    bindProgram(*distant_);
    stream_.draw(GL_TRIANGLES, std::as_bytes(std::span(mesh.opaque)));
    drawFacets(distantFacets_, "AWAY", mesh, false);

    // A supersampled picture has smooth edges anyway, and software OpenGL has no time for them in the window.
    const bool smooth = canvas.samples == 1 && (canvas.exported || !isSoftwareOpenGl());
    bindWithDepth(work_, canvas.pixels, GL_RGBA8, smooth ? 4 : 0);
    const QColor background = drawn_.background();
    gl().glClearColor(background.redF(), background.greenF(), background.blueF(), background.alphaF());
    gl().glClear(GL_COLOR_BUFFER_BIT);
    bindTexture(SolidsUnit, away_->texture());
    bindProgram(*shaded_);
    stream_.draw(GL_TRIANGLES, std::as_bytes(std::span(mesh.opaque)));
    drawFacets(shadedFacets_, "FACETS", mesh, false);
    {
        const Blending blending;
        gl().glDepthMask(GL_FALSE);
        if (drawn_.slice) drawSlice();
        bindProgram(*shaded_);
        stream_.draw(GL_TRIANGLES, std::as_bytes(std::span(mesh.glass)));
        drawFacets(shadedFacets_, "FACETS", mesh, true);
        gl().glDepthMask(GL_TRUE);
    }
    gl().glDisable(GL_DEPTH_CLAMP);
    gl().glDisable(GL_DEPTH_TEST);
    ribbons_.draw(grid.take(), canvas.pixels);
    ribbons_.draw(lines.take(), canvas.pixels);

    colors_.bind(canvas.pixels);
    copyPixels(work_->handle(), colors_.framebuffer(), canvas.pixels);
    checkGl("draw the solids");
}

void SceneryPass::drawSlice() {
    defineTexture(sliceTexture_, GL_R32F, {drawn_.slice->side, drawn_.slice->side});
    gl().glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, drawn_.slice->side, drawn_.slice->side, GL_RED, GL_FLOAT,
                         drawn_.slice->places.data());
    bindProgram(*sliced_);
    if (!drawn_.camera.folded) sliced_->setUniformValue("cut", 0.0F, 0.0F, 0.0F, -1.0F);
    sliced_->setUniformValue("signedField", isSigned(drawn_.slice->what));
    sliced_->setUniformValue("places", LayerUnit);
    sliced_->setUniformValue("colorMap", ColorMapUnit);
    std::vector<SolidVertex> corners;
    for (const float up : {0.0F, 1.0F}) {
        for (const float along : {0.0F, 1.0F})
            corners.push_back({convert<float>((1 / drawn_.camera.radius) *
                                              (drawn_.slice->patch.at(along, up) - drawn_.camera.target)),
                               {along, up, 0}});
    }
    stream_.draw(GL_TRIANGLE_STRIP, std::as_bytes(std::span(corners)));
}

}  // namespace larmor
