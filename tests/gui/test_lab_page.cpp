#include <QListWidget>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

#include "gui/window_driver.h"
#include "lab/report_file.h"
#include "lab/sheet.h"
#include "lab/studies.h"
#include "lab_page/lab_page.h"
#include "plots/chart_view.h"
#include "widgets/theme.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// The window on the lab's page, where no frames are drawn to wait for.
class LabDriver : public WindowDriver {
public:
    LabDriver() : WindowDriver(unitScene(), {}, {1600, 900}) {
        find<QAction>("Kernel lab")->trigger();
        QTest::qWait(50);  // for the layout
    }

    LabPage& page() { return window.showLab(); }
    void push(const QString& name) { QTest::mouseClick(find(name), Qt::LeftButton); }

    void enter(const QString& name, const QString& text) {
        find<QLineEdit>(name)->selectAll();
        QTest::keyClicks(find(name), text);
    }

    void pickStudy(int index) {
        auto* list = find<QListWidget>("lab.studies");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(index)).center());
    }

    bool finish() {
        return QTest::qWaitFor([&] { return !page().job().running(); }, 120000);
    }

    void pushWithFile(const QString& name, const QString& path) {
        answerWithFile(path);
        push(name);
    }

    /// Each row of the table, with its cells joined.
    QStringList rows() {
        QStringList lines;
        for (QTreeWidgetItemIterator item(find<QTreeWidget>("lab.table")); *item != nullptr; ++item) {
            QStringList cells;
            for (int column = 0; column < (*item)->columnCount(); ++column) cells << (*item)->text(column);
            lines << cells.join('|');
        }
        return lines;
    }

    void clickRow(const QString& label) {
        auto* table = find<QTreeWidget>("lab.table");
        QTreeWidgetItem* item =
            table
                ->findItems(label,
                            (label.startsWith("my ") ? Qt::MatchStartsWith : Qt::MatchExactly) | Qt::MatchRecursive)
                .at(0);
        table->scrollToItem(item);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualItemRect(item).center());
    }

    const lab::Chart& chart() { return find<ChartView>("lab.chart")->chart().value(); }
    QString answer() { return find<QTextBrowser>("lab.answer")->toPlainText(); }
};

/// Where the first series' colour shows, below the legend.
std::optional<QPoint> firstSeriesIn(const QImage& image) {
    for (int y = image.height() / 6; y < image.height() - 3; ++y) {
        for (int x = 0; x < image.width() - 3; ++x) {
            if (image.pixel(x, y) == theme::accent.rgb()) return QPoint(x + 20, y + 5);
        }
    }
    return std::nullopt;
}

}  // namespace

class TestLabPage : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void beforeAnyRunEveryPlotShowsTheRecording() {
        LabDriver driver;
        auto* tabs = driver.find<QTabBar>("lab.tabs");
        for (int study = 0; study < std::ssize(lab::allStudies()); ++study) {
            driver.pickStudy(study);
            LARMOR_CONTAINS(driver.find<QLabel>("lab.caveat")->text(), lab::allStudies()[study]->name == "jobs"
                                                                           ? "recorded on an NVIDIA H200"
                                                                           : "recorded on an NVIDIA H100");
            QVERIFY(driver.rows().filter("|measured|").empty() && tabs->count() >= 4);
            for (int tab = 0; tab + 1 < tabs->count(); ++tab) {
                tabs->setCurrentIndex(tab);
                QVERIFY2(firstSeriesIn(driver.find("lab.chart")->grab().toImage()), driver.chart().name.c_str());
            }
        }
        QVERIFY(!driver.find("lab.save_results")->isEnabled());
    }

    void aStudyRunsAtTheSizeTypedAndItsResultsAreSaved() {
        const Shell shell;
        LabDriver driver;
        driver.pickStudy(2);
        driver.enter("lab.column-sum.size", "1,009");
        driver.enter("lab.column-sum.rows", "33");
        QCOMPARE(driver.find("lab.column-sum.block-size")->isEnabled(), onCuda());
        if (onCuda()) driver.enter("lab.column-sum.block-size", "64");
        driver.push("lab.run");
        QVERIFY(driver.find("lab.progress")->isVisible() && !driver.find("lab.run")->isEnabled());
        QVERIFY(driver.finish());
        QCOMPARE(driver.page().job().error(), "");
        QCOMPARE(
            driver.rows().filter(QRegularExpression("^CPU, scalar loop\\|measured\\|1,009\\|.*\\|correct\\|")).size(),
            1);
        QVERIFY(
            !driver.rows()
                 .filter(onCuda() ? "A thread a column|measured|1,009|16 × 64|" : "A thread a column|recorded|60,000|")
                 .empty());
        QCOMPARE(driver.find("lab.caveat")->isVisible(), !onCuda());
        LARMOR_CONTAINS(driver.answer(), "the plain loop takes");
        LARMOR_CONTAINS(driver.find<QLabel>("lab.ceilings")->text(), "CPU memory");

        driver.pushWithFile("lab.save_results", shell.pathOf("mine"));
        const lab::Report saved = lab::loadReport(shell.pathOf("mine.json").toStdString());
        QCOMPARE(saved.rows.size(), std::size_t(driver.rows().filter("|measured|").size()));
        driver.pushWithFile("lab.save_results", shell.pathOf("mine.csv"));
        QCOMPARE(shell.read("mine.csv").count('\n'), std::ssize(saved.rows) + 1);
    }

    void badSizesAndCancellingLeaveThePageAsItWas() {
        LabDriver driver;
        const QStringList before = driver.rows();
        driver.enter("lab.boris.size", "many");
        driver.push("lab.run");
        LARMOR_CONTAINS(driver.page().job().error(), "Particles: expected a whole number");
        driver.enter("lab.boris.size", "2e9");
        driver.push("lab.run");
        QVERIFY(driver.finish());
        LARMOR_CONTAINS(driver.page().job().error(), "past the limit of free memory");
        driver.enter("lab.boris.size", "50000");
        driver.push("lab.run_all");
        QVERIFY(!driver.find<QAction>("Simulation")->isEnabled() && !driver.find("lab.save_shown")->isEnabled());
        driver.push("lab.cancel");
        QVERIFY(driver.finish());
        QCOMPARE(driver.page().job().error(), "");
        QCOMPARE(driver.rows(), before);
        driver.push("lab.run_all");  // and the window closes while this runs
    }

    void theSimulationPausesAndComesBackAsItWas() {
        WindowDriver driver(unitScene({"view.steps_per_frame=1"}));
        const int width = driver.find("side")->width();
        driver.find<QAction>("Kernel lab")->trigger();
        QVERIFY(!driver.find("side")->isVisible() && !driver.find<QAction>("Step")->isEnabled());
        std::atomic<int> playing = -1;
        driver.window.engine().post([&](LiveScene& live) { playing = int(live.moving()); });
        // Tasks run in order, so that one saw the state on the lab's page, though it may run only after this.
        driver.trigger("Simulation");
        QCOMPARE(playing, 0);
        const Count step = driver.status().step;
        QTRY_VERIFY(driver.status().step > step);
        QVERIFY(driver.find("side")->isVisible());
        QCOMPARE(driver.find("side")->width(), width);
    }

    void aRowOrABarShowsItsSourceAndSavesAsAProgram() {
        const Shell shell;
        LabDriver driver;
        auto* chart = driver.find<ChartView>("lab.chart");
        const std::optional<QPoint> bar = firstSeriesIn(chart->grab().toImage());
        QTest::mouseClick(chart, Qt::LeftButton, {}, bar.value());
        QTRY_VERIFY(driver.find<QLabel>("lab.facts")->text().contains("literals"));
        driver.clickRow("In registers, float literals");
        QVERIFY(driver.find("lab.source")->isVisible());
        LARMOR_CONTAINS(driver.find<QPlainTextEdit>("lab.source")->toPlainText(), "__global__ void borisInRegisters");
        QVERIFY(driver.find<QLabel>("lab.facts")
                    ->text()
                    .contains(QRegularExpression("[1-9]\\d registers a thread.*occupancy up to \\d+%")));
        driver.pushWithFile("lab.save_shown", shell.pathOf("handout"));
        LARMOR_CONTAINS(shell.read("handout.cu"), "borisInRegisters<float><<<1980, 256>>>");
        driver.clickRow("Another machine: SoA");
        QVERIFY(!driver.find("lab.save_shown")->isEnabled());
    }

    void twoVariantsShowTheirDifference() {
        LabDriver driver;
        driver.clickRow("Struct aligned to 16 bytes, double literals");
        driver.find<QComboBox>("lab.beside")->setCurrentText("12-byte struct, double literals");
        const auto marks = driver.find<QPlainTextEdit>("lab.source")->extraSelections();
        QCOMPARE(marks.size(), 1);
        QCOMPARE(marks[0].cursor.block().text(), "struct alignas(16) Vector {");
    }

    void anEditedKernelIsRankedAndABadOneHarmsNothing() {
        if (!onCuda()) QSKIP("this needs a GPU");
        LabDriver driver;
        const auto runWith = [&](const QString& label, const QString& from, const QString& to) {
            driver.clickRow(label);
            if (!label.startsWith("my ")) driver.push("lab.copy");
            auto* code = driver.find<QPlainTextEdit>("lab.source");
            code->setPlainText(code->toPlainText().replace(from, to));
            driver.push("lab.run_own");
            driver.finish();
            return driver.answer();
        };
        driver.enter("lab.boris.large-size", "0");
        LARMOR_CONTAINS(
            runWith("In registers, float literals", "        for (int step", "#pragma unroll 8\n        for (int step"),
            "my registers-float is correct");
        QCOMPARE(driver.chart().name, "Your kernels");
        driver.pickStudy(3);
        driver.enter("lab.vector-add.size", "1000");
        LARMOR_CONTAINS(runWith("Full grid", "a[i] + b[i]", "b[i] + a[i]"), "It ranks");
        LARMOR_CONTAINS(runWith("my full-grid", "b[i] + a[i]", "b[i] - a[i]"), "element 0 is");
        LARMOR_CONTAINS(runWith("my full-grid", "c[i] =", "c[i + (1LL << 40)] ="), "writes out of bounds");
        driver.clickRow("Full grid");
        driver.push("lab.copy");
        LARMOR_CONTAINS(driver.find<QPlainTextEdit>("lab.source")->toPlainText(), "b[i] + a[i]");
        LARMOR_CONTAINS(runWith("Full grid", "if (i < n)", "while (*(volatile const float*)a > 0)"), "endless loop");
        driver.find<QAction>("Simulation")->trigger();
        const Count step = driver.status().step;
        QTRY_VERIFY(driver.status().step > step && driver.status().cuda);
    }

    void plotsSaveAsPngAndPdf() {
        const Shell shell;
        LabDriver driver;
        driver.pushWithFile("lab.save_shown", shell.pathOf("plot.png"));
        const QImage picture(shell.pathOf("plot.png"));
        QCOMPARE(picture.size(), QSize(1920, 1080));
        QVERIFY(firstSeriesIn(picture));
        driver.pushWithFile("lab.save_shown", shell.pathOf("plot.pdf"));
        QVERIFY(shell.read("plot.pdf").startsWith("%PDF") && shell.read("plot.pdf").contains("/Font"));
        driver.pushWithFile("lab.save_shown", shell.pathOf("plot.jpg"));
        LARMOR_CONTAINS(driver.page().job().error(), ".png, .pdf or .svg");
    }

    void savedResultsAreComparedAndTheirTextStaysText() {
        const Shell shell;
        lab::Report other = lab::recordedReport();
        shell.write("first.json", lab::jsonOf(other));
        other.machine.gpu = "<b>A & B</b>";
        shell.write("second.json", lab::jsonOf(other));
        shell.write("broken.json", "{");
        LabDriver driver;
        for (const char* name : {"first.json", "second.json", "broken.json"})
            driver.pushWithFile("lab.compare", shell.pathOf(name));
        LARMOR_CONTAINS(driver.page().job().error(), "broken.json");
        LARMOR_CONTAINS(driver.answer(), "<b>A & B</b>");
        QCOMPARE(driver.chart().series.size(), 4U);  // two kinds of literal, on two machines
        driver.push("lab.forget");
        QCOMPARE(driver.chart().series.size(), 2U);
    }

    void theLabFlagRunsAStudyAndSavesItsPicture() {
        const Shell shell;
        QCOMPARE(shell
                     .run("larmor",
                          {"--lab", "single-thread", "--backend", onCuda() ? "cuda" : "cpu", "--screenshot", "lab.png"})
                     .status,
                 0);
        QCOMPARE(QImage(shell.pathOf("lab.png")).size(), QSize(1600, 900));
        LARMOR_CONTAINS(shell.run("larmor", {"--screenshot", "lab.png"}).errors, "needs --frames or --lab");
    }

    void tuneAppliesItsChoiceAndPlaysOn() {
        WindowDriver driver(unitScene({"source.0.count=20000", "view.steps_per_frame=64"}));
        driver.type("launch.steps", "1");
        QTest::mouseClick(driver.find("launch.tune"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<ChartView>("tune.chart")->chart().has_value(), 120000);
        const lab::Chart& chart = *driver.find<ChartView>("tune.chart")->chart();
        driver.settle();
        QCOMPARE(chart.markers[0].x, double(driver.status().kernel.threads));
        const int steps = driver.status().launch.stepsPerLaunch;
        LARMOR_CONTAINS(driver.find<QLabel>("tune.summary")->text(),
                        QLocale(QLocale::English).toString(steps) + " step");
        QTRY_COMPARE(driver.find<QSpinBox>("launch.steps")->value(), steps);
        const Count step = driver.status().step;
        QTRY_VERIFY(driver.status().step > step);
    }
};

LARMOR_TEST(TestLabPage, QApplication)
#include "test_lab_page.moc"
