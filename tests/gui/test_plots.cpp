#include "gui/editor.h"
#include "plots/legend.h"
#include "plots/plot_view.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

double hueGap(const QColor& first, const QColor& second) {
    return std::abs(std::remainder(first.hueF() - second.hueF(), 1.0));
}

}  // namespace

class TestPlots : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void aPlotOfLossesThatIsAddedLateStartsFromTheLaunch() {
        Editor editor(
            seenFromTheFront({"field=[]", "run.dt=0.1", "source=[{charge=1, mass=1}, {charge=1, mass=1, count=3}]",
                              "source.0.velocity=[0, 0, 1]", "wall=[{shape='plane', center=[0, 0, 1.5]}]"}));
        editor.trigger("Reset");
        for (int i = 0; i < 3; ++i) editor.trigger("Step");
        editor.add("plot.lost");
        editor.add("plot.energy");
        const std::map<std::string, Table> tables = editor.status().diagnostics->tables;
        const Table& lost = tables.at("lost");
        QCOMPARE(lost.rows(), 4U);
        for (std::size_t row = 0; row < 4; ++row) {
            LARMOR_NEAR(lost.at(row, 0), double(row), 1e-9);
            LARMOR_NEAR(lost.at(row, 1), row < 2 ? 0.0 : 25.0, 1e-9);
        }
        QCOMPARE(tables.at("energy").rows(), 1U);  // its past is not known
    }

    void aLegendLiesOnNoCurve() {
        const auto placed = [](const QList<QPointF>& curve) {
            const Legend legend({{"one", Qt::red, curve}, {"two", Qt::blue, {}}}, fontOf(11));
            PlotArea area{{0, 0, 300, 150}};
            legend.makeRoom(area);
            const QRectF place = legend.placeIn(area);
            return std::pair(QRectF(area.valuesAt(place.bottomLeft()), area.valuesAt(place.topRight())), area.y.range);
        };
        const auto [overRising, range] = placed({{0, 0}, {1, 1}});
        QVERIFY(overRising.right() < overRising.top() && (range == Interval{0, 1}));
        const QRectF overFalling = placed({{0, 1}, {1, 0}}).first;
        QVERIFY(overFalling.left() + overFalling.top() > 1);
        // Noise fills every corner, though none of its points is in one.
        const QRectF overNoise = placed({{-1, 0.95}, {2, 0.95}, {2, 0.05}, {-1, 0.05}}).first;
        QVERIFY(overNoise.top() > 0.95);
    }

    void aPlotZoomsGivesValuesAndMarksParticles_data() {
        QTest::addColumn<QString>("draw");
        for (const char* draw : {"points", "density"}) QTest::newRow(draw) << draw;
    }

    void aPlotZoomsGivesValuesAndMarksParticles() {
        QFETCH(const QString, draw);
        Editor editor(seenFromTheFront({"field=[]", "run.dt=0.1", "view.show=[]", "view.draw=" + draw.toStdString(),
                                        "diagnostics.plots=['x-histogram']", "view.color=x", "view.color_range=[-4, 4]",
                                        "source=[{charge=1, mass=1, count=30}, {charge=1, mass=1, count=10}]",
                                        "source.0.position=[-2, 0, 0]", "source.0.velocity=[0, 0, 1]",
                                        "source.1.position=[2, 0, 0]",
                                        "wall=[{shape='plane', center=[0, 0, 1.5], visible=false}]"}));
        editor.trigger("Reset");
        const Palette palette;
        QVERIFY(hueGap(editor.colorAt({-2, 0, 0}), palette.mapped(0.25)) < 0.02 &&
                hueGap(editor.colorAt({2, 0, 0}), palette.mapped(0.75)) < 0.02);
        auto* plot = editor.find<PlotView>("plot.0");
        plot->grab();
        QMouseEvent hover(QEvent::MouseMove, plot->area().at(-1.999, 5), QPointF(), Qt::NoButton, {}, {});
        QApplication::sendEvent(plot, &hover);
        plot->grab();
        LARMOR_CONTAINS(plot->hoverText(), "particles = 30");

        editor.drag(plot, plot->area().at(-2.3, 5).toPoint(), plot->area().at(0, 9).toPoint());
        editor.trigger("Step");
        QVERIFY(hueGap(editor.colorAt({-2, 0, 1}), palette.kind(ColorBy::Highlight, 1)) < 0.03);
        QVERIFY(hueGap(editor.colorAt({2, 0, 0}), palette.kind(ColorBy::Highlight, 0)) < 0.03);
        editor.trigger("Stop presenting, or deselect");
        editor.choose("view.color", "fate");
        editor.trigger("Step");
        QVERIFY(hueGap(editor.colorAt({-2, 0, 1.5}), palette.kind(ColorBy::Fate, 1)) < 0.03);
        QVERIFY(hueGap(editor.colorAt({2, 0, 0}), palette.kind(ColorBy::Fate, 0)) < 0.03);

        plot = editor.find<PlotView>("plot.0");
        plot->grab();
        const auto span = [&] { return plot->area().x.range.high - plot->area().x.range.low; };
        const double whole = span();
        QWheelEvent wheel(plot->area().box.center(), {}, {}, {0, 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(plot, &wheel);
        plot->grab();
        LARMOR_NEAR(span() / whole, 0.64, 1e-9);
    }
};

LARMOR_TEST(TestPlots, QApplication)
#include "test_plots.moc"
