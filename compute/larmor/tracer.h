#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// The public interface of the Larmor library. It needs C++17 and no other header.
//
// Wrong input throws std::invalid_argument, and any other failure std::runtime_error. Both carry a sentence for the
// user. Numbers are in SI units with energy in eV, or in a normalized scene's own units.
namespace larmor {

struct TracerOptions {
    std::string backend = "auto";  ///< "cpu" or "cuda"; auto is CUDA if it can run
    int device = 0;
    int threads = 0;               ///< of the CPU; 0 is one a core
    std::vector<std::string> set;  ///< KEY=VALUE for any key of the scene, as in "run.dt=1e-3"
};

struct TracedParticle {
    std::int64_t id;
    int source;
    std::string status;  ///< "alive", "waiting", "stopped", "absorbed", "left-map" or "non-finite"
    double time;         ///< a lost particle keeps the time, place and velocity of its loss
    std::array<double, 3> position;
    std::array<double, 3> velocity;
    double energy;  ///< kinetic
    double weight;
};

struct TracedField {
    std::array<double, 3> electric;
    std::array<double, 3> magnetic;
};

using Vectors = std::vector<std::array<double, 3>>;

/// One of the particles' own arrays, which each step changes. It stays valid for as long as `data` is held, but after a
/// restart it is no longer the tracer's.
struct LiveArray {
    std::shared_ptr<void> data;
    std::int64_t count;
    int itemBytes;  ///< 8 for double, 4 for float, and 1 for a status
    int device;     ///< the GPU whose memory it is in, or −1
};

/// A running scene. It serves one thread at a time, and gives the same numbers as `larmor run`.
class __attribute__((visibility("default"))) Tracer {
public:
    /// A scene file, a file of fields or particles, or the name of a built-in scene.
    static Tracer open(const std::string& scene, const TracerOptions& options = {});

    /// The text of a scene file. Paths in it count from the working folder.
    static Tracer fromText(const std::string& text, const TracerOptions& options = {});

    Tracer(Tracer&& other) noexcept;
    Tracer& operator=(Tracer&& other) noexcept;
    ~Tracer();

    /// Each is KEY=VALUE. The fields act on the running particles; a change to a source launches them afresh.
    void set(const std::vector<std::string>& assignments);

    /// Launches the particles afresh, with any such changes. Files are not read, nor kernels compiled, again.
    void restart(const std::vector<std::string>& assignments = {});

    /// In place of a source's draws, and launches afresh. The weights may be left out.
    void setParticles(int source, const Vectors& position, const Vectors& velocity,
                      const std::vector<double>& weight = {});

    /// Adds a field over x, y and z, or over r and z. E or B may be empty; the last axis runs fastest in each.
    void addMap(const std::vector<std::vector<double>>& axes, const Vectors& electric, const Vectors& magnetic);

    /// Takes that many steps, or fewer if every particle is lost.
    void advance(std::int64_t steps);

    /// Advances to the end that the scene sets.
    void run();

    std::int64_t step() const;
    double time() const;
    double dt() const;
    std::int64_t count() const;
    std::int64_t lost() const;

    /// Those with the ids first, first + 1, ..., first + count − 1.
    std::vector<TracedParticle> particles(std::int64_t first, std::int64_t count) const;

    /// A copy, for all particles: "t", "x", "y", "z", "vx", "vy", "vz" or "energy".
    std::vector<double> column(const std::string& name) const;

    /// With no copy: "x", "y", "z", "ux", "uy", "uz", where u = γv, or "status", which is 0 in flight.
    LiveArray liveColumn(const std::string& name) const;

    /// Not a number off a map, or where a formula is undefined.
    TracedField fieldAt(const std::array<double, 3>& position, double time = 0) const;

    /// Reasons to doubt the run so far.
    std::vector<std::string> warnings() const;

    /// "cpu" or "cuda".
    std::string backend() const;

private:
    struct State;

    explicit Tracer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace larmor
