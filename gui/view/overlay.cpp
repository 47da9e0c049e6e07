#include "view/overlay.h"

#include <QPainter>
#include <functional>

#include "support/text.h"
#include "view/grid_painter.h"

namespace larmor {
namespace {

constexpr int textSize = 12;
constexpr double footHeight = 68;

QFont overlayFont(int size, bool bold = false) {
    QFont font;
    font.setPixelSize(size);
    font.setBold(bold);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

constexpr int captionSize = 21;
constexpr int captionFlags = int(Qt::TextWordWrap) | Qt::AlignHCenter | Qt::AlignBottom;

QRectF captionArea(const Overlay& overlay) {
    const QSizeF screen = overlay.canvas.points();
    return {overlayMargin, screen.height() / 2, screen.width() - 2 * overlayMargin, screen.height() / 2 - 10};
}

/// Keeps text readable where particles pass behind it.
void paintBackdrop(QPainter& painter, const QRectF& area, const Canvas& canvas, const Palette& palette) {
    if (canvas.transparent) return;
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(palette.background(), 0.8));
    painter.drawRoundedRect(area, 6, 6);
}

class OverlayPainter {
public:
    OverlayPainter(QImage& image, const Overlay& overlay)
        : painter_(&image), overlay_(overlay), palette_(overlay.palette), screen_(overlay.canvas.points()) {
        painter_.scale(overlay.canvas.pixelRatio, overlay.canvas.pixelRatio);
        painter_.setRenderHint(QPainter::Antialiasing);
    }

    std::vector<QRectF> paint() {
        paintHeading();
        write(overlay_.caption, overlayFont(captionSize), captionArea(overlay_), captionFlags, palette_.text());
        screen_.setHeight(overlay_.aboveCaption());
        painter_.setFont(overlayFont(textSize));
        if (shows(Annotation::ColorBar)) {
            if (!overlay_.kinds.empty()) showsKinds(overlay_.colors.quantity) ? paintLegend() : paintParticleBar();
            paintFieldKeys();
        }
        return taken_;
    }

private:
    bool shows(Annotation what) const { return overlay_.show.contains(what); }

    void reserve(const QRectF& area) {
        taken_.push_back(area.adjusted(-8, -3, 8, 3));
        paintBackdrop(painter_, taken_.back(), overlay_.canvas, palette_);
    }

    void write(const std::string& words, const QFont& font, const QRectF& area, int flags, const QColor& color) {
        if (words.empty()) return;
        const QString text = QString::fromStdString(words).left(1000);
        painter_.setFont(font);
        reserve(painter_.boundingRect(area, flags, text) & area);
        painter_.setPen(color);
        painter_.drawText(area, flags, text);
    }

    void paintHeading() {
        const double timeWidth = shows(Annotation::Time) ? 130 : 0;
        QRectF area(overlayMargin, overlayMargin - 4,
                    screen_.width() - 2 * overlayMargin - std::max(overlay_.insets.width(), timeWidth), 52);
        if (shows(Annotation::Title))
            write(overlay_.title, overlayFont(20, true), area, Qt::TextWordWrap, palette_.text());
        if (!taken_.empty()) area.moveTop(taken_.back().bottom() + 3);
        area.setSize({std::min(700.0, area.width()), 64});
        if (shows(Annotation::Description) && overlay_.caption.empty())
            write(overlay_.description, overlayFont(13), area, Qt::TextWordWrap, palette_.quietText());
    }

    void paintBar(const QRectF& bar, const QString& title, const ColorScale& scale,
                  QColor (Palette::*colorAt)(double) const, const std::function<std::string(double)>& textOf) {
        reserve(bar.adjusted(-22, -21, 24, 21));
        QLinearGradient gradient(bar.topLeft(), bar.topRight());
        constexpr int stops = 24;
        for (int i = 0; i <= stops; ++i) gradient.setColorAt(double(i) / stops, (palette_.*colorAt)(double(i) / stops));
        painter_.fillRect(bar, gradient);
        painter_.setPen(palette_.text());
        painter_.drawText(bar.topLeft() - QPointF(0, 7), title);

        painter_.setPen(palette_.quietText());
        double freeFrom = 0;
        for (const double value : scale.ticks()) {
            const double x = bar.left() + scale.placeOf(value) * bar.width();
            const QString text = QString::fromStdString(overlay_.normalized ? withPrefix(value, "") : textOf(value));
            const double halfWidth = painter_.fontMetrics().horizontalAdvance(text) / 2.0;
            painter_.drawLine(QPointF(x, bar.bottom()), QPointF(x, bar.bottom() + 4));
            if (x - halfWidth < freeFrom) continue;
            painter_.drawText(QPointF(x - halfWidth, bar.bottom() + 18), text);
            freeFrom = x + halfWidth + 10;
        }
    }

    void paintParticleBar() {
        const ColorScale& colors = overlay_.colors;
        const ObservableInfo& shown = infoOf(colors.quantity == ColorBy::Speed ? Observable::Speed : colors.observed);
        QString title = QString::fromStdString(shown.label);
        if (shown.label != shown.name || shown.name == "speed") title[0] = title[0].toUpper();
        const double width = std::min(360.0, screen_.width() / 2.4);
        paintBar({screen_.width() - 2 * overlayMargin - width, screen_.height() - overlayMargin - 26, width, 10}, title,
                 colors, &Palette::mapped, [&](double value) {
                     if (shown.unit == "deg") return withPrefix(value, "") + "°";
                     if (shown.unit.starts_with("kg")) return withPrefix(value, "") + " " + shown.unit;
                     return shown.unit == "m/s" && std::abs(value) >= 1e3 ? withPrefix(value / 1e3, "") + " km/s"
                                                                          : withPrefix(value, shown.unit);
                 });
    }

    /// Upward from the scale bar.
    void paintFieldKeys() {
        double bottom = screen_.height() - footHeight + 2;
        if (overlay_.slice != ShownFields::None) {
            const bool electric = overlay_.slice == ShownFields::Electric;
            paintBar({overlayMargin + 10, bottom - 30, std::min(210.0, screen_.width() / 3.5), 10},
                     electric ? "|E| on the slice" : "|B| on the slice", overlay_.sliceColors, &Palette::slice,
                     [electric](double value) { return withPrefix(value, electric ? "V/m" : "T"); });
            bottom -= 60;
        }
        for (const bool electric : {true, false}) {
            if (overlay_.lines != ShownFields::Both &&
                overlay_.lines != (electric ? ShownFields::Electric : ShownFields::Magnetic))
                continue;
            const QPointF start(overlayMargin, bottom - 8);
            reserve({start - QPointF(0, 7), QSizeF(40, 14)});
            painter_.setPen(QPen(palette_.fieldLines(electric), 1.5));
            painter_.drawLine(start, start + QPointF(22, 0));
            painter_.drawText(start + QPointF(30, 4), electric ? "E" : "B");
            bottom -= 20;
        }
    }

    void paintLegend() {
        constexpr std::size_t mostRows = 14;
        constexpr double rowHeight = 20;
        QStringList names;
        int widest = 0;
        for (std::size_t i = 0; i < std::min(overlay_.kinds.size(), mostRows); ++i) {
            names << painter_.fontMetrics().elidedText(QString::fromStdString(overlay_.kinds[i]), Qt::ElideRight, 200);
            widest = std::max(widest, painter_.fontMetrics().horizontalAdvance(names.back()));
        }
        const QPointF first(screen_.width() - overlayMargin - widest,
                            screen_.height() - overlayMargin - rowHeight * double(names.size() - 1));
        reserve({first - QPointF(18, 14), QSizeF(widest + 18, rowHeight * double(names.size()))});
        for (int i = 0; i < names.size(); ++i) {
            const QPointF start = first + QPointF(0, rowHeight * i);
            painter_.setPen(palette_.text());
            painter_.drawText(start, names[i]);
            painter_.setPen(Qt::NoPen);
            painter_.setBrush(palette_.kind(overlay_.colors.quantity, i));
            painter_.drawEllipse(start - QPointF(12, 4), 5, 5);
        }
    }

    QPainter painter_;
    const Overlay& overlay_;
    const Palette& palette_;
    QSizeF screen_;
    std::vector<QRectF> taken_;  ///< where no number of an axis may go
};

}  // namespace

double Overlay::aboveCaption() const {
    if (caption.empty()) return canvas.points().height();
    const QRectF area = captionArea(*this);
    const QFontMetricsF metrics(overlayFont(captionSize));
    return (metrics.boundingRect(area, captionFlags, QString::fromStdString(caption).left(1000)) & area).top() - 2;
}

std::vector<QRectF> Overlay::paintWords(QImage& image) const {
    return OverlayPainter(image, *this).paint();
}

std::vector<QRectF> Overlay::paintRulers(QImage& image, std::vector<QRectF> words) const {
    QPainter painter(&image);
    painter.scale(canvas.pixelRatio, canvas.pixelRatio);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(overlayFont(textSize));
    words.emplace_back(QPointF(canvas.points().width() - insets.width(), 0), insets);
    const auto before = std::ssize(words);
    if (show.contains(Annotation::ScaleBar)) words.push_back(paintScaleBar(painter, *this));
    if (show.contains(Annotation::Axes)) paintGridLabels(painter, *this, words);
    return {words.begin() + before, words.end()};
}

QImage labelImage(const QString& text, const QColor& color, int size, const Canvas& canvas, const Palette& palette) {
    const QRectF area({}, QFontMetricsF(overlayFont(size)).size(0, text) + QSizeF(10, 4));
    QImage image((area.size() * canvas.pixelRatio).toSize(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.scale(canvas.pixelRatio, canvas.pixelRatio);
    painter.setRenderHint(QPainter::Antialiasing);
    paintBackdrop(painter, area, canvas, palette);
    painter.setFont(overlayFont(size));
    painter.setPen(color);
    painter.drawText(area, Qt::AlignCenter | Qt::TextDontClip, text);
    painter.end();
    return image;
}

}  // namespace larmor
