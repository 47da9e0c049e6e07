#include "cuda/mirrors.h"

#include <algorithm>
#include <array>
#include <bit>

#include "cuda/buffers.h"
#include "maps/indexed_mesh.h"

namespace larmor {

void* Mirrors::find(const std::shared_ptr<const void>& host, std::size_t bytes,
                    const std::function<void(Buffer&)>& fill) {
    const auto expired = [](const Mirror& mirror) { return mirror.owner.expired(); };
    for (const Mirror& mirror : mirrors_) {
        if (mirror.host == host.get() && mirror.bytes == bytes && !expired(mirror)) return mirror.copy->data();
    }
    queue_.wait();
    std::erase_if(mirrors_, expired);
    std::unique_ptr<Buffer> copy = makeDeviceBuffer(queue_, bytes);
    fill(*copy);
    return mirrors_.emplace_back(host, host.get(), bytes, std::move(copy)).copy->data();
}

const void* Mirrors::of(const std::shared_ptr<const void>& host, std::size_t bytes) {
    return find(host, bytes, [&](Buffer& copy) { copy.copyIn(host.get(), 0, bytes); });
}

const Profile* Mirrors::of(const Profile* profile) {
    static const auto forever = std::make_shared<int>();
    return profile == nullptr ? nullptr : static_cast<const Profile*>(of({forever, profile}, sizeof(Profile)));
}

const Mesh* Mirrors::of(const Mesh* mesh) {
    if (mesh == nullptr) return nullptr;
    const std::shared_ptr<const IndexedMesh> owner = IndexedMesh::owning(mesh);
    return static_cast<const Mesh*>(find(owner, sizeof(Mesh), [&](Buffer& copy) {
        const Mesh onDevice = owner->mirrored([this](const auto& host, std::size_t bytes) { return of(host, bytes); });
        copy.copyIn(&onDevice, 0, sizeof onDevice);
    }));
}

template <class Real>
PaddedNode<Real>* Mirrors::nodesOf(const std::shared_ptr<const Grid>& grid) {
    using Padded = PaddedNode<Real>;
    const std::span<const Vec3d> values = grid->values;
    return static_cast<Padded*>(find(grid, values.size() * sizeof(Padded), [&](Buffer& copy) {
        constexpr std::size_t chunk = 1 << 18;
        for (std::size_t first = 0; first < values.size(); first += chunk) {
            std::vector<Padded> nodes(std::min(chunk, values.size() - first));
            std::ranges::transform(values.subspan(first, nodes.size()), nodes.begin(),
                                   [](const Vec3d& v) { return Padded{Real(v.x), Real(v.y), Real(v.z), 0}; });
            copy.copyIn(nodes.data(), first * sizeof(Padded), nodes.size() * sizeof(Padded));
        }
    }));
}

template PaddedNode<float>* Mirrors::nodesOf(const std::shared_ptr<const Grid>&);
template PaddedNode<double>* Mirrors::nodesOf(const std::shared_ptr<const Grid>&);

template <class Real>
std::vector<std::byte> Mirrors::fieldArgument(const ProgramCode& code, std::span<const double> fixed,
                                              ProgramRole role) {
    std::vector<GridView<Real>> views;
    for (const GridLookup& lookup : code.grids) {
        const Grid& grid = *lookup.grid;
        const void* nodes = grid.narrow ? static_cast<void*>(nodesOf<float>(lookup.grid)) : nodesOf<Real>(lookup.grid);
        views.push_back({static_cast<const PaddedNode<Real>*>(nodes),
                         {grid.nodes[0], grid.nodes[1], grid.nodes[2]},
                         {Real(grid.nodes[0] - 2), Real(grid.nodes[1] - 2), Real(grid.nodes[2] - 2)}});
    }
    std::vector<Real> coefficients(fixed.begin(), fixed.end());
    coefficients.resize(fixed.size() + 2);  // the struct's array is never empty, and may end in padding
    std::vector<std::byte> bytes;
    for (const auto part : {std::as_bytes(std::span(views)), std::as_bytes(std::span(coefficients))})
        bytes.insert(bytes.end(), part.begin(), part.end());
    if (!isPassedByAddress(code, std::is_same_v<Real, double>, role)) return bytes;
    auto& [room, copy] = largePrograms_[role];
    if (room < bytes.size()) {
        queue_.wait();
        copy = makeDeviceBuffer(queue_, bytes.size());
        room = bytes.size();
    }
    copy->copyIn(bytes.data(), 0, bytes.size());
    const auto address = std::bit_cast<std::array<std::byte, sizeof(void*)>>(copy->data());
    return {address.begin(), address.end()};
}

template std::vector<std::byte> Mirrors::fieldArgument<float>(const ProgramCode&, std::span<const double>, ProgramRole);
template std::vector<std::byte> Mirrors::fieldArgument<double>(const ProgramCode&, std::span<const double>,
                                                               ProgramRole);

}  // namespace larmor
