#include <QOpenGLWidget>
#include <QScreen>
#include <QWindow>

#include "gui/editor.h"
#include "view/gl.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

Scene copperBallAtTopRight() {
    return seenFromTheFront({"solid=[{shape='sphere', radius=1, center=[2, 0, 2], look='copper'}]"});
}

/// From the display itself: a widget's own grab would paint it again in another way.
QImage viewOnScreen(Editor& editor) {
    QWidget& view = editor.window.view();
    const QPoint corner = view.mapToGlobal(QPoint());
    return view.screen()->grabWindow(0, corner.x(), corner.y(), view.width(), view.height()).toImage();
}

bool isCopper(const QColor& color) {
    return color.red() > color.blue() + 30;
}

}  // namespace

class TestFrames : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void onlyOneThreadUsesSoftwareOpenGl() {
        Editor editor(copperBallAtTopRight());
        bool software = false;
        editor.window.engine().post([&](LiveScene& /*live*/) { software = isSoftwareOpenGl(); });
        editor.settle();
        QVERIFY(!software || qEnvironmentVariableIsEmpty("force_gl_renderer"));
        QCOMPARE(editor.window.findChildren<QOpenGLWidget*>().size(), software ? 0 : 1);
        QCOMPARE(editor.window.windowHandle()->surfaceType() == QSurface::RasterSurface, software);
    }

    void theScreenShowsTheFrameAtAnySize() {
        Editor editor(copperBallAtTopRight());
        for (const QSize size : {QSize(1100, 640), QSize(1001, 703)}) {
            editor.window.resize(size);
            QTRY_COMPARE(editor.window.view().picture().size(), editor.window.view().size());
            editor.settle();
            QTRY_COMPARE(viewOnScreen(editor), editor.window.view().picture());
            QVERIFY(isCopper(editor.colorAt({2, 0, 2})));
            QVERIFY(!isCopper(editor.colorAt({2, 0, -2})) && !isCopper(editor.colorAt({-2, 0, 2})));
        }
    }

    void aClickReachesTheViewAndItsHandlesLieOverTheFrame() {
        Editor editor(copperBallAtTopRight());
        QWidget& view = editor.window.view();
        QTest::mouseClick(editor.window.windowHandle(), Qt::LeftButton, {},
                          view.mapTo(&editor.window, editor.pixelOf({2.3, 0, 2.3})));
        editor.settle();
        QVERIFY(editor.window.document().selection().thing == (Thing{"solid", 0}));
        const QPoint shaft = editor.pixelOf(editor.knobOf("move z")) + QPoint(0, 15),
                     aside = editor.pixelOf({2.4, 0, 1.4});
        const QImage frame = editor.window.view().picture();
        QTRY_VERIFY(viewOnScreen(editor).pixel(shaft) != frame.pixel(shaft));
        QCOMPARE(viewOnScreen(editor).pixel(aside), frame.pixel(aside));
    }
};

LARMOR_TEST(TestFrames, QApplication)
#include "test_frames.moc"
