#include "plots/plot_files.h"

#include "media/picture_file.h"
#include "media/vector_file.h"
#include "support/output_file.h"
#include "support/text.h"

namespace larmor {

void savePlot(const QString& path, QSize size, const std::function<Figure(const PlotColors&)>& make) {
    if (path.endsWith(".png", Qt::CaseInsensitive))
        return savePicture(make(PlotColors::screen()).image(size, 2), path.toStdString());
    const std::string name = path.toStdString();
    if (!hasExtension(name, ".pdf") && !hasExtension(name, ".svg"))
        throw InputError({name}, "the name must end in .png, .pdf or .svg");
    saveWholeFile(name, vectorFileOf(mediumOf(name), QSizeF(size) * 25.4 / 72, size,
                                     [&](QPainter& painter) { make(PlotColors::paper()).paint(painter, size); }));
}

}  // namespace larmor
