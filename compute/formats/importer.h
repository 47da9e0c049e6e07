#pragma once

#include <algorithm>
#include <span>

#include "formats/coils/coil_grid.h"
#include "formats/coils/mgrid.h"
#include "formats/equilibria/equilibrium.h"
#include "formats/equilibria/stellarator.h"
#include "formats/particle_list.h"
#include "maps/ray_mean.h"

// Recognises a file from its content and reads it. A file is read again only once it has changed.
namespace larmor {

/// Starts the path of a file in resources/data.
inline const std::string builtInPrefix = "builtin:";

enum class FileFormat { Unknown, Geqdsk, Makegrid, FieldTable, ParticleTable, OpenPmd, Vmec, Mgrid, VtkGrid };

/// Throws if the file cannot be read, or is of a known kind that Larmor has no reader for.
FileFormat formatOf(const std::string& path);

/// What sets the frequency of a map.
enum class Swing { OfTheFile, Given, FrozenByScale };

struct FieldRequest {
    std::string path;
    ImportOptions options;
    EquilibriumOptions equilibrium;
    CoilGridOptions coilGrid;
    bool cubic = true;
    bool induces = false;             ///< its B changes in time, so a vector potential is wanted
    std::vector<double> groupScales;  ///< empty: all are 1, or as an mgrid says
    bool amongCoils = false;          ///< of a stellarator: other files give the field outside its plasma
    Swing swing = Swing::OfTheFile;

    bool operator==(const FieldRequest&) const = default;
};

struct Curve {
    /// Beside twisted coils, flat ones are lesser. A flux surface is its outline in the plane y = 0, to be
    /// turned about the z axis. A stellarator's surfaces have no such symmetry, and are drawn as lines of the plasma.
    enum class Kind { Coil, LesserCoil, FluxSurface, Frame, Plasma };

    Kind kind;
    std::vector<Vec3d> points;
    double current = 0;  ///< along the points
    std::size_t group = 0;
};

/// A figure that is in proportion to a file's field.
struct FieldStrength {
    std::string name;  ///< that can begin a sentence
    double value;
    std::string unit;
};

struct FieldFile {
    FileFormat format{};
    ImportReport report;
    std::vector<FieldMap> maps;
    std::optional<Equilibrium> equilibrium;
    std::optional<Stellarator> stellarator;  ///< its B is among the maps
    std::shared_ptr<const CoilGrid> coils;
    std::shared_ptr<const Mgrid> mgrid;
    std::optional<FieldMap> coilPotential;
    std::vector<RayMean> rayMeans;  ///< if it induces: of a table's B, or of an equilibrium's toroidal field
    std::vector<Curve> curves;      ///< to draw
    double frequency = 0;           ///< the file's own, in Hz
    std::vector<FieldStrength> strengths;

    bool isComplex() const { return std::ranges::any_of(maps, &FieldMap::imaginary); }
    bool has(bool electric) const { return std::ranges::count(maps, electric, &FieldMap::electric) > 0; }
    bool hasFluxSurfaces() const { return equilibrium || stellarator; }
    bool isOfCoils() const { return coils || mgrid; }
};

std::shared_ptr<const FieldFile> importField(const FieldRequest& request);

struct ParticleFile : ParticleList {
    FileFormat format{};
    double topMotion = 0;  ///< the largest speed or momentum
};

std::shared_ptr<const ParticleFile> importParticles(const std::string& path, const ImportOptions& options);

/// While it lives, imports on this thread tell it their progress. They start wherever a scene is checked, so no
/// argument could reach them all.
class ImportWatcher {
public:
    /// It may throw to cancel. Each import ends, however it ends, with a share of 1, which must not throw.
    using Callback = std::function<void(const std::string& path, double share)>;

    explicit ImportWatcher(Callback callback);
    ImportWatcher(const ImportWatcher&) = delete;
    ImportWatcher& operator=(const ImportWatcher&) = delete;
    ~ImportWatcher();

private:
    Callback earlier_;
};

/// Tells this thread's watcher of one import, for as long as it lives.
class WatchedImport {
public:
    /// An empty path stands for the solving of the electrodes.
    explicit WatchedImport(std::string path) : path_(std::move(path)) {}
    WatchedImport(const WatchedImport&) = delete;
    WatchedImport& operator=(const WatchedImport&) = delete;
    ~WatchedImport() { tell(1); }

    const ImportProgress progress = [this](double share) { tell(std::min(share, 0.999)); };

private:
    void tell(double share) const;

    std::string path_;
};

/// The report as lines of text.
std::vector<std::string> linesOf(const ImportReport& report);

}  // namespace larmor
