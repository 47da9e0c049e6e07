#pragma once

#include <QImage>

#include "scene/scene.h"

namespace larmor {

/// The bytes of a PNG file. It carries `scene`, if that is given.
std::string pngOf(QImage picture, const Scene* scene);

/// Saves that PNG, replacing any file of that name only once it is complete.
void savePicture(const QImage& picture, const std::string& path, const Scene* scene = nullptr);

bool isPictureName(const std::string& path);

/// As loadScene, but a PNG gives the scene that it carries.
Scene loadSceneOrPicture(const std::string& name, const std::vector<std::string>& overrides = {});

}  // namespace larmor
