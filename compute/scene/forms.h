#pragma once

#include <string>
#include <vector>

namespace larmor {

struct FormKey {
    enum class Layout { Scalar = 1, Range = 2, Vector = 3 };  ///< the number of entries

    std::string name;
    Layout layout;
    std::string hint;                   ///< for the panel
    std::vector<std::string> fallback;  ///< empty if the key is required
};

struct FormKind {
    std::string name;
    std::vector<FormKey> keys;
};

/// The shapes of a position, or the distributions of a velocity. The reader, the writer and the panel all follow this.
struct FormFamily {
    std::string selector;         ///< the key that names the kind
    std::vector<FormKind> kinds;  ///< the first is one vector, and may be written as just that

    const FormKind& kind(const std::string& name) const;
    std::vector<std::string> kindNames() const;
};

const FormFamily& positionForms();
const FormFamily& velocityForms();

}  // namespace larmor
