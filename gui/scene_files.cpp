#include "scene_files.h"

#include <fmt/core.h>

#include <QBuffer>
#include <QFileDialog>

#include "support/output_file.h"

namespace larmor {

Scene withCamera(Scene scene, const Camera& camera) {
    const auto plain = [](double value) { return Entry{fmt::format("{}", value)}; };
    const auto degrees = [](double angle) { return Entry{fmt::format("{:.5g} deg", angle * 180 / constants::pi)}; };
    scene.view.target = {plain(camera.target.x), plain(camera.target.y), plain(camera.target.z)};
    scene.view.radius = plain(camera.radius);
    scene.view.azimuth = degrees(camera.azimuth);
    scene.view.elevation = degrees(camera.elevation);
    return scene;
}

void savePicture(const QImage& picture, const std::string& path) {
    QBuffer png;
    if (!picture.save(&png, "PNG")) throw Error("cannot encode the picture for " + path);
    saveWholeFile(path, {png.data().constData(), std::size_t(png.size())});
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& suffixes) {
    QStringList kinds;
    for (const QString& suffix : suffixes) kinds << QString("%1 files (*.%2)").arg(suffix.toUpper(), suffix);
    QFileDialog dialog(parent, title, suggestion, kinds.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffixes.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&](const QString& kind) { dialog.setDefaultSuffix(suffixes.value(kinds.indexOf(kind))); });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

}  // namespace larmor
