#include "solvers/assembly.h"

#include <algorithm>
#include <numeric>

#include "support/error.h"

namespace larmor {
namespace {

/// The grid takes faces that are closer than this share of the whole for one, and far past it the patches are lost in
/// rounding.
void requireResolvable(const Assembly& assembly) {
    constexpr double finest = 1e-9;
    double whole = assembly.size, least = HUGE_VAL;
    for (const Conductor& conductor : assembly.conductors) {
        const model::Wall& shape = conductor.shape;
        if (conductor.isEndless()) {
            whole = std::max(whole, length(shape.center - assembly.origin));
            continue;
        }
        least = std::min(least, conductor.scale());
        if (conductor.mesh) continue;
        if (shape.bore > 0) least = std::min(least, shape.radius - shape.bore);
        const double thickness =
            shape.shape == WallShape::Box ? std::min({shape.half.x, shape.half.y, shape.half.z}) : shape.extent;
        if (thickness > 0) least = std::min(least, thickness);
    }
    if (std::isnormal(whole * whole) && least >= finest * whole) return;
    throw InputError({.key = "wall"},
                     "the electrodes' sizes and distances are past the limit of a factor of 1e9 apart, or out of "
                     "range; check their units");
}

/// Goes down wherever a part might reach other metal, until one does.
class WalkToContact final : public PatchWalk {
public:
    WalkToContact(const Conductor& other, double least) : other_(other), least_(least) {}

    int look(const Vec3d& center, double size, int /*state*/) override {
        if (found || --looksLeft < 0) return dropped;
        const double distance = other_.footOf(center).distance;
        found = distance < -size || (distance < size && size < least_);
        return !found && distance < size ? 1 : dropped;
    }

    bool found = false;
    int looksLeft = 0;

private:
    const Conductor& other_;
    double least_;
};

bool touches(const SurfacePatch::List& patches, const Conductor& other, double scale) {
    WalkToContact walk(other, 1e-5 * scale);
    for (const auto& patch : patches) {
        walk.looksLeft = 20'000;  // a narrow gap of any width would take too many
        patch->walk(walk, 1);
    }
    return walk.found;
}

bool liesAlong(const Vec3d& direction, const Vec3d& axis) {
    return length(across(direction, axis)) < 1e-9;
}

}  // namespace

Assembly::Assembly(std::vector<Conductor> inScene, bool useSymmetry, const Vec3d& middle, double extent)
    : origin(middle), size(extent), conductors(std::move(inScene)) {
    chooseFrame(useSymmetry);
    requireResolvable(*this);
    for (Conductor& conductor : conductors) {
        const Vec3d axis = conductor.shape.axis, center = toOwn(conductor.shape.center);
        model::Wall& shape = conductor.shape = scaled<double>(conductor.shape, 1 / size);
        shape.axis = axial || shape.shape == WallShape::Sphere
                         ? Vec3d{0, 0, 1}
                         : Vec3d{dot(axis, axes[0]), dot(axis, axes[1]), dot(axis, axes[2])};
        shape.center = axial || conductor.isEndless() ? dot(center, shape.axis) * shape.axis : center;
    }
    findGroups();
    for (std::size_t i = 0; i < conductors.size(); ++i) {
        if (!conductors[i].isEndless()) continue;
        if (levels.empty()) normal = conductors[i].shape.axis;
        levels.push_back({dot(conductors[i].shape.center, normal), groups[i]});
    }
    std::ranges::sort(levels, {}, &Level::height);
    levels.erase(std::ranges::unique(levels, {}, &Level::height).begin(), levels.end());
}

void Assembly::chooseFrame(bool useSymmetry) {
    std::vector<Conductor> finite = conductors;
    std::erase_if(finite, [](const Conductor& each) { return each.isEndless(); });
    if (!finite.empty()) std::tie(origin, size) = std::pair(Vec3d{}, 0);
    for (const Conductor& each : finite) origin = origin + (1 / double(finite.size())) * each.shape.center;
    for (const Conductor& each : finite) size = std::max(size, length(each.shape.center - origin) + each.reach());
    // Spheres alone lie along the line through their centres.
    Vec3d axis{0, 0, 1};
    for (const Conductor& each : finite) {
        if (length(each.shape.center - origin) > 1e-6 * size) axis = unit(each.shape.center - origin);
    }
    const auto directed =
        std::ranges::find_if(conductors, [](const Conductor& each) { return each.shape.shape != WallShape::Sphere; });
    if (directed != conductors.end()) axis = directed->shape.axis;
    const bool allRound = std::ranges::all_of(conductors, &Conductor::isRound);
    axial = useSymmetry && allRound && std::ranges::all_of(conductors, [&](const Conductor& each) {
                return (each.shape.shape == WallShape::Sphere || liesAlong(each.shape.axis, axis)) &&
                       (each.isEndless() || liesAlong((1 / size) * (each.shape.center - origin), axis));
            });
    if (!allRound) axis = {0, 0, 1};
    const Vec3d second = perpendicularTo(axis);
    axes = {cross(second, axis), second, axis};
}

void Assembly::findGroups() {
    std::vector<int> first(conductors.size());  // of each one's group
    std::iota(first.begin(), first.end(), 0);
    std::vector<SurfacePatch::List> patches;
    patches.reserve(conductors.size());
    for (const Conductor& conductor : conductors) patches.push_back(patchesOf(conductor, 0, axial));
    for (int b = 0; b < std::ssize(conductors); ++b) {
        for (int a = 0; a < b; ++a) {
            const Conductor &one = conductors[a], &other = conductors[b];
            const double scale = std::min(one.scale(), other.scale());
            const bool touch = one.isEndless() && other.isEndless()
                                   ? !liesAlong(one.shape.axis, other.shape.axis) ||
                                         length(one.shape.center - other.shape.center) < 1e-14
                                   : touches(patches[a], other, scale) || touches(patches[b], one, scale);
            if (!touch) continue;
            contacts.emplace_back(a, b);
            std::ranges::replace(first, int(std::max(first[a], first[b])), int(std::min(first[a], first[b])));
        }
    }
    for (int i = 0; i < std::ssize(conductors); ++i) groups.push_back(first[i] == i ? groupCount++ : groups[first[i]]);
}

Vec3d Assembly::toOwn(const Vec3d& inScene) const {
    const Vec3d q = (1 / size) * (inScene - origin);
    return {dot(q, axes[0]), dot(q, axes[1]), dot(q, axes[2])};
}

bool Assembly::isFlat() const {
    return std::ranges::all_of(conductors, &Conductor::isEndless);
}

SurfacePatch::List Assembly::patches() const {
    SurfacePatch::List all;
    for (int own = 0; own < std::ssize(conductors); ++own) {
        for (const auto& patch : patchesOf(conductors[own], own, axial)) {
            // The nodes of its quarters come near its rim.
            std::vector<Vec3d> points;
            for (const auto& half : contacts.empty() ? SurfacePatch::List() : patch->split(0)) {
                for (const auto& quarter : half->split(int(!axial)))
                    points.insert(points.end(), quarter->nodes.begin(), quarter->nodes.end());
            }
            // Of two faces in one place, the first stays.
            const auto covers = [&](const std::pair<int, int>& contact) {
                const int other = contact.first + contact.second - own;
                return (contact.first == own || contact.second == own) &&
                       std::ranges::all_of(points, [&](const Vec3d& point) {
                           return conductors[other].footOf(point).distance < (other < own ? 1e-9 : -1e-9);
                       });
            };
            if (std::ranges::none_of(contacts, covers)) all.push_back(patch);
        }
    }
    return all;
}

std::pair<Foot, int> Assembly::footOf(const Vec3d& point) const {
    std::pair<Foot, int> nearest{{HUGE_VAL}, 0};
    for (int i = 0; i < std::ssize(conductors); ++i) {
        const Conductor& conductor = conductors[i];
        if (conductor.shape.side >= 0 && !conductor.isEndless() &&
            length(point - conductor.shape.center) - conductor.reach() > std::max(nearest.first.distance, 0.0))
            continue;
        if (const Foot foot = conductor.footOf(point); foot.distance < nearest.first.distance) nearest = {foot, i};
    }
    return nearest;
}

double Assembly::background(int group, const Vec3d& point) const {
    if (levels.empty()) return 0;
    const double height = std::clamp(dot(point, normal), levels.front().height, levels.back().height);
    const auto above = std::ranges::lower_bound(levels, height, {}, &Level::height);
    if (above == levels.begin()) return double(above->group == group);
    const Level& below = above[-1];
    return std::lerp(double(below.group == group), double(above->group == group),
                     (height - below.height) / (above->height - below.height));
}

}  // namespace larmor
