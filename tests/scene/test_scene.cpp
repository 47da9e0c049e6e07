#include <random>

#include "scene/loader.h"
#include "scene/writer.h"
#include "simulation/field_sampler.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

const std::string sheet = R"x(format = 1
title = "Current sheet"
[parameters]
B0 = "20 nT"
L = { value = 1e6, min = 1e5, max = 1e7 }
[run]
dt = "2 ns"
steps = 1000
pusher = "boris"
[[field]]
type = "uniform"
E = [0, "0.3 mV/m", 0]
[[field]]
type = "formula"
B = ["B0*tanh(z/L)", "0", "0.05*B0"]
[[source]]
species = "proton"
count = 1_000_000
position = { shape = "box", min = [-1e6, -1e6, "-L/10"], max = [1e6, 1e6, 1e5] }
velocity = { distribution = "maxwellian", temperature = "1 keV" }
)x";

std::string replaced(const QString& from, const QString& to) {
    return QString::fromStdString(sheet).replace(from, to).toStdString();
}

Model modelOf(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return buildModel(readScene(text, "s.toml", overrides));
}

}  // namespace

class TestScene : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsAsPeopleTypeIt_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        const std::vector<std::array<const char*, 3>> rows{{"clean", "\n", "\n"},
                                                           {"Windows line ends", "\n", "\r\n"},
                                                           {"empty rows", "\n", "\n\n  \t"},
                                                           {"byte order mark", "format", "\uFEFFformat"},
                                                           {"quoted format", "format = 1", "format = '1'"},
                                                           {"no format", "format = 1", ""},
                                                           {"capital choice", "\"proton\"", "\"Proton\""},
                                                           {"capital section", "[run]", "[Run]"},
                                                           {"small key", "B = ", "b = "},
                                                           {"single brackets", "[[source]]", "[source]"},
                                                           {"count as a float", "1_000_000", "1e6"},
                                                           {"count as a formula", "1_000_000", "\"L\""},
                                                           {"kelvin", "1 keV", "11604518.12 K"}};
        for (const auto& [name, from, to] : rows) QTest::newRow(name) << from << to;
    }

    void readsAsPeopleTypeIt() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        const Model model = modelOf(replaced(from, to));
        QVERIFY(model.relativistic && !model.normalized);
        LARMOR_NEAR(*model.dt, 2e-9, 1e-24);
        QCOMPARE(model.particles(), 1000000);
        const SourceSpec& source = model.sources.front().spec;
        LARMOR_NEAR(source.position.origin, (Vec3d{-1e6, -1e6, -1e5}), 0);
        LARMOR_NEAR(std::sqrt(source.velocity.energyPerMass.low), 3.09497e5, 1);
        const FieldValue field = FieldSampler(model).at({0, 0, 5e5}, 0);
        LARMOR_NEAR(field.electric, (Vec3d{0, 3e-4, 0}), 1e-18);
        LARMOR_NEAR(field.magnetic, (Vec3d{2e-8 * std::tanh(0.5), 0, 1e-9}), 1e-22);
    }

    void errorsGiveThePlaceAndTheCause_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("message");
        const std::vector<std::array<const char*, 3>> rows{
            {"steps", "stpes", "s.toml, line 8, column 1: run.stpes: unknown key; the nearest known one is 'steps'"},
            {"temperature", "temprature",
             "line 20, column 43: source.0.velocity.temprature: unknown key; the nearest known one is 'temperature'"},
            {"0.3 mV/m", "0.3 mT",
             "line 12, column 10: field.0.E.1: expected an electric field (V/m), but this is a magnetic field (T)"},
            {"0.3 mV/m", "B0", "expected an electric field"},
            {"0.3 mV/m", "2*x", "column 12: field.0.E.1: only a field of type \"formula\""},
            {"z/L", "z/LL", "line 15, column 17: field.1.B.0: unknown name 'LL'"},
            {"\"1 keV\"", "80e3", "source.0.velocity.temperature: this must carry a unit"},
            {"1 keV", "2*L", "must carry a unit"},
            {"1 keV", "-1 keV", "cannot be negative"},
            {"proton", "protron", "line 17, column 12: source.0.species: unknown species"},
            {"species = \"proton\"", "charge = 1", "source.0.mass: this key is missing"},
            {"1_000_000", "2.5", "whole number"},
            {"1_000_000", "1e30", "limit"},
            {"2 ns", "0 ns", "dt cannot be 0"},
            {"\"2 ns\"", "nan", "finite"},
            {"0.05*B0", "1/0", "not a finite number"},
            {"pusher = \"boris\"", "duration = 1", "not both"},
            {"\"boris\"", "\"euler\"", "run.pusher: expected auto, boris"},
            {"format = 1", "format = 2\nnovelty = 1", "not 2, which is newer"},
            {"[0, \"0.3 mV/m\", 0]", "[0, 0]", "expected a list of 3 values"},
            {"max = 1e7", "max = 1", "max must be greater than min"},
            {"1e6, 1e6, 1e5]", "1e6, -2e6, 1e5]", "source.0.position.max.1: max cannot be less"},
            {"{ distribution = \"maxwellian\", temperature = \"1 keV\" }", "[3e8, 0, 0]", "speed of light"},
            {"B0 = ", "t = 1\nB0 = ", "cannot name a parameter"},
            {"title", "units = \"normalized\"\ntitle", "a normalized scene has plain numbers"},
            {"steps = 1000", "steps = 1000\nSteps = 5", "given twice"},
            {"[run]", "[run", "s.toml, line 6, column 5: not valid TOML"}};
        for (const auto& [from, to, message] : rows) QTest::newRow(to) << from << message;
    }

    void errorsGiveThePlaceAndTheCause() {
        QFETCH(QString, from);
        QFETCH(QString, message);
        LARMOR_CONTAINS(inputErrorOf([&] { modelOf(replaced(from, QTest::currentDataTag())); }), message);
    }

    void overridesReachAnyKey() {
        const Scene scene = readScene(
            sheet, "s.toml",
            {"run.duration=5 us", "parameters.L=2e6", "source.0.count=10", "field.1.B.2=3 nT", "view.draw=points"});
        const Model model = buildModel(scene);
        LARMOR_NEAR(*model.duration, 5e-6, 1e-20);
        QCOMPARE(model.particles(), 10);
        QCOMPARE(model.parameters, (std::vector{20 * 1e-9, 2e6}));
        QCOMPARE(scene.parameters[1].max.text, "10000000");
        LARMOR_NEAR(FieldSampler(model).at({}, 0).magnetic.z, 3e-9, 1e-23);
        QCOMPARE(scene.view.draw, DrawMode::Points);
        QCOMPARE(modelOf(sheet, {"run.duration=1", "run.steps=7"}).duration, std::nullopt);
    }

    void anOverrideCanAddToAList() {
        const Scene scene =
            readScene("[source]\nspecies = 'proton'", "s.toml",
                      {"source+={species='alpha'}", "wall += {shape='sphere', radius=1}",
                       "wall+={shape='sphere', radius=2}", "diagnostics.plots+=lost", "source.1.count=7"});
        const Model model = buildModel(scene);
        QCOMPARE(model.counts(), (std::vector<Count>{1, 7}));
        QCOMPARE(model.walls.size(), 2U);
        QCOMPARE(scene.diagnostics.plots, std::vector<std::string>{"lost"});
    }

    void wrongOverridesNameTheKey() {
        for (const auto& [assignment, message] :
             {std::pair("run.td=1", "--set: run.td: unknown key; the nearest known one is 'dt'"),
              {"run.dt=1 m", "--set: run.dt: expected a time"},
              {"parameters.l=1", "--set: parameters.l: unknown parameter; expected B0 or L"},
              {"source.1.count=1", "has 1 item"},
              {"run.dt.x=1", "no keys of its own"},
              {"parameters.B0+=1", "no list"},
              {"source.0+={}", "no list"},
              {"source.0.name=caf\xE9", "--set: source.0.name: this is not UTF-8"},
              {"run.dt", "KEY=VALUE"}}) {
            const std::string set = assignment;
            LARMOR_CONTAINS(inputErrorOf([&] { modelOf(sheet, {set}); }), message);
        }
    }

    void whatIsWrittenReadsBackTheSame() {
        std::vector<Scene> scenes{readScene(sheet, "s.toml")};
        for (const std::string& name : builtInSceneNames()) scenes.push_back(loadBuiltInScene(name));
        const std::vector<std::string> pieces{"\"", "'", "\\", "\n", "\t", "[run]", "#",    "é",   "×",
                                              "1",  "e", ".",  "-",  "0",  " ",     "\x01", "e+30"};
        std::mt19937 random(3);
        const auto text = [&] {
            std::string result = pieces[random() % pieces.size()];
            while (random() % 3 != 0) result += pieces[random() % pieces.size()];
            return result;
        };
        for (int trial = 0; trial < 400; ++trial) {
            Scene scene = scenes[trial % scenes.size()];
            scene.title = text();
            scene.sources[0].name = text();
            scene.parameters.push_back({{"µ"},
                                        {text()},
                                        {},
                                        {fmt::format("{}", std::ldexp(double(random()), int(random() % 200) - 100))},
                                        text()});
            scene.fields.emplace_back().electric[1] = {text()};
            scene.guide = text();
            scene.run.relativistic = trial % 2 == 0;
            scene.run.seed = Count(random()) << 30;
            scene.view.stepsPerFrame = trial;
            QVERIFY2(readScene(writeScene(scene), "again") == scene, writeScene(scene).c_str());
        }
    }

    void sharesAddUpAndKeepProportions() {
        std::mt19937_64 random(4);
        Scene scene;
        scene.sources.resize(3);
        for (int trial = 0; trial < 500; ++trial) {
            const std::vector<Count> weights{Count(random() % 1000), Count(random() % 10), 1};
            const auto total = Count(random() % (Count(1) << (trial % 40))) + 1;
            shareOutParticles(scene, total, weights);
            Count sum = 0;
            for (std::size_t i = 0; i < weights.size(); ++i) {
                const Count share = std::stoll(scene.sources[i].count.text);
                LARMOR_NEAR(double(share), double(total) * weights[i] / (weights[0] + weights[1] + 1), 1);
                sum += share;
            }
            QCOMPARE(sum, total);
        }
    }

    void emptyAndOversizedFilesAreRefused() {
        LARMOR_CONTAINS(inputErrorOf([] { loadScene("/dev/null"); }), "empty");
        LARMOR_CONTAINS(inputErrorOf([] { loadScene("/dev/zero"); }), "limit");
        for (const int parts : {16000, 400000}) {
            std::string key = "a";
            for (int i = 0; i < parts; ++i) key += ".a";
            LARMOR_CONTAINS(inputErrorOf([&] { modelOf(key + " = 1"); }), parts == 16000 ? "unknown key" : "limit");
        }
    }
};

LARMOR_TEST(TestScene, QCoreApplication)
#include "test_scene.moc"
