#include "media/vector_file.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace larmor {
namespace {

/// Qt rounds a page to whole points. The numbers are replaced in place, since the file lists the offsets of its parts.
void setExactPageSize(QByteArray& pdf, QSizeF points) {
    const QByteArray key = "/MediaBox [0 0 ";
    const qsizetype start = pdf.lastIndexOf(key) + key.size(), length = pdf.indexOf(']', start) - start;
    const QByteArray numbers =
        QByteArray::number(points.width(), 'f', 4) + ' ' + QByteArray::number(points.height(), 'f', 4);
    if (numbers.size() <= length) pdf.replace(start, length, numbers.leftJustified(length));
}

}  // namespace

std::string vectorFileOf(Medium medium, QSizeF millimetres, QSizeF points,
                         const std::function<void(QPainter&)>& paint) {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    const auto paintOn = [&](QPaintDevice& page, double scale) {
        QPainter painter(&page);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::LosslessImageRendering);
        painter.scale(scale, scale);
        paint(painter);
    };
    if (medium == Medium::Pdf) {
        const QSizeF page = millimetres * 72 / 25.4;
        QPdfWriter pdf(&file);
        pdf.setPageSize(QPageSize(millimetres, QPageSize::Millimeter, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setResolution(72);
        pdf.setCreator("Larmor");
        paintOn(pdf, page.width() / points.width());
        setExactPageSize(file.buffer(), page);
        return file.data().toStdString();
    }
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setResolution(2540);
    svg.setSize((100 * millimetres).toSize());
    svg.setViewBox(QRectF({}, points));
    svg.setTitle("A figure by Larmor");  // not the user's words, which Qt 6.4 would not escape
    paintOn(svg, 1);
    std::string text = file.data().toStdString();
    std::erase_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; });  // XML forbids them
    return text;
}

}  // namespace larmor
