#include <random>

#include "scene/timeline.h"
#include "scene/writer.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

class TestTimeline : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aValuePassesThroughItsKeyframesAndNeverOvershoots() {
        std::mt19937 random(6);
        std::uniform_real_distribution<double> uniform(0.01, 3);
        for (int trial = 0; trial < 200; ++trial) {
            ViewModel view;
            double at = 0;
            for (std::size_t i = 0; i < 5; ++i)
                view.keyframes.push_back({i, at += uniform(random), {.azimuth = uniform(random)}});
            for (std::size_t i = 1; i < 5; ++i) {
                const KeyframeModel& from = view.keyframes[i - 1];
                const KeyframeModel& to = view.keyframes[i];
                double last = *from.pose.azimuth;
                for (int part = 1; part <= 20; ++part) {
                    const double now = *poseAt(view, std::lerp(from.at, to.at, part / 20.0)).azimuth;
                    QVERIFY((now - last) * (*to.pose.azimuth - *from.pose.azimuth) >= 0);
                    last = now;
                }
                LARMOR_NEAR(last, *to.pose.azimuth, 1e-12);
            }
            QVERIFY(!poseAt(view, 1).radius);
        }
    }

    void keyframesKeepTheirUnitsAndAreSaved() {
        const Scene scene = protonScene(
            {R"(parameters={E0="1 keV"})", R"(source.0.velocity={distribution="beam", energy="E0"})",
             R"(keyframe=[{at="6 s", radius=8, parameters={E0="3 keV"}}, {at=2, radius=2, caption="Slow", parameters={E0="1000 eV"}}])",
             R"(camera=[{name="a 'b'", azimuth="5 deg"}])", R"(video={fps=12, start="1 ns"})",
             R"(view={show=[], trails=3, slice="e", slice_axis="x", arrows=false, theme="light", turntable="3 deg"})"});
        const ViewModel view = buildModel(scene).view;
        QCOMPARE(view.clipSeconds, 8.0);
        LARMOR_NEAR(*poseAt(view, 4).radius, 4.0, 1e-12);
        QCOMPARE(sceneAt(scene, view, 4).parameters[0].value.text, "2000 eV");
        QCOMPARE(sceneAt(scene, view, 9).parameters[0].value.text, "3 keV");
        QCOMPARE(captionAt(scene, view, 1) + "," + captionAt(scene, view, 2) + "," + captionAt(scene, view, 6),
                 ",Slow,");
        QVERIFY(readScene(writeScene(scene), "again") == scene);
    }

    void wrongSettingsNameTheKey() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"keyframe=[{at=1, parameters={kk=1}}]", "keyframe.0.parameters.kk: the scene has no parameter"},
            {"keyframe=[{at=1}, {at=1.0}]", "keyframe.1.at: another keyframe"},
            {"keyframe=[{at=-1}]", "keyframe.0.at"},
            {"keyframe=[{radius=1}]", "keyframe.0.at"},
            {"video.fps=0", "video.fps"},
            {"video.start=-1", "video.start"},
            {"video={width=8192, height=8192}", "limit of 8K"},
            {"view.trails=5000", "view.trails: this is past the limit"},
            {R"(solid=[{shape="sphere", radius=0}])", "solid.0.radius"}};
        for (const auto& [change, message] : cases) {
            const std::string setting = change;
            LARMOR_CONTAINS(inputErrorOf([&] { buildModel(unitScene({setting})); }), message);
        }
    }
};

LARMOR_TEST(TestTimeline, QCoreApplication)
#include "test_timeline.moc"
