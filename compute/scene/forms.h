#pragma once

#include <string>
#include <vector>

#include "scene/key.h"
#include "scene/scene.h"

namespace larmor {

struct FormKey {
    /// A range has two entries and a spread three, which may all be written as one.
    enum class Layout { Scalar, Range, Vector, Spread };

    std::string name;
    Layout layout;
    std::string help, unit;             ///< as in a Key
    std::vector<std::string> fallback;  ///< empty if the key is required; empty texts if it may be left out

    std::size_t size() const { return layout == Layout::Scalar ? 1 : layout == Layout::Range ? 2 : 3; }
};

struct FormKind {
    std::string name;
    std::vector<FormKey> keys;

    /// A form of this kind, whose other keys have their fallbacks.
    Form with(std::map<std::string, std::vector<Entry>> values) const;
};

/// The shapes of a source or a wall, or the distributions of a velocity.
struct FormFamily {
    std::string selector;         ///< the key that names the kind
    std::vector<FormKind> kinds;  ///< of a source, the first is one vector, and may be written as just that

    const FormKind& kind(const std::string& name) const;
    std::vector<std::string> kindNames() const;

    /// The selector, and the keys of the kind that it names.
    std::vector<Key> keysOf(Form& form) const;
};

const FormFamily& positionForms();
const FormFamily& velocityForms();
const FormFamily& wallForms();

}  // namespace larmor
