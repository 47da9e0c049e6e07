#include "cuda/mirrors.h"

#include <algorithm>
#include <array>
#include <bit>

#include "cuda/buffers.h"
#include "formula/cuda_source.h"
#include "formula/program_listing.h"
#include "maps/indexed_mesh.h"

namespace larmor {

void* Mirrors::find(const std::shared_ptr<const void>& host, std::size_t bytes,
                    const std::function<void(Buffer&)>& fill, std::type_index item) {
    const auto expired = [](const Mirror& mirror) { return mirror.owner.expired(); };
    for (const Mirror& mirror : mirrors_) {
        if (mirror.host == host.get() && mirror.bytes == bytes && mirror.item == item && !expired(mirror))
            return mirror.copy->data();
    }
    queue_.wait();
    std::erase_if(mirrors_, expired);
    std::unique_ptr<Buffer> copy = makeDeviceBuffer(queue_, bytes);
    fill(*copy);
    return mirrors_.emplace_back(host, host.get(), bytes, item, std::move(copy)).copy->data();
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

template <class Node>
Node* Mirrors::nodesOf(const std::shared_ptr<const Grid>& grid) {
    const std::span<const Vec3d> values = grid->values;
    return static_cast<Node*>(find(
        grid, values.size() * sizeof(Node),
        [&](Buffer& copy) {
            constexpr std::size_t chunk = 1 << 18;
            for (std::size_t first = 0; first < values.size(); first += chunk) {
                std::vector<Node> nodes(std::min(chunk, values.size() - first));
                std::ranges::transform(values.subspan(first, nodes.size()), nodes.begin(), [](const Vec3d& value) {
                    const auto [x, y, z] = convert<decltype(Node::x)>(value);
                    Node node{x, y};
                    if constexpr (requires { node.z; }) node.z = z;
                    return node;
                });
                copy.copyIn(nodes.data(), first * sizeof(Node), nodes.size() * sizeof(Node));
            }
        },
        typeid(Node)));
}

template PaddedNode<float>* Mirrors::nodesOf(const std::shared_ptr<const Grid>&);
template PaddedNode<double>* Mirrors::nodesOf(const std::shared_ptr<const Grid>&);

template <class Real>
std::vector<std::byte> Mirrors::fieldArgument(const ProgramCode& code, std::span<const double> fixed, ProgramRole role,
                                              bool interpreted) {
    if (const auto listing = interpreted ? listingOf<Real>(code, fixed) : std::nullopt)
        return addressOfCopy(std::as_bytes(std::span(&*listing, 1)), role);
    std::vector<GridView<Real>> views;
    for (const GridLookup& lookup : code.grids) {
        const Grid& grid = *lookup.grid;
        const void* nodes = grid.narrow ? nodesOf<PaddedNode<float>>(lookup.grid)
                            : readsOnlyPairs(code, int(views.size()))
                                ? static_cast<void*>(nodesOf<PairNode<Real>>(lookup.grid))
                                : nodesOf<PaddedNode<Real>>(lookup.grid);
        views.push_back({static_cast<const PaddedNode<Real>*>(nodes),
                         {grid.nodes[0], grid.nodes[1], grid.nodes[2]},
                         {Real(grid.nodes[0] - 2), Real(grid.nodes[1] - 2), Real(grid.nodes[2] - 2)}});
    }
    std::vector<Real> coefficients(fixed.begin(), fixed.end());
    coefficients.resize(fixed.size() + 2);  // the struct's array is never empty, and may end in padding
    std::vector<std::byte> bytes;
    for (const auto part : {std::as_bytes(std::span(views)), std::as_bytes(std::span(coefficients))})
        bytes.insert(bytes.end(), part.begin(), part.end());
    return isPassedByAddress(code, std::is_same_v<Real, double>, role) ? addressOfCopy(bytes, role) : bytes;
}

std::vector<std::byte> Mirrors::addressOfCopy(std::span<const std::byte> bytes, ProgramRole role) {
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

template std::vector<std::byte> Mirrors::fieldArgument<float>(const ProgramCode&, std::span<const double>, ProgramRole,
                                                              bool);
template std::vector<std::byte> Mirrors::fieldArgument<double>(const ProgramCode&, std::span<const double>, ProgramRole,
                                                               bool);

}  // namespace larmor
