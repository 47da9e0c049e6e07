#include "plots/plot_files.h"

#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>

#include "media/picture_file.h"
#include "support/output_file.h"

namespace larmor {

void savePlot(const QString& path, const std::string& title, QSize size, const PlotMaker& make) {
    if (path.endsWith(".png", Qt::CaseInsensitive))
        return savePicture(make(PlotColors::screen())->toPixmap(size.width(), size.height(), 2).toImage(),
                           path.toStdString());
    if (!path.endsWith(".pdf", Qt::CaseInsensitive))
        throw InputError({path.toStdString()}, "the name must end in .png or .pdf");
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&bytes);
    pdf.setTitle(QString::fromStdString(title));
    pdf.setResolution(72);
    pdf.setPageSize(QPageSize(size, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QCPPainter painter(&pdf);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    make(PlotColors::paper())->toPainter(&painter, size.width(), size.height());
    painter.end();
    saveWholeFile(path.toStdString(), {bytes.data().constData(), std::size_t(bytes.size())});
}

}  // namespace larmor
