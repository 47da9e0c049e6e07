#include "view/solid_mesh.h"

#include "view/mesher.h"

namespace larmor {
namespace {

constexpr QRgb copper = 0xd98a55;

Meridian circleOf(double major, double minor, double turns, int pieces) {
    Meridian circle(pieces + 1);
    for (int i = 0; i <= pieces; ++i)
        circle[i] = major + std::polar(minor, Mesher::wholeTurn.at(turns * i / pieces - 0.25));
    return circle;
}

/// Anticlockwise and closed, with only the corners that would show.
Meridian simplified(const Meridian& loop) {
    const auto [lowest, highest] =
        std::ranges::minmax(loop, {}, [](std::complex<double> point) { return point.imag(); });
    const double tolerance = 0.002 * (highest - lowest).imag();
    const auto cornerAt = [&](std::size_t i) { return loop[i % loop.size()]; };
    Meridian outline{loop[0]};
    double area = 0;
    for (std::size_t i = 1, kept = 0; i <= loop.size(); ++i) {
        area += (std::conj(cornerAt(i - 1)) * cornerAt(i)).imag();
        const std::complex<double> chord = cornerAt(i + 1) - outline.back();
        bool strays = i == loop.size();
        for (std::size_t k = kept + 1; k <= i; ++k)
            strays |=
                std::abs((std::conj(chord) * (cornerAt(k) - outline.back())).imag()) >= tolerance * std::abs(chord);
        if (strays) outline.push_back(cornerAt(kept = i));
    }
    if (area < 0) std::ranges::reverse(outline);
    return outline;
}

/// Draws a meridian at an angle about its axis.
void addOutline(Ribbons& edges, const Meridian& meridian, const Vec3d& center, const Vec3d& axis, double angle,
                const QColor& color, double width) {
    const Vec3d spoke = Mesher::spokeOf(axis, angle);
    for (const std::complex<double> point : meridian)
        edges.add(center + point.real() * spoke + point.imag() * axis, color.rgba());
    edges.stroke(width);
}

class SolidMesher {
public:
    SolidMesher(const Scenery& scenery, const model::Solid& solid, SolidMesh& mesh, Ribbons& edges)
        : scenery_(scenery),
          camera_(scenery.camera),
          solid_(solid),
          wall_(solid.shape),
          mesh_(mesh),
          mesher_(scenery, mesh),
          edges_(edges) {
        using enum Mesher::Body;
        const bool isPlane = wall_.shape == WallShape::Plane;
        const bool convex = !isPlane && wall_.shape != WallShape::Torus && wall_.shape != WallShape::Revolved &&
                            wall_.shape != WallShape::Tube;
        // The beam would be hidden among electrodes, so they are tinted glass.
        mesher_.body = solid.look == Look::Glass || solid.polarity || wall_.action >= WallAction::Periodic ||
                               (isPlane && wall_.radius == 0 && solid.look == Look::Steel)
                           ? Glass
                       : isObstacle() || solid.look != Look::Steel ? Obstacle
                       : convex                                    ? Container
                                                                   : Hollow;
        mesher_.paint = surface();
        mesher_.glass = faded(ink(), isPlane                          ? 0.1
                                     : solid.polarity && isObstacle() ? 0.075
                                     : solid.look == Look::Glass      ? 0.07
                                                                      : 0.03);
        mesher_.planet = solid.look == Look::Planet;
    }

    void add() {
        const auto facets = std::ranges::find(scenery_.facets, wall_, &Facets::shape);
        if (camera_.folded && !solid_.mesh) addFolded();
        if (facets != scenery_.facets.end())
            camera_.folded ? addSection(*facets) : addFacets(facets - scenery_.facets.begin());
        if (camera_.folded || solid_.mesh) return;
        if (wall_.shape == WallShape::Box) return addBox();
        const Interval arc = solid_.arc.value_or(Mesher::wholeTurn);
        if (solid_.arc) {
            for (const double end : {arc.low, arc.high})
                addOutline(edges_, meridian(), wall_.center, wall_.axis, end, faded(ink(), 0.7), 1.2);
        }
        if (wall_.shape == WallShape::Plane) return addPlane();
        mesher_.addRevolved(meridian(), wall_.center, wall_.axis, arc);
        if ((wall_.shape == WallShape::Cylinder || wall_.shape == WallShape::Tube) &&
            mesher_.body != Mesher::Body::Obstacle) {
            for (const double end : {-wall_.extent, wall_.extent}) addRims(wall_.center + end * wall_.axis);
        }
        if (solid_.sense != 0) addCurrent(arc);
    }

private:
    bool isObstacle() const { return wall_.shape != WallShape::Plane && wall_.side > 0; }

    void addFacets(std::ptrdiff_t index) {
        const Facets& facets = scenery_.facets[index];
        // An obstacle's usual grey would outshine a load, and a container's is too dark to show a mesh's shape.
        const QColor paint = (facets.opaque == Facets::Opaque::Both || solid_.polarity) && !facets.places
                                 ? surface()
                                 : scenery_.palette.either(0x465069, 0xeaeef5);
        // An endless plane keeps its patch of glass, and shows only the faces with a load.
        const bool endless = wall_.shape == WallShape::Plane && wall_.radius == 0;
        mesh_.facets.push_back({index, facets, paint, endless ? faded(ink(), 0) : mesher_.glass});
        if (!endless) mesher_.body = Mesher::Body::Unseen;
        if (facets.opaque != Facets::Opaque::Neither) mesh_.hiding = QRect({}, scenery_.canvas.pixels);
    }

    /// Where the half plane φ = 0 cuts the faces.
    void addSection(const Facets& facets) {
        for (int face = 0; face < facets.faces.mesh->count; ++face) {
            const float place = facets.places ? (*facets.places)[face] : -1;
            if (place < 0 && !solid_.mesh) continue;
            const std::array<Vec3d, 3> corners = facets.faces.mesh->cornersOf(face);
            std::vector<Vec3d> ends;
            for (int i = 0; i < 3; ++i) {
                const Vec3d from = facets.faces.toScene(corners[i]), to = facets.faces.toScene(corners[(i + 1) % 3]);
                if ((from.y > 0) != (to.y > 0)) ends.push_back(from + from.y / (from.y - to.y) * (to - from));
            }
            if (ends.empty() || ends[0].x < 0 || ends[1].x < 0 || ends[0] == ends[1]) continue;
            edges_.segment(ends[0], ends[1], place < 0 ? faded(ink(), 0.8) : scenery_.palette.heat(place),
                           place < 0 ? 1.5 : 5);
        }
    }

    /// By its voltage, or by what the wall does.
    QColor ink() const {
        if (const int sign = solid_.polarity.value_or(0); sign != 0)
            return sign > 0 ? scenery_.palette.either(0xff7a66, 0xd0382a) : scenery_.palette.either(0x5aa2ff, 0x1f62d0);
        constexpr std::array<QRgb, 4> onDark{0xb4bfd6, 0x6ed7ff, 0xc8a0ff, 0xe8ecf4};
        constexpr std::array<QRgb, 4> onLight{0x5a6580, 0x1a84b0, 0x7a4cc0, 0x303848};
        return scenery_.palette.either(onDark[std::size_t(wall_.action)], onLight[std::size_t(wall_.action)]);
    }

    QColor surface() const {
        if (solid_.polarity) return ink();
        if (solid_.look == Look::Planet) return QRgb(0x3f7fd0);
        if (solid_.look == Look::Copper) return copper;
        if (isObstacle()) return QRgb(wall_.action == WallAction::Reflect ? 0x8cc4dc : 0xa4adc0);
        return scenery_.palette.either(0x1f2533, 0xf4f6fb);
    }

    Meridian meridian() const {
        const double radius = wall_.radius, extent = wall_.extent, bore = wall_.bore;
        switch (wall_.shape) {
            case WallShape::Sphere: return circleOf(0, radius, 0.5, 24);
            case WallShape::Torus: return circleOf(radius, extent, 1, extent < radius / 10 ? 16 : 32);
            case WallShape::Cylinder: return {{0, -extent}, {radius, -extent}, {radius, extent}, {0, extent}};
            case WallShape::Tube:
                return {{bore, -extent}, {radius, -extent}, {radius, extent}, {bore, extent}, {bore, -extent}};
            case WallShape::Revolved: break;
            default: return {radius > 0 ? radius : camera_.target.x + 3 * camera_.radius, bore};
        }
        Meridian loop(wall_.profile->corners);
        for (std::size_t i = 0; i < loop.size(); ++i)
            loop[i] = {wall_.profile->corner[i].r, wall_.profile->corner[i].z};
        return simplified(loop);
    }

    /// Only what is symmetric about z has a place in the (r, z) plane.
    void addFolded() {
        if (wall_.shape == WallShape::Box || std::hypot(wall_.center.x, wall_.center.y) > 1e-6 * camera_.radius ||
            (std::abs(wall_.axis.z) < 0.99999 && wall_.shape != WallShape::Sphere))
            return;
        const Meridian meridian = this->meridian();
        const bool filled = mesher_.body == Mesher::Body::Obstacle;
        addOutline(edges_, meridian, wall_.center, wall_.axis, 0, filled ? surface() : faded(ink(), 0.8), 1.5);
        const auto corner = [&](std::complex<double> point) {
            return Mesher::Corner{{point.real(), 0.01 * camera_.radius, wall_.center.z + wall_.axis.z * point.imag()},
                                  {0, -1, 0}};
        };
        mesher_.planet = false;
        for (std::size_t i = 2; i < meridian.size() && filled; ++i)
            mesher_.addQuad({corner(meridian[0]), corner(meridian[i - 1]), corner(meridian[i]), corner(meridian[i])});
    }

    void addCurrent(const Interval& arc) {
        const auto sense = double(solid_.sense);
        if (wall_.shape == WallShape::Cylinder) {
            const double level = dot(camera_.target - wall_.center, wall_.axis);
            for (const double radii : {-0.6, 0.6})
                mesher_.addArrowHead(
                    wall_.center + std::clamp(level + radii * camera_.radius, -0.8 * wall_.extent, 0.8 * wall_.extent) *
                                       wall_.axis,
                    sense * wall_.axis, wall_.radius);
        }
        for (int i = 0; i < 4 && wall_.shape == WallShape::Torus; ++i) {
            const Vec3d spoke = Mesher::spokeOf(wall_.axis, arc.at((i + 0.5) / 4));
            mesher_.addArrowHead(wall_.center + wall_.radius * spoke, sense * cross(wall_.axis, spoke), wall_.extent);
        }
    }

    void addBox() {
        const std::array<Vec3d, 3> half{{{wall_.half.x, 0, 0}, {0, wall_.half.y, 0}, {0, 0, wall_.half.z}}};
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3d& a = half[(axis + 1) % 3];
            const Vec3d& b = half[(axis + 2) % 3];
            for (const double side : {-1.0, 1.0}) {
                addRectangle(wall_.center + side * half[axis], a, b, side * unit(half[axis]));
                for (const double other : {-1.0, 1.0}) {
                    const Vec3d middle = wall_.center + side * a + other * b;
                    edges_.segment(middle - half[axis], middle + half[axis], faded(ink(), 0.6), 1);
                }
            }
        }
    }

    void addPlane() {
        // As a container's would, its outward side faces away from what is being looked at.
        const double side = mesher_.body == Mesher::Body::Obstacle ? dot(camera_.towardEye(), wall_.axis)
                                                                   : dot(wall_.center - camera_.target, wall_.axis);
        const Vec3d outward = std::copysign(1.0, side) * wall_.axis;
        if (wall_.radius > 0) {
            mesher_.addRevolved(side < 0 ? Meridian{wall_.bore, wall_.radius} : Meridian{wall_.radius, wall_.bore},
                                wall_.center, wall_.axis, solid_.arc.value_or(Mesher::wholeTurn));
            return addRims(wall_.center);
        }
        // It has no edge, so a patch under the camera's target stands for it.
        const Vec3d middle = wall_.center + across(camera_.target - wall_.center, wall_.axis);
        const Vec3d b = 0.8 * camera_.radius * perpendicularTo(wall_.axis), a = cross(b, wall_.axis);
        addRectangle(middle, a, b, outward);
        for (const Vec3d& corner : {a + b, a - b, -1.0 * (a + b), b - a, a + b})
            edges_.add(middle + corner, faded(ink(), 0.5).rgba());
        edges_.stroke(1);
    }

    void addRectangle(const Vec3d& middle, const Vec3d& a, const Vec3d& b, const Vec3d& outward) {
        mesher_.addQuad({{{middle - a - b, outward},
                          {middle + a - b, outward},
                          {middle + a + b, outward},
                          {middle - a + b, outward}}});
    }

    void addRims(const Vec3d& middle) {
        constexpr int pieces = 64;
        const Interval arc = solid_.arc.value_or(Mesher::wholeTurn);
        for (const double radius : {wall_.radius, wall_.bore}) {
            if (radius == 0) continue;
            for (int i = 0; i <= pieces; ++i)
                edges_.add(middle + radius * Mesher::spokeOf(wall_.axis, arc.at(double(i) / pieces)),
                           faded(ink(), 0.6).rgba());
            edges_.stroke(1);
        }
    }

    const Scenery& scenery_;
    const Camera& camera_;
    const model::Solid& solid_;
    const model::Wall& wall_;
    SolidMesh& mesh_;
    Mesher mesher_;
    Ribbons& edges_;
};

/// All are outlined, and the middle one and the last are glass.
void addFluxSurface(const Scenery& scenery, const PlacedFile& placed, const Curve& curve, bool glass, SolidMesh& mesh,
                    Ribbons& edges) {
    Meridian loop;
    for (const Vec3d& point : curve.points) loop.emplace_back(point.x, point.z);
    const Meridian meridian = simplified(loop);
    const QColor ink = scenery.palette.field(false);
    for (int half = 0; half < (scenery.camera.folded ? 1 : 2); ++half)
        addOutline(edges, meridian, placed.center, placed.axes[2], half * constants::pi, faded(ink, 0.6), 1.1);
    if (!glass || scenery.camera.folded) return;
    Mesher mesher(scenery, mesh);
    mesher.body = Mesher::Body::Glass;
    mesher.glass = faded(ink, 0.04);
    mesher.addRevolved(meridian, placed.center, placed.axes[2]);
}

void addFile(const Scenery& scenery, const DrawnFile& file, SolidMesh& mesh, Ribbons& edges) {
    constexpr std::size_t mostPipePoints = 20'000;
    const std::vector<Curve>& curves = file.placed.file->curves;
    std::size_t allPoints = 0;
    for (const Curve& curve : curves) allPoints += curve.points.size();
    for (const Curve& curve : curves) {
        if (curve.kind == Curve::Kind::FluxSurface) {
            addFluxSurface(scenery, file.placed, curve,
                           &curve == &curves[curves.size() / 2] || &curve == &curves.back(), mesh, edges);
            continue;
        }
        std::vector<Vec3d> points;
        Box bounds;
        for (const Vec3d& own : curve.points) bounds.include(points.emplace_back(file.placed.toScene(own)));
        const bool coil = curve.kind == Curve::Kind::Coil;
        if (!coil || scenery.camera.folded || allPoints > mostPipePoints || points.size() < 3) {
            const QColor ink =
                curve.kind == Curve::Kind::Plasma ? scenery.palette.field(false) : scenery.palette.quietText();
            for (const Vec3d& point : points) edges.add(point, coil ? QColor(copper).rgb() : faded(ink, 0.5).rgba());
            edges.stroke(coil ? 2.4 : 1.1);
            continue;
        }
        Mesher mesher(scenery, mesh);
        mesher.paint = copper;
        const double radius = 0.01 * std::min(length(bounds.high - bounds.low), 2 * scenery.camera.radius);
        mesher.addPipe(points, radius);
        const auto top = std::max_element(points.begin(), points.end() - 1,
                                          [](const Vec3d& a, const Vec3d& b) { return a.z < b.z; });
        if (const double current = file.sense * curve.current; current != 0)
            mesher.addArrowHead(*top, unit(current * (top[1] - top[0])), radius);
    }
}

}  // namespace

SolidMesh SolidMesh::of(const Scenery& scenery, Ribbons& edges) {
    SolidMesh mesh;
    mesh.opaque.reserve(std::min<std::size_t>(scenery.solids.size(), 16) * 8192);
    for (const model::Solid& solid : scenery.solids) SolidMesher(scenery, solid, mesh, edges).add();
    for (const DrawnFile& file : scenery.files) addFile(scenery, file, mesh, edges);
    return mesh;
}

}  // namespace larmor
