#include <QPlainTextEdit>

#include "editing/completion.h"
#include "formats/fixtures.h"
#include "gui/editor.h"
#include "simulation/field_sampler.h"
#include "view/pose.h"

using namespace larmor;
using namespace larmor::testing;

class TestSaving : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void aNewSceneIsSavedWithTheTimeThatWasWatched() {
        const Shell files;
        const QString path = files.pathOf("new.toml");
        Editor editor(unitScene());
        editor.trigger("New");
        editor.trigger("Pause");
        for (const char* name : {"uniform", "source"}) editor.add(name);
        editor.type("field.0.B.2", "1 T");
        editor.type("source.0.count", "1");
        editor.type("view.speed", "10 us");
        const auto savedAt = [&](double time) {
            editor.window.engine().post([=](LiveScene& live) { live.seek(time); });
            while (std::abs(editor.status().time - time) > 1e-6) editor.settle();
            QFile::exists(path) ? editor.trigger("Save") : editor.triggerWithFile("Save", path);
            return QString::fromStdString(loadScene(path.toStdString()).run.duration.text);
        };
        editor.trigger("Reset");
        QCOMPARE(savedAt(0), "");
        QCOMPARE(savedAt(130e-6), "200 µs");
        QVERIFY(!editor.window.document().modified());
        QCOMPARE(savedAt(300e-6), "200 µs");
        editor.find<QLineEdit>("run.duration")->clear();
        editor.find<QLineEdit>("run.duration")->setModified(true);
        editor.press("run.duration", Qt::Key_Return);
        QCOMPARE(savedAt(400e-6), "");
    }

    void aCameraIsSavedWithoutRoundOff() {
        const Pose pose = poseOf({.target = {-3e-17, 6371000.1 + 0.2, 1 - 1e-16}, .radius = 2.1 * 1.1});
        QCOMPARE(pose.target, (VectorEntry{{{"0"}, {"6371000.3"}, {"1"}}}));
        QCOMPARE(pose.radius.text, "2.31");
    }

    void aSliderChangesOneValueOfTheFile() {
        BottleEditor file;
        for (const char* ending : {"\n", "\r\n"}) {
            const QString text = (ending[0] == '\r' ? "\uFEFF" : "") + QString(bottle).replace('\n', ending);
            file.files.write("bottle.toml", text.toStdString());
            Editor& editor = file.open();
            editor.press("parameters.I.slider", Qt::Key_End);
            editor.trigger("Save");
            QFile saved(file.files.pathOf("bottle.toml"));
            QVERIFY(saved.open(QIODevice::ReadOnly));
            QCOMPARE(saved.readAll(), QString(text).replace("\"200 kA\"", "\"500 kA\"").toUtf8());
        }
    }

    void anOutsideEditShowsAndIsNeverLost() {
        BottleEditor file;
        Editor& editor = file.open();
        const auto writeWith = [&](const char* distance) {
            file.files.write("bottle.toml", QString(bottle).replace("1.2 m", distance).toStdString());
        };
        writeWith("1.5 m");
        QTRY_COMPARE(editor.find<QLineEdit>("parameters.d")->text(), "1.5 m");
        QVERIFY(!editor.window.isWindowModified());
        writeWith("1.5 m\"");
        QTRY_VERIFY(editor.find("failure")->isVisible());
        LARMOR_CONTAINS(editor.find<QLabel>("failure.text")->text(), "line 13");

        editor.type("parameters.I", "300 kA");
        writeWith("1.7 m");
        QTRY_VERIFY(editor.window.findChild<QWidget*>("conflict") != nullptr);
        editor.click("conflict.load");
        QTRY_COMPARE(editor.scene().parameters[1].value.text, "1.7 m");
        editor.trigger("Undo");
        QCOMPARE(editor.scene().parameters[0].value.text, "300 kA");
    }

    void aDataFileIsReadAgain() {
        const Shell files;
        const auto writeWith = [&](double strength) {
            files.write("b.csv", cubeTable([=](const Vec3d& /*at*/) { return Vec3d{strength, 0, 0}; }));
        };
        writeWith(2);
        Editor editor(unitScene({fmt::format("field.0={{path='{}'}}", files.pathOf("b.csv").toStdString())}));
        QTest::qWait(300);
        writeWith(3.5);
        // QTRY_COMPARE would wait 15 s for every bit to agree.
        QTRY_VERIFY(qFuzzyCompare(FieldSampler(editor.window.document().model()).at({}, 0).magnetic.x, 3.5));
    }

    void theTextAndTheSlidersFollowEachOther() {
        BottleEditor file;
        Editor& editor = file.open();
        auto* text = editor.find<QPlainTextEdit>("text");
        QCOMPARE(text->toPlainText(), bottle);
        editor.press("parameters.I.slider", Qt::Key_Home);
        QCOMPARE(editor.find<QPlainTextEdit>("text")->toPlainText(), QString(bottle).replace("200 kA", "50 kA"));
        text->moveCursor(QTextCursor::End);
        text->insertPlainText("radius = \"2 T\"");
        QTRY_VERIFY(!text->extraSelections().empty());
        QCOMPARE(text->extraSelections()[0].cursor.selectedText(), "2 T\"");
        editor.trigger("Save");
        QCOMPARE(file.files.read("bottle.toml"), bottle);
        for (int i = 0; i < 2; ++i) QTest::keyClick(text, Qt::Key_Backspace);
        text->insertPlainText("m\"  # wider\n");
        QTRY_COMPARE(editor.scene().fields[1].settings.contains("radius"), true);
        QTest::keyClicks(text, "rot");
        QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        text->insertPlainText("[0, 0, 0]");
        editor.trigger("Save");
        QVERIFY(file.files.read("bottle.toml").endsWith("# wider\nrotation = [0, 0, 0]"));
    }

    void completionKnowsTheTableAndItsKind() {
        const auto wordsAfter = [](const char* text) { return completionsAfter(text, {}).words; };
        QVERIFY(wordsAfter("[[wa").contains("wall") && !wordsAfter("[[wa").contains("title"));
        QVERIFY(wordsAfter("[[wall]]\nshape = 'torus'\nmi").contains("minor_radius = "));
        QVERIFY(!wordsAfter("[[wall]]\nshape = 'sphere'\nmi").contains("minor_radius = "));
        QVERIFY(wordsAfter("[[source]]\nvelocity = { distribution = \"ma").contains("maxwellian\""));
        QVERIFY(wordsAfter("[[source]]\nvelocity = { distribution = \"kappa\", k").contains("kappa = "));
        QVERIFY(wordsAfter("[parameters]\nk = { m").contains("max = "));
        QVERIFY(wordsAfter("[parameters]\nk").empty() && wordsAfter("# ti").empty());
    }
};

LARMOR_TEST(TestSaving, QApplication)
#include "test_saving.moc"
