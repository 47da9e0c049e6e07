#include "plots/plot_files.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "media/picture_file.h"
#include "support/output_file.h"

namespace larmor {

void savePlot(const QString& path, const std::string& title, QSize size,
              const std::function<Figure(const PlotColors&)>& make) {
    if (path.endsWith(".png", Qt::CaseInsensitive))
        return savePicture(make(PlotColors::screen()).image(size, 2), path.toStdString());
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    const auto paintOn = [&](auto& page) {
        page.setResolution(72);
        QPainter painter(&page);
        make(PlotColors::paper()).paint(painter, size);
    };
    if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
        QPdfWriter pdf(&bytes);
        pdf.setPageSize(QPageSize(size, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setTitle(QString::fromStdString(title));
        paintOn(pdf);
    } else if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setTitle("A plot by Larmor");  // not the user's words, which Qt 6.4 would not escape
        paintOn(svg);
    } else {
        throw InputError({path.toStdString()}, "the name must end in .png, .pdf or .svg");
    }
    saveWholeFile(path.toStdString(), {bytes.data().constData(), std::size_t(bytes.size())});
}

}  // namespace larmor
