#include "view/lettering.h"

#include <functional>

#include "support/text.h"

namespace larmor {
namespace {

constexpr int captionSize = 21;
constexpr double scaleBarRoom = 120;

/// One entry of the legend along the foot.
struct LegendEntry {
    QSizeF size;
    std::function<void(QPainter&, const QRectF&)> paint;
};

/// Takes the words' areas from the room, one after another.
class Letterer {
public:
    Letterer(const Lettering& words, QPainter* painter) : words_(words), palette_(words.palette), painter_(painter) {}

    Lettering::Layout layOut() {
        const double margin = words_.margin();
        room_ = QRectF({}, words_.canvas.points()).adjusted(margin, 0.75 * margin, -margin, -0.6 * margin);
        addCaption();
        addLegend();
        const double belowClock = room_.top() + (shows(Annotation::Time) ? 28 : 0);
        layout_.insets = QRectF(QPointF(room_.right() - words_.insetWidth, belowClock), room_.bottomRight());
        if (words_.insetWidth > 0) room_.setRight(layout_.insets.left() - 4);
        addHeading();
        layout_.room = room_;
        return layout_;
    }

private:
    bool shows(Annotation what) const { return words_.show.contains(what); }

    void reserve(const QRectF& area) {
        layout_.taken.push_back(area.adjusted(-5, -1, 5, 1));
        if (painter_ != nullptr) words_.paintBackdrop(*painter_, layout_.taken.back());
    }

    static QRectF boundsOf(const std::string& words, const QFont& font, const QRectF& area, int flags) {
        return words.empty()
                   ? QRectF()
                   : QFontMetricsF(font).boundingRect(area, flags, QString::fromStdString(words).left(1000)) & area;
    }

    /// Returns the area that it covers.
    QRectF write(const std::string& words, const QFont& font, const QRectF& area, int flags, const QColor& color) {
        const QRectF bounds = boundsOf(words, font, area, flags);
        if (bounds.isEmpty()) return {area.topLeft(), QSizeF(0, 0)};
        reserve(bounds);
        if (painter_ == nullptr) return bounds;
        painter_->setFont(font);
        painter_->setPen(color);
        painter_->drawText(area, flags, QString::fromStdString(words).left(1000));
        return bounds;
    }

    void addCaption() {
        constexpr int flags = int(Qt::TextWordWrap) | Qt::AlignHCenter | Qt::AlignBottom;
        const QRectF area = room_.adjusted(0, 0.6 * room_.height(), 0, 0);
        const bool wordy =
            std::ranges::any_of(words_.captions, [](const std::string& text) { return text.size() > 90; });
        const QFont font = pictureFont(wordy ? captionSize - 4 : captionSize);
        double height = write(words_.caption, font, area, flags, palette_.text()).height();
        for (const std::string& other : words_.captions)
            height = std::max(height, boundsOf(other, font, area, flags).height());
        if (height > 0) room_.setBottom(room_.bottom() - height - 6);
    }

    void addHeading() {
        const double clock = shows(Annotation::Time) && words_.insetWidth == 0 ? 130 : 0;
        const auto addLines = [&](const std::string& text, const QFont& font, const QColor& color, double tallest) {
            const QRectF area(room_.topLeft(), QSizeF(std::min(820.0, room_.width() - clock), tallest));
            if (!text.empty()) room_.setTop(write(text, font, area, Qt::TextWordWrap, color).bottom() + 3);
        };
        if (shows(Annotation::Title))
            addLines(words_.title, pictureFont(words_.canvas.figure ? 14 : 20, true), palette_.text(), 52);
        if (shows(Annotation::Description))
            addLines(words_.caption.empty() ? words_.description : "", pictureFont(13), palette_.quietText(), 64);
        if (shows(Annotation::Description) && !words_.caption.empty())
            room_.setTop(room_.top() +
                         boundsOf(words_.description, pictureFont(13),
                                  {0, 0, std::min(820.0, room_.width() - clock), 64}, Qt::TextWordWrap)
                             .height() +
                         3);
        if (shows(Annotation::Measures)) addMeasures();
    }

    /// In columns of a fixed width, so that changing digits move nothing.
    void addMeasures() {
        const int size = words_.canvas.figure ? Canvas::smallestType : 14;
        const QFontMetricsF metrics(pictureFont(size));
        double nameWidth = 0;
        for (const Comparison& measure : words_.measures)
            nameWidth = std::max(nameWidth, metrics.horizontalAdvance(QString::fromStdString(measure.name)) + size);
        const double valueWidth = std::min(14.0 * size, room_.width() / 2.8);
        nameWidth = std::min(nameWidth, room_.width() - 2 * valueWidth);
        for (const auto& [name, measured, theory] : words_.measures) {
            const auto cell = [&](double left, double width) {
                return QRectF(room_.left() + left, room_.top(), width, metrics.height() + 1);
            };
            write(name, pictureFont(size), cell(0, nameWidth), 0, palette_.quietText());
            write("Measured " + measured, pictureFont(size), cell(nameWidth, valueWidth), 0, palette_.text());
            write(theory.empty() ? "" : "Theory " + theory, pictureFont(size), cell(nameWidth + valueWidth, valueWidth),
                  0, palette_.text());
            room_.setTop(room_.top() + metrics.height() + 3);
        }
    }

    /// In rows from the bottom up, each set to the right.
    void addLegend() {
        constexpr double gap = 14;
        const std::vector<LegendEntry> entries =
            shows(Annotation::ColorBar) ? legendEntries() : std::vector<LegendEntry>();
        layout_.scaleBar = room_.bottomLeft() - QPointF(0, 8);
        bool besideScaleBar = shows(Annotation::ScaleBar);
        for (auto first = entries.begin(); first != entries.end() || besideScaleBar;) {
            const double free = room_.width() - (besideScaleBar ? scaleBarRoom : 0);
            QSizeF row(-gap, besideScaleBar ? 30 : 0);
            auto end = first;
            for (; end != entries.end() &&
                   (row.width() + gap + end->size.width() <= free || (end == first && !besideScaleBar));
                 ++end)
                row = {row.width() + gap + end->size.width(), std::max(row.height(), end->size.height())};
            for (QPointF corner = room_.bottomRight() - QPointF(row.width(), row.height()); first != end; ++first) {
                reserve({corner, first->size});
                if (painter_ != nullptr) {
                    painter_->setFont(pictureFont());
                    first->paint(*painter_, {corner, first->size});
                }
                corner.rx() += first->size.width() + gap;
            }
            room_.setBottom(room_.bottom() - row.height() - 3);
            besideScaleBar = false;
        }
    }

    std::vector<LegendEntry> legendEntries() const {
        constexpr std::size_t mostKinds = 14;
        std::vector<LegendEntry> entries;
        for (const bool electric : {false, true}) {
            if (words_.lines == ShownFields::Both ||
                words_.lines == (electric ? ShownFields::Electric : ShownFields::Magnetic))
                entries.push_back(chip(electric ? "E" : "B", palette_.field(electric), true));
        }
        if (words_.equipotentials > 0)
            entries.push_back(chip(QString::fromStdString("every " + withPrefix(words_.equipotentials, "V")),
                                   palette_.equipotential(), true));
        if (const Sliced what = words_.slice; what != Sliced::None) {
            const QString name = QString::fromStdString(sliceNames[std::size_t(what)]);
            entries.push_back(bar(
                isSigned(what) ? name : "|" + name + "|", words_.sliceColors,
                [this, what](double place) { return palette_.slice(what, place); }, isElectric(what) ? "V/m" : "T"));
        }
        if (words_.load) entries.push_back(loadEntry(*words_.load));
        const ColorScale& colors = words_.colors;
        for (std::size_t i = 0; i < std::min(words_.kinds.size(), mostKinds) && showsKinds(colors.quantity); ++i)
            entries.push_back(chip(QString::fromStdString(words_.kinds[i]), palette_.kind(colors.quantity, i), false));
        if (words_.kinds.empty() || showsKinds(colors.quantity)) return entries;
        const ObservableInfo& shown = infoOf(colors.quantity == ColorBy::Speed ? Observable::Speed : colors.observed);
        QString title = QString::fromStdString(shown.label);
        if (shown.label != shown.name || shown.name == "speed") title[0] = title[0].toUpper();
        entries.push_back(bar(title, colors, [this](double place) { return palette_.mapped(place); }, shown.unit));
        return entries;
    }

    /// A bar, and the peak beside it in a fixed width, so that changing digits move nothing.
    LegendEntry loadEntry(const LoadKey& load) const {
        const LegendEntry scale =
            bar("Wall load", load.colors, [this](double place) { return palette_.heat(place); }, "W/m²");
        const QString peak = load.peak > 0 ? QString::fromStdString("Peak " + tickText(load.peak, "W/m²")) : "No hits";
        const QString error =
            load.peak > 0
                ? QString::fromStdString("± " + withPrefix(roundedToDigits(100 * load.error / load.peak, 2), "") +
                                         (load.noisy ? "%, few hits" : "%"))
                : "";
        const QSizeF size = scale.size + QSizeF(metrics_.horizontalAdvance("Peak 8.88 MW/m²") + 12, 0);
        return {size, [=, this](QPainter& painter, const QRectF& area) {
                    scale.paint(painter, {area.topLeft(), scale.size});
                    const QPointF corner = area.topLeft() + QPointF(scale.size.width() + 10, 0);
                    painter.setPen(palette_.text());
                    painter.drawText(corner + QPointF(0, 12), peak);
                    painter.setPen(palette_.quietText());
                    painter.drawText(corner + QPointF(0, 27), error);
                }};
    }

    LegendEntry chip(const QString& name, const QColor& color, bool isLine) const {
        const QString text = metrics_.elidedText(name, Qt::ElideRight, 200);
        const double symbol = isLine ? 24 : 14;
        return {{symbol + metrics_.horizontalAdvance(text), 16}, [=, this](QPainter& painter, const QRectF& area) {
                    painter.setPen(isLine ? color : palette_.text());
                    painter.drawText(area.topLeft() + QPointF(symbol, 12), text);
                    painter.setPen(Qt::NoPen);
                    painter.setBrush(color);
                    isLine ? painter.drawRect(QRectF(area.topLeft() + QPointF(0, 7), QSizeF(19, 1.5)))
                           : painter.drawEllipse(area.topLeft() + QPointF(5, 8), 4.5, 4.5);
                }};
    }

    std::string tickText(double value, const std::string& unit) const {
        if (words_.normalized) return withPrefix(value, "");
        if (unit == "deg") return withPrefix(value, "") + "°";
        if (unit.starts_with("kg")) return withPrefix(value, "") + " " + unit;
        return unit == "m/s" && std::abs(value) >= 1e3 ? withPrefix(value / 1e3, "") + " km/s"
                                                       : withPrefix(value, unit);
    }

    LegendEntry bar(const QString& title, const ColorScale& scale, const std::function<QColor(double)>& colorAt,
                    const std::string& unit) const {
        const double titleWidth = metrics_.horizontalAdvance(title) + 8,
                     length = std::clamp(room_.width() / 4, 110.0, 260.0);
        return {{titleWidth + length, 30}, [=, this](QPainter& painter, const QRectF& area) {
                    const QRectF strip(area.topLeft() + QPointF(titleWidth, 3), QSizeF(length, 9));
                    QLinearGradient gradient(strip.topLeft(), strip.topRight());
                    constexpr int stops = 24;
                    for (int i = 0; i <= stops; ++i) gradient.setColorAt(double(i) / stops, colorAt(double(i) / stops));
                    painter.fillRect(strip, gradient);
                    painter.setPen(palette_.text());
                    painter.drawText(area.topLeft() + QPointF(0, 12), title);
                    painter.setPen(palette_.quietText());
                    std::vector<double> ticks = scale.ticks();
                    // The ends come first, and then what fits between them.
                    if (ticks.size() > 2) std::rotate(ticks.begin(), ticks.end() - 1, ticks.end());
                    std::vector<QRectF> written;
                    for (const double value : ticks) {
                        const double x = strip.left() + scale.placeOf(value) * length;
                        const QString text = QString::fromStdString(tickText(value, unit)).replace('-', u'−');
                        const double width = metrics_.horizontalAdvance(text);
                        const QRectF box(
                            std::clamp(x - width / 2, area.left(), std::max(area.left(), area.right() - width)), 0,
                            width + 8, 1);
                        if (std::ranges::any_of(written, [&](const QRectF& other) { return other.intersects(box); }))
                            continue;
                        written.push_back(box);
                        painter.drawLine(QPointF(x, strip.bottom()), QPointF(x, strip.bottom() + 3));
                        painter.drawText(QPointF(box.left(), strip.bottom() + 15), text);
                    }
                }};
    }

    const Lettering& words_;
    const Palette& palette_;
    QPainter* painter_;
    QFontMetricsF metrics_{pictureFont()};
    QRectF room_;
    Lettering::Layout layout_;
};

}  // namespace

QFont pictureFont(int size, bool bold) {
    QFont font;
    font.setPixelSize(size);
    font.setBold(bold);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

Lettering::Layout Lettering::layOut(QPainter* painter) const {
    return Letterer(*this, painter).layOut();
}

void Lettering::paintBackdrop(QPainter& painter, const QRectF& area) const {
    if (canvas.transparent) return;
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(palette.background(), 0.8));
    painter.drawRoundedRect(area, 4, 4);
}

}  // namespace larmor
