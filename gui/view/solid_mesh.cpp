#include "view/solid_mesh.h"

#include <array>
#include <complex>

#include "view/view_projection.h"

namespace larmor {
namespace {

constexpr double wholeTurn = 2 * constants::pi;
constexpr int piecesInTurn = 64;

struct Corner {
    Vec3d position, outward;
};

class SolidMesher {
public:
    SolidMesher(const Scenery& scenery, const model::Solid& solid, SolidMesh& mesh, Ribbons& edges)
        : scenery_(scenery),
          camera_(scenery.camera),
          wall_(solid.shape),
          look_(solid.look),
          mesh_(mesh),
          edges_(edges),
          second_(perpendicularTo(wall_.axis)),
          first_(cross(second_, wall_.axis)) {
        for (int i = 0; i < piecesInTurn; ++i)
            spokes_[i] =
                std::cos(i * wholeTurn / piecesInTurn) * first_ + std::sin(i * wholeTurn / piecesInTurn) * second_;
    }

    void add() {
        switch (wall_.shape) {
            case WallShape::Box: return addBox();
            case WallShape::Sphere: return addTube(0, wall_.radius, -wholeTurn / 4, wholeTurn / 4, 24);
            case WallShape::Torus: return addTube(wall_.radius, wall_.extent, 0, wholeTurn, wall_.side > 0 ? 16 : 32);
            case WallShape::Cylinder: return addCylinder();
            case WallShape::Plane: return addPlane();
            case WallShape::Revolved: return addRevolved();
        }
    }

private:
    bool isObstacle() const { return wall_.shape != WallShape::Plane && wall_.side > 0; }
    const Vec3d& spoke(int piece) const { return spokes_[piece % piecesInTurn]; }

    /// By what the wall does.
    QColor ink() const {
        constexpr std::array<QRgb, 4> onDark{0xb4bfd6, 0x6ed7ff, 0xc8a0ff, 0x6ee6aa};
        constexpr std::array<QRgb, 4> onLight{0x5a6580, 0x1a84b0, 0x7a4cc0, 0x128a55};
        return scenery_.palette.either(onDark[std::size_t(wall_.action)], onLight[std::size_t(wall_.action)]);
    }

    QColor surface() const {
        if (look_ == Look::Planet) return QRgb(0x3f7fd0);
        if (look_ == Look::Copper) return QRgb(0xd98a55);
        if (isObstacle()) return QRgb(wall_.action == WallAction::Reflect ? 0x8cc4dc : 0xa4adc0);
        return scenery_.palette.either(0x1f2533, 0xf4f6fb);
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

    /// Turns an arc of a circle round the axis.
    void addTube(double major, double minor, double from, double to, int pieces) {
        for (int k = 0; k < pieces; ++k) {
            const auto arc = [&](int along) { return std::polar(1.0, std::lerp(from, to, double(along) / pieces)); };
            const auto corner = [&](int round, std::complex<double> tilt) {
                const Vec3d outward = tilt.real() * spoke(round) + tilt.imag() * wall_.axis;
                return Corner{wall_.center + major * spoke(round) + minor * outward, outward};
            };
            const std::complex<double> low = arc(k), high = arc(k + 1);
            for (int i = 0; i < piecesInTurn; ++i)
                addQuad({corner(i, low), corner(i + 1, low), corner(i + 1, high), corner(i, high)});
        }
    }

    void addRevolved() {
        // Only the corners that would show.
        const Profile& profile = *wall_.profile;
        const double tolerance = 0.003 * (profile.high.z - profile.low.z);
        const auto cornerAt = [&](int i) {
            return std::complex<double>(profile.corner[i % profile.corners].r, profile.corner[i % profile.corners].z);
        };
        std::vector<std::complex<double>> outline{cornerAt(0)};
        double area = 0;
        for (int i = 1, kept = 0; i <= profile.corners; ++i) {
            area += (std::conj(cornerAt(i - 1)) * cornerAt(i)).imag();
            const std::complex<double> chord = cornerAt(i + 1) - outline.back();
            bool strays = i == profile.corners;
            for (int k = kept + 1; k <= i; ++k)
                strays |=
                    std::abs((std::conj(chord) * (cornerAt(k) - outline.back())).imag()) >= tolerance * std::abs(chord);
            if (strays) outline.push_back(cornerAt(kept = i));
        }
        for (std::size_t k = 1; k < outline.size(); ++k) {
            const std::complex<double> outward =
                std::polar(1.0, std::arg(outline[k] - outline[k - 1]) - std::copysign(wholeTurn / 4, area));
            const auto corner = [&](int round, std::complex<double> place) {
                return Corner{wall_.center + place.real() * spoke(round) + place.imag() * wall_.axis,
                              outward.real() * spoke(round) + outward.imag() * wall_.axis};
            };
            for (int i = 0; i < piecesInTurn; ++i)
                addQuad({corner(i, outline[k - 1]), corner(i + 1, outline[k - 1]), corner(i + 1, outline[k]),
                         corner(i, outline[k])});
        }
    }

    void addCylinder() {
        const Vec3d half = wall_.extent * wall_.axis;
        for (int i = 0; i < piecesInTurn; ++i) {
            const auto corner = [&](int round, double end) {
                return Corner{wall_.center + wall_.radius * spoke(round) + end * half, spoke(round)};
            };
            addQuad({corner(i, -1), corner(i + 1, -1), corner(i + 1, 1), corner(i, 1)});
        }
        for (const double end : {-1.0, 1.0}) addDisc(wall_.center + end * half, end * wall_.axis);
    }

    void addPlane() {
        // As a container's would, its outward side faces away from what is being looked at.
        const Vec3d outward = (dot(camera_.target - wall_.center, wall_.axis) > 0 ? -1.0 : 1.0) * wall_.axis;
        if (wall_.radius > 0) return addDisc(wall_.center, outward);
        // It has no edge, so a patch under the camera's target stands for it.
        const Vec3d middle = wall_.center + across(camera_.target - wall_.center, wall_.axis);
        const Vec3d a = 0.8 * camera_.radius * first_;
        const Vec3d b = 0.8 * camera_.radius * second_;
        addRectangle(middle, a, b, outward);
        for (const Vec3d& corner : {a + b, a - b, -1.0 * (a + b), b - a, a + b})
            edges_.add(middle + corner, faded(ink(), 0.5).rgba());
        edges_.stroke(1);
    }

    void addRectangle(const Vec3d& middle, const Vec3d& a, const Vec3d& b, const Vec3d& outward) {
        addQuad({{{middle - a - b, outward},
                  {middle + a - b, outward},
                  {middle + a + b, outward},
                  {middle - a + b, outward}}});
    }

    void addDisc(const Vec3d& middle, const Vec3d& outward) {
        const auto rim = [&](int piece) { return Corner{middle + wall_.radius * spoke(piece), outward}; };
        for (int i = 0; i < piecesInTurn; i += 2) addQuad({Corner{middle, outward}, rim(i), rim(i + 1), rim(i + 2)});
        if (isObstacle()) return;
        for (int i = 0; i <= piecesInTurn; ++i) edges_.add(rim(i).position, faded(ink(), 0.6).rgba());
        edges_.stroke(1);
    }

    void addQuad(const std::array<Corner, 4>& corners) {
        const auto inView = [&](const Corner& corner) {
            return (1 / camera_.radius) * (corner.position - camera_.target);
        };
        const Vec3d toEye = view_.towardEyeFrom(0.5 * (inView(corners[0]) + inView(corners[2])));
        const bool facesEye = dot(corners[0].outward + corners[2].outward, toEye) > 0;
        if (isObstacle() && !facesEye) return;
        const bool isPlane = wall_.shape == WallShape::Plane;
        const bool glass = !isObstacle() && look_ == Look::Steel &&
                           (facesEye || wall_.action >= WallAction::Periodic || (isPlane && wall_.radius == 0));
        const QRgb color = glass ? glassColor_ : solidColor_;
        for (const int i : {0, 1, 2, 0, 2, 3}) {
            (glass ? mesh_.glass : mesh_.opaque)
                .push_back({convert<float>(inView(corners[i])),
                            convert<float>((facesEye ? 1.0 : -1.0) * corners[i].outward), float(look_ == Look::Planet),
                            color});
        }
        // The far side of a convex container has no particle behind it.
        if (glass ||
            !(isObstacle() || isPlane || wall_.shape == WallShape::Torus || wall_.shape == WallShape::Revolved))
            return;
        for (const Corner& corner : corners) include(view_.see(corner.position));
    }

    void include(const glm::dvec4& seen) {
        const QRect all({}, scenery_.canvas.pixels);
        const bool inFront = seen.w > Projection::nearestDepth;
        const QPointF place = inFront ? view_.placeOf(seen) : QPointF();
        const QPoint pixel(int(std::clamp(place.x(), 0.0, double(all.right()))),
                           int(std::clamp(place.y(), 0.0, double(all.bottom()))));
        mesh_.hiding |= inFront ? QRect(pixel, pixel) : all;
    }

    const Scenery& scenery_;
    const Camera& camera_;
    const model::Wall& wall_;
    Look look_;
    SolidMesh& mesh_;
    Ribbons& edges_;
    Vec3d second_, first_;  ///< across the axis
    std::array<Vec3d, piecesInTurn> spokes_{};
    ViewProjection view_{camera_, scenery_.canvas.pixels};
    QRgb solidColor_ = surface().rgba();
    QRgb glassColor_ = faded(ink(), wall_.shape == WallShape::Plane ? 0.1 : 0.03).rgba();
};

}  // namespace

SolidMesh SolidMesh::of(const Scenery& scenery, Ribbons& edges) {
    SolidMesh mesh;
    mesh.opaque.reserve(std::min<std::size_t>(scenery.solids.size(), 16) * 8192);
    for (const model::Solid& solid : scenery.solids) SolidMesher(scenery, solid, mesh, edges).add();
    return mesh;
}

}  // namespace larmor
