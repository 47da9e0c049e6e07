#include "backend/particle_layout.h"

#include <algorithm>

namespace larmor {
namespace {

// Each column starts on a multiple of this many particles, which aligns it for the GPU.
constexpr Count alignment = 256;

}  // namespace

ParticleLayout::ParticleLayout(ParticleRange range, const ColumnChoice& choice)
    : range_(range), float64_(choice.float64) {
    const auto add = [&](std::string_view name, NumberType type) {
        columns_.push_back({name, type, bytes_});
        bytes_ = columns_.back().offsetOf((range.count + alignment - 1) / alignment * alignment);
    };
    for (const char* name : {"x", "y", "z", "ux", "uy", "uz"})
        add(name, float64_ ? NumberType::Float64 : NumberType::Float32);
    add("loss_time", NumberType::Float64);
    add("status", NumberType::UInt8);
    add("pace", NumberType::UInt32);
    if (choice.lateBirths) {
        add("born_at", NumberType::Int64);
        add("birth_time", NumberType::Float64);
    }
    if (choice.walls) add("wall", NumberType::UInt8);
    if (choice.centres) add("centre_step", NumberType::Float32);
}

const ParticleColumn* ParticleLayout::find(std::string_view name) const {
    const auto found = std::ranges::find(columns_, name, &ParticleColumn::name);
    return found != columns_.end() ? &*found : nullptr;
}

Count ParticleLayout::capacity(double bytes, const ColumnChoice& choice) {
    return Count(std::max(bytes, 0.0) / double(ParticleLayout({0, alignment}, choice).bytes())) * alignment;
}

template <class Real>
ParticleArrays<Real> ParticleLayout::arrays(std::byte* base) const {
    ParticleArrays<Real> all{};
    const auto point = [&]<class Item>(Item*& array, std::string_view name) {
        if (const ParticleColumn* column = find(name))
            array = reinterpret_cast<Item*>(base + column->offset) - range_.first;
    };
    point(all.x, "x");
    point(all.y, "y");
    point(all.z, "z");
    point(all.ux, "ux");
    point(all.uy, "uy");
    point(all.uz, "uz");
    point(all.lossTime, "loss_time");
    point(all.status, "status");
    point(all.pace, "pace");
    point(all.lifeNumber, "born_at");
    point(all.birthTime, "birth_time");
    point(all.wall, "wall");
    point(all.centreStep, "centre_step");
    return all;
}

template ParticleArrays<float> ParticleLayout::arrays(std::byte*) const;
template ParticleArrays<double> ParticleLayout::arrays(std::byte*) const;

}  // namespace larmor
