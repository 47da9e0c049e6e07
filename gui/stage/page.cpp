#include "stage/page.h"

#include "media/picture_file.h"
#include "media/vector_file.h"

namespace larmor {

std::string figureFileOf(Renderer& renderer, Picture picture, Medium medium, QSizeF millimetres, const Scene& scene) {
    const Canvas& canvas = picture.scenery.canvas;
    picture.bare = isVector(medium);
    QImage image = renderer.photograph(picture, 1)
                       .convertToFormat(canvas.transparent ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    if (!picture.bare) {
        image.setDotsPerMeterX(qRound(1000 * image.width() / millimetres.width()));
        image.setDotsPerMeterY(qRound(1000 * image.height() / millimetres.height()));
        return pngOf(image, &scene);
    }
    return vectorFileOf(medium, millimetres, canvas.points(), [&](QPainter& painter) {
        painter.drawImage(QRectF({}, canvas.points()), image);
        picture.overlay.paintMarks(painter, picture.overlay.words.layOut(&painter));
        for (const auto& [art, area] : picture.stickers) {
            painter.save();
            painter.translate(area.topLeft());
            (*art)(painter, area.size());
            painter.restore();
        }
    });
}

void checkFigureSize(QSizeF millimetres, const Place& place) {
    const auto [least, most] = std::ranges::minmax({millimetres.width(), millimetres.height()});
    if (!(least >= 30 && most <= 340 && least * most <= 210 * 297))
        throw InputError(place, "a figure's sides are from 30 to 340 mm, and its area is at most that of A4");
}

}  // namespace larmor
