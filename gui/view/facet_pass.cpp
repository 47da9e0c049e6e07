#include "view/facet_pass.h"

#include <algorithm>
#include <iterator>

namespace larmor {

void FacetPass::sendMesh(Sent& sent, const std::shared_ptr<const IndexedMesh>& mesh) {
    gl().glBindVertexArray(sent.attributes.name());
    gl().glBindBuffer(GL_ARRAY_BUFFER, sent.vertices.name());
    gl().glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(mesh->vertexCount() * sizeof(Vec3f)), mesh->vertices, GL_STATIC_DRAW);
    gl().glEnableVertexAttribArray(0);
    gl().glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    gl().glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, sent.triangles.name());
    gl().glBufferData(GL_ELEMENT_ARRAY_BUFFER, GLsizeiptr(mesh->count * sizeof(Triangle)), mesh->triangles,
                      GL_STATIC_DRAW);
    checkGl("hold the triangles of a wall");
    sent.mesh = mesh;
}

void FacetPass::sendPlaces(Sent& sent, const std::shared_ptr<const std::vector<float>>& places) {
    constexpr int width = 4096;
    const int rows = int(places->size()) / width, rest = int(places->size()) % width;
    defineTexture(sent.texture, GL_R32F, {width, rows + 1}, nullptr, GL_NEAREST);
    gl().glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, rows, GL_RED, GL_FLOAT, places->data());
    gl().glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, GL_RED, GL_FLOAT, places->data() + Count(rows) * width);
    sent.places = places;
}

void FacetPass::update(std::span<const Facets> all) {
    sent_.resize(all.size());
    for (auto sent = sent_.begin(); const Facets& facets : all) {
        if (sent->mesh != facets.faces.mesh) sendMesh(*sent, facets.faces.mesh);
        if (facets.places && sent->places != facets.places) sendPlaces(*sent, facets.places);
        ++sent;
    }
}

void FacetPass::draw(QOpenGLShaderProgram& program, std::span<const DressedFacets> all, const Camera& camera,
                     bool glass) {
    using enum Facets::Opaque;
    program.setUniformValue("places", LayerUnit);
    program.setUniformValue("colorMap", ColorMapUnit);
    for (const auto& [index, facets, paint, glassColor] : all) {
        const Sent& sent = *std::next(sent_.begin(), index);
        if (facets.opaque == (glass ? Both : Neither)) continue;
        if (facets.opaque == Front || facets.opaque == Back) gl().glEnable(GL_CULL_FACE);
        gl().glCullFace((facets.opaque == Front) == glass ? GL_FRONT : GL_BACK);
        const Vec3d origin = (1 / camera.radius) * (facets.faces.origin - camera.target);
        program.setUniformValue("placement",
                                QVector4D(toQt(convert<float>(origin)), float(facets.faces.unit / camera.radius)));
        program.setUniformValue("bare", glass ? glassColor : paint);
        program.setUniformValue("loaded", facets.places != nullptr);
        program.setUniformValue("crowding", facets.opaque == Neither ? 0.0F : std::min(2 * facets.coverage, 1.0F));
        bindTexture(LayerUnit, sent.texture.name());
        gl().glBindVertexArray(sent.attributes.name());
        gl().glDrawElements(GL_TRIANGLES, 3 * sent.mesh->count, GL_UNSIGNED_INT, nullptr);
        gl().glDisable(GL_CULL_FACE);
    }
}

}  // namespace larmor
