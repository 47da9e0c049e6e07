#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <typeindex>
#include <vector>

#include "backend/buffer.h"
#include "cuda/check.h"
#include "cuda/kernel_source.h"
#include "formula/program.h"
#include "kernel/walls/walls.h"

namespace larmor {

/// The device's copies of what the host never changes, and of the maps that only the device does. Each is made at its
/// first use, and goes after its original.
class Mirrors {
public:
    explicit Mirrors(const Queue& queue) : queue_(queue) {}

    const void* of(const std::shared_ptr<const void>& host, std::size_t bytes);

    /// Points a wall to the device's copy of its profile or its mesh.
    template <class Real>
    void moveOver(Wall<Real>& wall) {
        wall.profile = of(wall.profile);
        wall.mesh = of(wall.mesh);
    }

    /// For a PaddedNode of float or double.
    template <class Node>
    Node* nodesOf(const std::shared_ptr<const Grid>& grid);

    /// The bytes of a kernel's program, or of its address, which holds until the next call for that role. For float and
    /// double.
    template <class Real>
    std::vector<std::byte> fieldArgument(const ProgramCode& code, std::span<const double> fixed,
                                         ProgramRole role = ProgramRole::Field, bool interpreted = false);

private:
    struct Mirror {
        std::weak_ptr<const void> owner;
        const void* host;
        std::size_t bytes;
        std::type_index item;  ///< tells a grid's kinds of node apart
        std::unique_ptr<Buffer> copy;
    };

    std::vector<std::byte> addressOfCopy(std::span<const std::byte> bytes, ProgramRole role);

    /// Profiles last as long as the program.
    const Profile* of(const Profile* profile);
    const Mesh* of(const Mesh* mesh);

    void* find(const std::shared_ptr<const void>& host, std::size_t bytes, const std::function<void(Buffer&)>& fill,
               std::type_index item = typeid(void));

    const Queue& queue_;
    std::vector<Mirror> mirrors_;
    std::map<ProgramRole, std::pair<std::size_t, std::unique_ptr<Buffer>>> largePrograms_;
};

}  // namespace larmor
