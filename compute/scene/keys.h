#pragma once

#include "scene/key.h"
#include "scene/scene.h"

namespace larmor {

KeyTable keysOf(Scene& scene);
KeyTable keysOf(Field& field);
KeyTable keysOf(Source& source);
KeyTable keysOf(ViewSettings& view);
KeyTable keysOf(VideoSettings& video);
KeyTable keysOf(SavedView& camera);
KeyTable keysOf(Keyframe& keyframe);

namespace scene {
KeyTable keysOf(Solid& solid);
KeyTable keysOf(Note& note);
}  // namespace scene

/// Those that say what a field of the type "formula" is, in its own frame.
std::vector<Key> formulaKeysOf(Field& field);

}  // namespace larmor
