#pragma once

#include <cstddef>
#include <map>
#include <type_traits>

namespace larmor {

/// Saves values or restores them, so that one function lists a class's state for both. Plain structs go as their
/// bytes: to change one that is listed is to change the checkpoint's format.
class Archive {
public:
    Archive() = default;
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    virtual ~Archive() = default;

    virtual bool restoring() const = 0;
    virtual void bytes(void* data, std::size_t size) = 0;

    /// While restoring, throws unless the values so far could have been saved by a run.
    virtual void expect(bool plausible) const = 0;

    /// False while restoring what ends here.
    bool goesOn() const { return !restoring() || bytesLeft() > 0; }

    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

private:
    virtual std::size_t bytesLeft() const = 0;

    void transfer(bool& value) {
        auto byte = static_cast<unsigned char>(value);
        transfer(byte);
        value = byte != 0;
    }

    template <class Value>
    void transfer(Value& value) {
        if constexpr (requires { value.transfer(*this); }) {
            value.transfer(*this);
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            bytes(&value, sizeof value);
        } else {
            std::size_t size = value.size();
            transfer(size);
            expect(size <= bytesLeft());
            value.resize(size);
            for (auto& item : value) transfer(item);
        }
    }

    template <class Key, class Value>
    void transfer(std::map<Key, Value>& map) {
        std::size_t size = map.size();
        transfer(size);
        if (restoring()) map.clear();
        auto next = map.begin();
        for (std::size_t i = 0; i < size; ++i) {
            Key key = restoring() ? Key() : (next++)->first;
            transfer(key);
            transfer(map[key]);
        }
    }
};

}  // namespace larmor
