// Frozen. Format 1 was the structs of version 0.1.0 as their bytes, one after another. This file spells them out, and
// uses none of today's, so that those are free to change.
#include "output/checkpoint_format_1.h"

#include <array>
#include <cstring>
#include <memory>

namespace larmor {
namespace {

constexpr std::array observablesOfFormat1{
    "x",    "y",     "z",          "r",      "phi",   "distance", "vx",     "vy",           "vz", "vr",
    "vphi", "speed", "v_parallel", "v_perp", "pitch", "B",        "energy", "total_energy", "mu", "momentum"};

class Format1Reader {
public:
    struct CutShort {};

    explicit Format1Reader(std::string_view bytes) : rest_(bytes) {}

    void readHeader() {
        text("run/scene");
        for (std::size_t i = word(); i > 0; --i) text("run/settings/" + std::string(take(word())));
        text("run/backend");
        whole("run/step");
        flag("run/finished");
        real("run/push_seconds");
        rows("output/snapshots", [&](const std::string& group) {
            whole(group + "step");
            real(group + "time");
        });
        for (const char* name : {"output/rows", "output/bytes", "output/crc", "hits/bytes", "hits/crc"}) whole(name);
    }

    void readState(const RunShape& shape) {
        whole("clock/step");
        whole("clock/origin_step");
        for (const char* name : {"clock/origin_time", "extremes/gyro_angle", "extremes/change_angle", "extremes/speed"})
            real(name);
        flag("extremes/steps_rounded_away");
        flag("extremes/rare_encounters");
        take(6);
        for (const char* name : {"lost", "steps_taken", "left_map", "lost_weight", "lost_squares", "absorbed",
                                 "started", "respawned", "respawned_off_map"})
            whole(std::string("counters/") + name);
        word();
        whole("counters/hits", 64);
        whole("counters/hit_weights", 64);
        whole("counters/dropped_hits");
        readParticles(shape);
        if (!rest_.empty()) readDiagnostics(shape);
        if (!rest_.empty()) throw CutShort();
    }

    std::map<std::string, SavedList> lists() const {
        std::map<std::string, SavedList> all = columns_;
        for (const auto& [name, list] : small_) {
            const auto owned = std::make_shared<const std::string>(list.second);
            all[name] = viewOf(list.first, *owned, owned);
        }
        return all;
    }

private:
    static SavedList viewOf(NumberType type, std::string_view bytes, const std::shared_ptr<const void>& owner = {}) {
        const std::size_t each = bytesOf(type);
        return {type, bytes.size() / each, [bytes, each, owner](std::size_t first, std::size_t count, void* items) {
                    bytes.copy(static_cast<char*>(items), count * each, first * each);
                }};
    }

    /// One number was the time of the loss, or else the step of the birth; and each wall had a status of its own.
    void readParticles(const RunShape& shape) {
        const NumberType type = shape.float64 ? NumberType::Float64 : NumberType::Float32;
        for (const char* name : {"x", "y", "z", "ux", "uy", "uz"})
            columns_[std::string("particles/") + name] = viewOf(type, take(shape.particles * bytesOf(type)));
        const std::string_view numbers = take(shape.particles * sizeof(double)), statuses = take(shape.particles);
        const auto derive = [&]<class Item>(const char* name, NumberType stored,
                                            Item (*convert)(int status, bool lost, double number)) {
            columns_[name] = {stored, shape.particles, [=](std::size_t first, std::size_t count, void* items) {
                                  for (std::size_t i = first; i < first + count; ++i) {
                                      double number = 0;
                                      std::memcpy(&number, &numbers[i * sizeof number], sizeof number);
                                      const int status = static_cast<unsigned char>(statuses[i]);
                                      static_cast<Item*>(items)[i - first] =
                                          convert(status, status == 1 || status >= 5, number);
                                  }
                              }};
        };
        constexpr int absorbed = 6;
        derive(
            "particles/loss_time", NumberType::Float64,
            +[](int, bool lost, double number) { return lost ? number : 0; });
        derive(
            "particles/born_at", NumberType::Int64, +[](int, bool lost, double number) {
                return std::int64_t(lost ? 0 : number >= 0 && number < 1e18 ? number : -1);
            });
        derive(
            "particles/status", NumberType::UInt8,
            +[](int status, bool, double) { return std::uint8_t(status > absorbed ? absorbed : status); });
        derive(
            "particles/wall", NumberType::UInt8,
            +[](int status, bool, double) { return std::uint8_t(status > absorbed ? status - absorbed : 0); });
    }

    void readDiagnostics(const RunShape& shape) {
        rows("watched", [&](const std::string& group) {
            whole(group + "id");
            take(16);  // its source, and its id again
            whole(group + "born_at");
            real(group + "time");
            for (const char* moment : {"now/", "at_birth/"}) {
                for (const char* name : observablesOfFormat1) real(group + moment + name);
            }
            real(group + "age");
            word();  // its weight
        });
        for (const char* axis : {"energy", "pitch", "across", "up"}) {
            real(std::string("ranges/") + axis + "/low");
            real(std::string("ranges/") + axis + "/high");
        }
        rows("history", [&](const std::string& group) {
            for (const char* name : {"time", "mean/energy", "mean/total_energy", "mean/mu", "mean/momentum",
                                     "drift/energy", "drift/mu", "drift/momentum", "lost"})
                real(group + name);
            real(group + "hits", word());
        });
        add("history/thinning", NumberType::Int64, std::string(take(4)) + std::string(4, '\0'));
        whole("history/samples");
        rows("section", [&](const std::string& group) {
            for (const char* name : {"across", "up", "id", "time"}) real(group + name);
        });
        for (std::size_t i = 0; i < shape.measures; ++i) {
            const std::string measure = "measures/" + std::to_string(i) + "/";
            whole(measure + "start_step");
            rows(measure + "last", [&](const std::string& group) {
                whole(group + "id");
                whole(group + "born_at");
                real(group + "time");
                real(group + "measured");
            });
            for (const char* name : {"measured", "theory", "weight", "doubtful_weight"}) real(measure + name);
        }
    }

    std::string_view take(std::size_t count, std::size_t each = 1) {
        if (count > rest_.size() / each) throw CutShort();
        const std::string_view taken = rest_.substr(0, count * each);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::uint64_t word() {
        std::uint64_t value = 0;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    void add(const std::string& name, NumberType type, std::string_view bytes) {
        small_.try_emplace(name, type, "").first->second.second += bytes;
    }

    void text(const std::string& name) { add(name, NumberType::UInt8, take(word())); }
    void whole(const std::string& name, std::size_t count = 1) { add(name, NumberType::Int64, take(count, 8)); }
    void real(const std::string& name, std::size_t count = 1) { add(name, NumberType::Float64, take(count, 8)); }
    void flag(const std::string& name) { add(name, NumberType::Int64, std::string(take(1)) + std::string(7, '\0')); }

    void rows(const std::string& group, const std::function<void(const std::string&)>& readRow) {
        add(group + "/rows", NumberType::Int64, rest_.substr(0, 8));
        for (std::size_t i = word(); i > 0; --i) readRow(group + "/");
    }

    std::string_view rest_;
    std::map<std::string, std::pair<NumberType, std::string>> small_;
    std::map<std::string, SavedList> columns_;
};

}  // namespace

std::map<std::string, SavedList> listsOfFormat1(std::string_view bytes, const RunShape& shape) {
    Format1Reader reader(bytes);
    std::map<std::string, SavedList> lists;
    try {
        reader.readHeader();
        lists = reader.lists();
        reader.readState(shape);
        return reader.lists();
    } catch (const Format1Reader::CutShort&) {
        return lists;  // the header tells a checkpoint of another scene from a damaged one
    }
}

}  // namespace larmor
