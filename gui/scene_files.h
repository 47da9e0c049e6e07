#pragma once

#include <QWidget>

#include "scene/model.h"
#include "view/camera.h"

namespace larmor {

/// The scene with the present camera written into it.
Scene withCamera(Scene scene, const Camera& camera);

/// Saves a PNG, replacing any file of that name only once it is complete.
void savePicture(const QImage& picture, const std::string& path);

/// Asks for a file to write. A name typed with no suffix gets the chosen kind's. Empty if the user cancels.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& suffixes);

}  // namespace larmor
