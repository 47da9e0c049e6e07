#include "scene/starter_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "formats/curves.h"
#include "formats/equilibria/flux_surfaces.h"
#include "formats/openpmd/openpmd.h"
#include "formats/tables/tables.h"
#include "scene/file_fields.h"
#include "scene/reader.h"
#include "support/input_file.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr double chargeToMass = constants::elementaryCharge / constants::protonMass;
constexpr double lightSpeed2 = constants::lightSpeed * constants::lightSpeed;

std::string pointText(const Vec3d& v) {
    return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", v.x, v.y, v.z);
}

/// A proton, by its momentum over its charge.
struct Proton {
    double rigidity;

    static Proton ofEnergy(double electronvolts) {
        return {properSpeed(chargeToMass * electronvolts, 1 / lightSpeed2) / chargeToMass};
    }

    Vec3d u() const { return {chargeToMass * rigidity, 0, 0}; }
    double speed() const { return velocity(u(), 1 / lightSpeed2).x; }
    std::string energy() const { return withPrefix(kineticEnergyPerMass(u(), 1 / lightSpeed2) / chargeToMass, "eV"); }
};

std::string cameraText(const Vec3d& target, double radius, int azimuth, int elevation) {
    return fmt::format("target = {}\nradius = {:.3g}\nazimuth = \"{} deg\"\nelevation = \"{} deg\"\n",
                       pointText(target), radius, azimuth, elevation);
}

std::string tokamakText(const Equilibrium& equilibrium) {
    const auto [low, high] = boxRound(equilibrium.surface(1));
    // Bananas a tenth or two of the plasma wide, but no faster than a heating beam.
    const double rigidity = std::abs(equilibrium.fluxAtEdge - equilibrium.fluxOnAxis) / high.r / 2;
    const double energy =
        std::min(80e3, constants::elementaryCharge * rigidity * rigidity / (2 * constants::deuteronMass));
    // A stream that starts with the current drifts inward, away from the wall.
    const bool withCurrent =
        (equilibrium.sample(equilibrium.axis).y > 0) == (equilibrium.fluxOnAxis > equilibrium.fluxAtEdge);
    const double lap = 2 * constants::pi * equilibrium.axis.r / std::sqrt(chargeToMass * energy);
    const Profile* wall = equilibrium.limiter;
    const double bottom = wall != nullptr ? wall->low.z : low.z, top = wall != nullptr ? wall->high.z : high.z;
    return fmt::format(
        R"(description = "Fast deuterons in the file's equilibrium."
        guide = """The source "plasma" fills the flux surfaces, and "trapped" is one stream that draws a banana. \
            Those born near the edge are lost first, and the plot of hits shows where.\n\n\
            For a loss study, remove "trapped" and set the total. File ▸ Export particles then writes the lost ones."""
        measure = [{{ name = "Fraction lost", statistic = "lost" }}]
        parameters.E0 = {{ value = "{0}", description = "The energy" }}
        run.duration = {1:.2g}
        field = [{{ type = "file", path = "?" }}]
        wall = [{2}]
        diagnostics = {{ plots = ["phase-space", "{8}"], phase_space = ["r", "z"], section = ["r", "z"], tracked = 100_000 }}
        [[source]]
        name = "plasma"
        species = "deuteron"
        count = 1000
        position = {{ shape = "flux", psi = [0, 1], density = "1 - psi" }}
        velocity = {{ distribution = "isotropic", energy = "E0" }}
        [[source]]
        name = "trapped"
        species = "deuteron"
        count = 1500
        position = {5}
        velocity = {{ distribution = "pitch", energy = "E0", pitch = "{6} deg" }}
        emit_over = {7:.2g}
        [view]
        color = "source"
        speed = {3:.2g}
        show = ["title", "description", "scale-bar", "color-bar", "plots"]
        {4})",
        withPrefix(energy, "eV"), 20 * lap,
        equilibrium.limiter != nullptr ? R"({ name = "limiter", shape = "limiter" })" : "", lap,
        cameraText({0, 0, (bottom + top) / 2}, 0.9 * std::hypot(high.r, (top - bottom) / 2), -50, 22),
        pointText({std::lerp(equilibrium.axis.r, high.r, 0.7), 0, equilibrium.axis.z}), withCurrent ? 62 : 118, 8 * lap,
        wall != nullptr ? "section" : "lost");
}

std::string stellaratorText(const FieldMap& map, const NestedSurfaces& nest) {
    const Proton proton{0.005 * nest.axis.r * length(map.at({nest.axis.r, 0, nest.axis.z}))};
    const double lap = 2 * constants::pi * nest.axis.r / proton.speed();
    const std::string energy = proton.energy();
    return fmt::format(R"(description = "Protons of {0} that run along the field, and mark out its nested surfaces."
        parameters.E0 = {{ value = "{0}", description = "The energy" }}
        run.duration = {1:.2g}
        field = [{{ type = "file", path = "?" }}]
        wall = [{{ name = "section", shape = "plane", action = "count", center = {2}, normal = [0, 1, 0], radius = {3:.3g}, visible = false }}]
        diagnostics = {{ plots = ["section"], section = ["r", "z"], tracked = 24 }}
        [[source]]
        species = "proton"
        count = 200
        position = {{ shape = "box", min = {2}, max = {4} }}
        velocity = {{ distribution = "pitch", energy = "E0", pitch = "0 deg" }}
        emit_over = {5:.2g}
        [view]
        speed = {5:.2g}
        color = "source"
        trails = 8
        show = ["title", "description", "scale-bar", "plots"]
        {6})",
                       energy, 100 * lap, pointText({nest.axis.r, 0, nest.axis.z}), 0.9 * nest.axis.r,
                       pointText({std::lerp(nest.axis.r, nest.edge, 0.85), 0, nest.axis.z}), 2 * lap,
                       cameraText({}, 0.95 * map.axes[0].last(), -60, 40));
}

std::string alphaStudyText(const Stellarator& plasma) {
    // Orbits are alike where the gyroradius is the same share of the minor radius.
    constexpr double fusionEnergy = 3.5e6, reactorField = 5.7, reactorRadius = 1.7;  // eV, T, m
    constexpr double leastReactor = 0.8;
    const double size =
        length(plasma.field.at(plasma.pointAt(0, 0, 0))) * plasma.minorRadius / (reactorField * reactorRadius);
    const double energy = size > leastReactor ? fusionEnergy : roundedToDigits(fusionEnergy * size * size, 2);
    const double speed = std::sqrt(chargeToMass * energy / 2);  // an alpha has four times a proton's mass
    const double lap = 2 * constants::pi * plasma.majorRadius / speed;
    const std::string scaling =
        size > leastReactor
            ? ""
            : fmt::format(
                  "This machine is too small for fusion's 3.5 MeV. At {}, the gyroradius is the same share of its "
                  "minor radius as in a reactor of {} m and {} T. ",
                  withPrefix(energy, "eV"), reactorRadius, reactorField);
    return fmt::format(
        R"(description = "Alphas of {0} in the file's equilibrium, followed as guiding centres."
        guide = """{1}The alphas start in all directions on the flux surface s0, with no collisions, and are lost at \
            the plasma's edge. Most of those lost are trapped ones that drift off their surface.\n\n\
            For a loss study, raise the count and the duration. File ▸ Export particles then writes the lost ones."""
        measure = [{{ name = "Fraction lost", statistic = "lost" }}]
        parameters.E0 = {{ value = "{0}", description = "The energy" }}
        parameters.s0 = {{ value = 0.5, min = 0, max = 0.95, description = "The normalised toroidal flux at birth" }}
        run = {{ duration = {2:.1g}, pusher = "guiding-centre" }}
        field = [{{ type = "file", path = "?" }}]
        wall = [{{ name = "edge", shape = "plasma-edge" }}]
        diagnostics.plots = ["lost", "psi-histogram"]
        [[source]]
        species = "alpha"
        count = 2000
        position = {{ shape = "flux", psi = "s0" }}
        velocity = {{ distribution = "isotropic", energy = "E0" }}
        [view]
        color = "pitch"
        speed = {3:.2g}
        show = ["title", "description", "scale-bar", "color-bar", "plots"]
        {4})",
        withPrefix(energy, "eV"), scaling, 200 * lap, lap,
        cameraText({}, 1.05 * (plasma.majorRadius + 2 * plasma.minorRadius), -60, 40));
}

/// Finds what suits the maps of a table or a mesh: a beam along one that is long, or else a cloud.
class MapSurvey {
public:
    explicit MapSurvey(const std::vector<FieldMap>& maps) : maps_(maps) {
        const auto [low, high] = boxRound(maps.front());
        middle_ = 0.5 * (low + high);
        size_ = high - low;
        for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
            if (dot(size_, axis) > dot(size_, along_)) along_ = axis;
            if (dot(size_, axis) > 0) width_ = std::min(width_, dot(size_, axis));
        }
    }

    std::string text() const {
        const std::optional<std::string> beam = dot(size_, along_) > 2 * width_ ? beamText() : std::nullopt;
        const bool magnetic = std::ranges::count(maps_, false, &FieldMap::electric) > 0;
        const char* across = size_.y == 0 || (size_.x > 0 && size_.z > 0 && along_.y == 0) ? "y"
                             : size_.z == 0 || along_.z == 0                               ? "z"
                                                                                           : "x";
        const double sliceAt = *across == 'x' ? middle_.x : *across == 'y' ? middle_.y : middle_.z;
        return (beam ? *beam : cloudText()) +
               fmt::format("trails = 12\nslice = \"{}\"\nslice_axis = \"{}\"\nslice_at = {:.6g}\n",
                           magnetic ? "B" : "E", across, sliceAt) +
               cameraText(middle_, 0.5 * length(size_), -65, *across == 'z' ? 55 : 20);
    }

private:
    Vec3d fieldAt(const Vec3d& point, bool electric) const {
        Vec3d sum{};
        for (const FieldMap& map : maps_) sum = sum + double(map.electric == electric) * map.at(point);
        return sum;
    }

    /// Stiff enough to come out at the far end.
    std::optional<std::string> beamText() const {
        constexpr int pieces = 400;
        const double span = dot(size_, along_), piece = span / pieces;
        const Vec3d start = middle_ - 0.499 * span * along_;
        double rigidity = 0, bend = 0, voltage = 0;
        for (int i = 0; i < pieces; ++i) {
            const Vec3d b = fieldAt(start + i * piece * along_, false), e = fieldAt(start + i * piece * along_, true);
            rigidity += length(b) * piece / 6;
            bend += 4 * length(cross(b, along_)) * piece * (span - i * piece) / width_;
            voltage += length(e) * piece + 2 * length(cross(e, along_)) * piece * (span - i * piece) / width_;
        }
        if (!(rigidity + voltage > 0)) return std::nullopt;
        const Proton proton{std::max({rigidity, bend, Proton::ofEnergy(2 * voltage).rigidity})};
        return fmt::format(R"(description = "A beam of protons of {0} along the map."
            parameters.E0 = {{ value = "{0}", description = "The energy" }}
            run.duration = {1:.2g}
            field = [{{ type = "file", path = "?" }}]
            [[source]]
            species = "proton"
            count = 5000
            position = {{ shape = "disc", center = {2}, axis = {3}, radius = {4:.2g} }}
            velocity = {{ distribution = "beam", energy = "E0", energy_spread = "0.05*E0", direction = {3} }}
            emit_over = {1:.2g}
            respawn = true
            [view]
            speed = {5:.2g}
            )",
                           proton.energy(), span / proton.speed(), pointText(start), pointText(along_), width_ / 6,
                           span / proton.speed() / 3);
    }

    /// Where there is a field near the middle, and slow enough for the field to turn it.
    std::string cloudText() const {
        constexpr int side = 15;
        Vec3d center = middle_;
        double nearest = HUGE_VAL, b2 = 0, e2 = 0, found = 0;
        for (int i = 0; i < side * side * side; ++i) {
            const int row = i / side, layer = row / side;
            const auto offset = [](int k) { return (k % side + 0.5) / side - 0.5; };
            const Vec3d point = middle_ + Vec3d{offset(i) * size_.x, offset(row) * size_.y, offset(layer) * size_.z};
            const double b = length(fieldAt(point, false)), e = length(fieldAt(point, true));
            if (!(b + e > 0)) continue;
            b2 += b * b;
            e2 += e * e;
            ++found;
            if (length(point - middle_) < nearest)
                std::tie(nearest, center) = std::pair(length(point - middle_), point);
        }
        const double here = length(fieldAt(center, false));
        const double b = here > 0.01 * std::sqrt(b2 / found) ? here : std::sqrt(b2 / found);
        const double rigidity =
            std::max(b * width_ / 20, Proton::ofEnergy(std::sqrt(e2 / found) * width_ / 5).rigidity);
        const Proton proton = rigidity > 0 ? Proton{rigidity} : Proton::ofEnergy(1);
        const double crossing = width_ / proton.speed();
        return fmt::format(R"(description = "Protons of {0} in all directions. Those that leave the map start again."
            parameters.E0 = {{ value = "{0}", description = "The energy" }}
            run.duration = {1:.2g}
            field = [{{ type = "file", path = "?" }}]
            [[source]]
            species = "proton"
            count = 5000
            position = {{ shape = "sphere", center = {2}, radius = {3:.2g} }}
            velocity = {{ distribution = "isotropic", energy = "E0" }}
            respawn = true
            [view]
            speed = {4:.2g}
            )",
                           proton.energy(), 5 * crossing, pointText(center), width_ / 20, crossing / 3);
    }

    const std::vector<FieldMap>& maps_;
    Vec3d middle_{}, size_{}, along_{};
    double width_ = HUGE_VAL;
};

std::string fieldText(const FieldFile& file) {
    if (file.equilibrium) return tokamakText(*file.equilibrium);
    if (file.stellarator) return alphaStudyText(*file.stellarator);
    const std::optional<NestedSurfaces> nest = file.isOfCoils() ? findNestedSurfaces(file.maps.front()) : std::nullopt;
    return nest ? stellaratorText(file.maps.front(), *nest) : MapSurvey(file.maps).text();
}

}  // namespace

Scene starterScene(const std::string& path, FileFormat format, const std::vector<std::string>& overrides) {
    const OpenPmdContents contents = format == FileFormat::OpenPmd ? openPmdContentsOf(path) : OpenPmdContents();
    if (!contents.scene.empty()) return readScene(contents.scene, path, overrides);
    const auto sceneOf = [&](const std::string& text, const std::vector<std::string>& changes) {
        Scene scene = readScene(text, path, changes);
        const auto point = [&](FileKeys& keys) {
            if (entryIn(keys, "path").text.ends_with("/?")) keys["path"] = {{std::filesystem::absolute(path)}};
        };
        for (Field& field : scene.fields) point(field.file);
        for (Source& source : scene.sources) point(source.file);
        if (scene.title.empty()) scene.title = std::filesystem::path(path).filename();
        return scene;
    };
    const bool hasParticles = format == FileFormat::ParticleTable || (!contents.fields && !contents.species.empty());
    if (format == FileFormat::ParticleTable && !tableNamesItsSpecies(TextFile(path, TextFile::Extent::Start).text())) {
        return sceneOf(R"(description = "The file's particles, taken to be protons, with no field."
            source = [{ path = "?", species = "proton" }])",
                       overrides);
    }
    if (hasParticles) {
        Scene scene = sceneOf(R"(description = "The file's particles, with no field."
            source = [{ path = "?" }])",
                              overrides);
        const Source first = scene.sources.front();
        if (first.file.contains("group") || contents.species.empty()) return scene;
        scene.sources.resize(std::min<std::size_t>(contents.species.size(), sourceLimit), first);
        for (std::size_t i = 0; i < scene.sources.size(); ++i)
            scene.sources[i].file["group"] = {{scene.sources[i].name = contents.species[i]}};
        return scene;
    }

    // How the file is read decides what suits it.
    std::vector<std::string> ofField;
    std::ranges::copy_if(overrides, std::back_inserter(ofField), [](const std::string& each) {
        return equalIgnoringCase(trimmed(each).substr(0, 5), "field");
    });
    const Scene bare = sceneOf(R"(field = [{ path = "?" }])", ofField);
    return sceneOf(fieldText(*importFieldOf(bare.fields.front(), Quantities(bare))), overrides);
}

}  // namespace larmor
