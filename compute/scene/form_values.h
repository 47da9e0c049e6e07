#pragma once

#include <optional>

#include "kernel/births/sampling.h"
#include "scene/quantities.h"

namespace larmor {

/// The numbers of one form, each checked in the way that its kind of value asks for.
class FormValues {
public:
    FormValues(const Form& form, const Quantities& quantities) : form_(form), quantities_(quantities) {}

    bool is(std::string_view kind) const { return form_.kind == kind; }
    const std::vector<Entry>& entries(const char* key) const { return form_.values.at(key); }

    /// False for a key that is left out, or that this kind lacks.
    bool has(const char* key) const;

    /// Whether the key's last entry has the units of that dimension, in place of the `usual` one.
    bool carries(const char* key, const Dimension& dimension, const Dimension& usual) const {
        return quantities_.dimensionOf(entries(key).back(), usual) == dimension;
    }

    Vec3d vector(const char* key, const Dimension& dimension) const;
    Vec3d direction(const char* key) const;
    double positive(const char* key, const Dimension& dimension) const;

    /// One or two entries, in order and not negative.
    Interval range(const char* key, const Dimension& dimension) const;

    /// The edges from "min" to "max".
    Vec3d edges(bool mayBeFlat) const;

    [[noreturn]] void fail(const char* key, const std::string& cause) const;

private:
    const Form& form_;
    const Quantities& quantities_;
};

}  // namespace larmor
