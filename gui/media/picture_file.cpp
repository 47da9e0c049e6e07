#include "media/picture_file.h"

#include <QBuffer>
#include <QImageReader>

#include "scene/loader.h"
#include "scene/reader.h"
#include "scene/writer.h"
#include "support/output_file.h"
#include "support/text.h"

namespace larmor {
namespace {

const QString sceneKey = "Larmor";

}  // namespace

std::string pngOf(QImage picture, const Scene* scene) {
    // Qt's reader would run the lines together.
    if (scene != nullptr) picture.setText(sceneKey, QByteArray::fromStdString(writeScene(*scene)).toPercentEncoding());
    QBuffer png;
    if (!picture.save(&png, "PNG")) throw Error("cannot encode the picture as PNG");
    return png.data().toStdString();
}

void savePicture(const QImage& picture, const std::string& path, const Scene* scene) {
    saveWholeFile(path, pngOf(picture, scene));
}

bool isPictureName(const std::string& path) {
    return hasExtension(path, ".png");
}

Scene loadSceneOrPicture(const std::string& name, const std::vector<std::string>& overrides) {
    if (!isPictureName(name)) return loadScene(name, overrides);
    QImageReader reader(QString::fromStdString(name), "PNG");
    if (!reader.canRead())
        throw InputError({name}, "cannot read this picture: " + reader.errorString().toLower().toStdString());
    const std::string text = QByteArray::fromPercentEncoding(reader.text(sceneKey).toLatin1()).toStdString();
    if (text.empty())
        throw InputError(
            {name}, "this picture carries no scene: Larmor did not make it, or another program has saved it since");
    if (text.size() > sceneBytesLimit) throw InputError({name}, "its scene is past the limit of 1 MiB");
    return readScene(text, name, overrides);
}

}  // namespace larmor
