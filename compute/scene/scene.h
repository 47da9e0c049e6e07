#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernel/motion/pushers.h"
#include "kernel/walls/walls.h"
#include "scene/observables.h"
#include "scene/view_settings.h"

namespace larmor {

constexpr int sceneFormat = 1;

/// The name and the formula of "NAME = FORMULA".
std::pair<std::string, Entry> splitDefinition(const Entry& definition);

// Each list of names is in the order of its enumeration.
enum class Units { Si, Normalized };
enum class Precision { Auto, Float32, Float64 };
enum class FieldType { Uniform, Formula, Model, File };  ///< only the first two are typed out, and listed below
enum class Coordinates { Cartesian, Cylindrical, Spherical };
enum class WallRole { Container, Obstacle };
enum class Crossings { Both, Along, Against };
enum class Statistic { Mean, Rate, AtWall, Period, Lost, Least };
enum class PlotKind {
    Energy,
    EnergyDrift,
    MagneticMoment,
    CanonicalMomentum,
    Lost,
    Hits,
    EnergyHistogram,
    PitchHistogram,
    PhaseSpace,
    Section
};
enum class AxisScale { Linear, Logarithmic };
enum class Radiation { None, LandauLifshitz };
enum class Look { Steel, Copper, Planet, Glass };
inline const std::vector<std::string> unitsNames{"si", "normalized"};
inline const std::vector<std::string> precisionNames{"auto", "float32", "float64"};
inline const std::vector<std::string> fieldTypeNames{"uniform", "formula"};
inline const std::vector<std::string> lookNames{"steel", "copper", "planet", "glass"};
inline const std::vector<std::string> coordinatesNames{"cartesian", "cylindrical", "spherical"};
inline const std::vector<std::string> wallActionNames{"absorb", "reflect", "periodic", "count"};
inline const std::vector<std::string> wallRoleNames{"container", "obstacle"};
inline const std::vector<std::string> crossingsNames{"both", "along", "against"};
inline const std::vector<std::string> statisticNames{"mean", "rate", "at-wall", "period", "lost", "least"};
inline const std::vector<std::string> plotNames{"energy",      "energy-drift", "magnetic-moment",  "canonical-momentum",
                                                "lost",        "hits",         "energy-histogram", "pitch-histogram",
                                                "phase-space", "section"};

/// These are worked out only for a scene that asks. A tally may have one of their names, and then takes its place.
enum class BeamPlot { Size, Emittance, Transmission, TimeOfFlight };
inline const std::vector<std::string> beamPlotNames{"beam-size", "emittance", "transmission", "time-of-flight"};

inline const std::vector<std::string> radiationNames{"none", "landau-lifshitz"};
inline const std::vector<std::string> axisScaleNames{"linear", "log"};
constexpr std::string_view allHitsName = "all-hits";  ///< of a table

#define LARMOR_NAME(scheme, name, kick) name,
inline const std::vector<std::string> pusherNames{"auto", "boris", LARMOR_OTHER_PUSHERS(LARMOR_NAME)};
#undef LARMOR_NAME
constexpr std::string_view centresName = "guiding-centre";  ///< the last choice of `run.pusher`

std::array<const char*, 3> componentNames(Coordinates coordinates);

struct Parameter {
    Entry name;
    Entry value;
    Entry min, max;  ///< the ends of its slider
    std::string description;
    bool presented = true;  ///< its slider stays in presentation mode

    bool operator==(const Parameter&) const = default;
};

/// A file's path, and how to read it. file_keys.h lists the keys; one that is missing or has no text is left out.
using FileKeys = std::map<std::string, std::vector<Entry>>;

/// Copies of a field, each a step on from the last.
struct Repeat {
    Entry count{"1"};
    VectorEntry step = zeroVector;

    bool operator==(const Repeat&) const = default;
};

struct Field {
    FieldType type = FieldType::Uniform;
    VectorEntry electric = zeroVector;
    VectorEntry magnetic = zeroVector;
    VectorEntry gravity = zeroVector;

    // Of a formula.
    Entry potential{"0"};
    VectorEntry vectorPotential = zeroVector;
    Coordinates coordinates = Coordinates::Cartesian;
    std::vector<Entry> definitions;  ///< each is "NAME = FORMULA"

    // Of a model.
    std::string model;
    std::map<std::string, Entry> settings;

    // Of any but a uniform one.
    VectorEntry center = zeroVector;
    VectorEntry rotation = zeroVector;

    bool induced = true;  ///< a B that changes brings its E

    // Of a file.
    FileKeys file;

    std::string name;
    bool visible = true;  ///< its coils, flux surfaces or edges are drawn
    bool enabled = true;
    Repeat repeat;

    bool operator==(const Field&) const = default;
};

/// The shape of a source or a wall, or a velocity's distribution. forms.h lists the kinds and their keys.
struct Form {
    std::string kind;
    std::map<std::string, std::vector<Entry>> values;

    bool operator==(const Form&) const = default;
};

struct Source {
    std::string name;
    Entry species;  ///< or charge and mass
    Entry charge, mass;
    Entry count{"1"};
    Form position{"point", {{"at", {{"0"}, {"0"}, {"0"}}}}};
    Form velocity{"fixed", {{"value", {{"0"}, {"0"}, {"0"}}}}};
    Entry emitOver;  ///< the particles start one after another over this time
    bool respawn = false;
    bool fullOrbit = false;  ///< even among guiding centres
    FileKeys file;           ///< if it has a path, that lists the particles; an empty count then means all
    bool visible = true;
    bool enabled = true;
    std::vector<Entry> bold;     ///< the numbers of the particles whose orbits stand out
    Entry power, rate, current;  ///< at most one: the flow that the particles share
    Entry totalCharge;           ///< of a bunch, in place of a flow

    bool operator==(const Source&) const = default;
};

namespace scene {

/// One [[wall]].
struct Wall {
    std::string name;
    Form shape;
    WallAction action = WallAction::Absorb;
    WallRole role = WallRole::Container;
    Crossings direction = Crossings::Both;
    bool visible = true;
    bool enabled = true;
    Entry place;    ///< has no text
    Entry voltage;  ///< makes it an electrode

    bool isElectrode() const { return enabled && !voltage.text.empty(); }
    bool operator==(const Wall&) const = default;
};

/// One [[solid]]: it is drawn, but particles pass through it.
struct Solid {
    Form shape;
    Look look = Look::Steel;
    std::string name;
    bool visible = true;
    Entry current{"0"};
    std::array<Entry, 2> arc;

    bool operator==(const Solid&) const = default;
};

/// One [[collision]]. Its keys are those of its ProcessKind.
struct Process {
    std::string type;
    std::map<std::string, Entry> values;
    bool enabled = true;
    Entry place;  ///< has no text

    Entry operator[](const std::string& key) const { return values.contains(key) ? values.at(key) : Entry(); }
    bool operator==(const Process&) const = default;
};

/// One [[tally]].
struct Tally {
    struct Axis {
        Entry of;
        std::array<Entry, 2> range;
        Count bins = 100;
        AxisScale scale = AxisScale::Linear;

        bool operator==(const Axis&) const = default;
    };

    Entry name;
    Entry wall;
    std::vector<Axis> axes;
    Entry weight{"1"};

    bool operator==(const Tally&) const = default;
};

}  // namespace scene

/// A number that is measured as the scene runs, beside what theory gives.
struct Measure {
    std::string name;
    Statistic statistic = Statistic::Mean;
    Entry of, theory, unit;
    Entry source, wall;

    bool operator==(const Measure&) const = default;
};

struct DiagnosticsSettings {
    std::vector<std::string> plots;  ///< those that the window shows: built in, or tallies
    std::array<Observable, 2> phaseSpace{Observable::X, Observable::Vx};
    std::array<Observable, 2> section{Observable::X, Observable::Y};
    Entry sectionWall;
    Entry cone;            ///< a pitch angle to mark in the plots
    Count tracked = 2000;  ///< the particles whose hits make the section

    bool operator==(const DiagnosticsSettings&) const = default;
};

struct RunSettings {
    Entry dt{"auto"};
    Entry steps;  ///< or duration
    Entry duration;
    std::optional<bool> relativistic;
    Precision precision = Precision::Auto;
    Count seed = 1;
    std::optional<Pusher> pusher;  ///< its name comes after "auto"
    bool guidingCentres = false;   ///< the pusher is then automatic, and serves the full orbits
    Entry stop;
    Entry tolerance{"0.001"};
    Radiation radiation = Radiation::None;
    bool spaceCharge = false;
    VectorEntry spaceChargeNodes;

    /// For a sample that is to go as the whole scene does. No file holds this.
    struct Trial {
        double dt;           ///< as it was chosen for the whole
        int refinement = 1;  ///< if above 1, each particle takes the steps that it needs, and that many times shorter
        bool withinDt = false;  ///< and none longer than dt over the refinement

        bool operator==(const Trial&) const = default;
    };
    std::optional<Trial> trial;

    bool hasSetDt() const;
    bool operator==(const RunSettings&) const = default;
};

/// What a scene file says. The file, the panels and --set all edit this; a Model is its meaning in numbers.
struct Scene {
    std::string title;
    std::string description;
    Units units = Units::Si;
    Entry lightSpeed;
    std::vector<Parameter> parameters;
    RunSettings run;
    std::vector<Field> fields;
    std::vector<Source> sources;
    ViewSettings view;
    std::string guide;  ///< what to watch, and what to try
    std::vector<scene::Wall> walls;
    std::vector<Measure> measures;
    DiagnosticsSettings diagnostics;
    std::vector<scene::Solid> solids;
    std::vector<SavedView> cameras;
    std::vector<Keyframe> keyframes;
    VideoSettings video;
    std::vector<scene::Process> processes;
    std::vector<scene::Tally> tallies;
    std::vector<scene::Note> notes;

    bool operator==(const Scene&) const = default;
};

constexpr int sceneBytesLimit = 1 << 20;
constexpr int parameterLimit = 256;
constexpr int fieldLimit = 256;
constexpr int sourceLimit = 256;
constexpr int definitionLimit = 256;
constexpr int processLimit = 16;
constexpr int measureLimit = 16;
constexpr int tallyLimit = 16;
constexpr Count tallyBinLimit = 4'000'000;
constexpr int plotLimit = 4;
constexpr Count trackedLimit = 1'000'000;
constexpr Count particleLimit = 1'000'000'000'000;
constexpr Count stepLimit = 1'000'000'000'000'000;
constexpr Count stepsPerFrameLimit = 1'000'000'000;

}  // namespace larmor
