#include <QRegularExpression>
#include <random>

#include "scene/keys.h"
#include "scene/loader.h"
#include "scene/reader.h"
#include "scene/text_editor.h"
#include "scene/writer.h"
#include "support/resources.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

const std::string lecture = R"(# Lecture 4: the bottle, in µT
format = 1
title = "Magnetic # bottle"

# --- particles first ---
[[source]]
name = "protons"
species = "proton"       # try "alpha"
count = 1_000
position = { shape = "sphere", radius = "10 cm" }
velocity = { distribution = "isotropic", energy = "2 keV" }

[parameters]
I = { value = "200 kA", min = "50 kA", max = "500 kA" }   # the current
d = "1.2 m"     # half separation

[[field]]  # lower coil
type = "current-loop"
current = "I"
center = [0, 0, "-d"]

[[field]]  # upper coil
type = "current-loop"
current = "I"
center = [0.0, 0.0, "d"]
)";

/// Every way that TOML has of writing a table.
const std::string odd = R"(Title = 'Odd'  # one
guide = """two # is no comment
"lines""""
view.Trails = 5  # two
view.color = "speed"
wall = [  # three
    { shape = "sphere", radius = 9 },  # four
    {shape="box",min=[-8,-8,-8],max=[8,8,8]}  # five
]
solid = { shape = "sphere", radius = 1e-1 }
[parameters.b]  # six
value = 2
[parameters.B]
value = "3 µT"  # seven
[Field]  # eight
type = "uniform"
B = [
    0,  # nine
    0,  # ten
    "B",
]
[[source]]
species = "proton"
position.shape = "ring"  # eleven
position.radius = 1
[source.velocity]  # twelve
distribution = "beam"
energy = "1 eV"
[[source]]
species = "electron"
velocity = [1, 2, 3]
[[tally]]
name = "a"
[[tally.axes]]  # thirteen
of = "x"  # fourteen)";

std::string replacing(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::string afterEdit(const std::string& text, const std::function<void(Scene&)>& edit) {
    Scene scene = readScene(text, "s.toml");
    edit(scene);
    return editedText(text, scene, "s.toml");
}

/// Changes a key of the table or of one below it, or adds or removes a table.
void editAtRandom(const KeyTable& table, std::mt19937& random) {
    const Key& key = table.keys[random() % table.keys.size()];
    if (!key.refusal.empty() || key.name == "path" || key.name == "name") return;
    const auto number = [&] { return std::to_string(random() % 50) + (random() % 2 == 0 ? " µm" : ""); };
    if (std::string* const* words = std::get_if<std::string*>(&key.value))
        **words = random() % 2 == 0 ? "a \"#\" b" : "";
    if (bool* const* flag = std::get_if<bool*>(&key.value)) **flag = !**flag;
    if (Count* const* count = std::get_if<Count*>(&key.value)) **count = key.least + Count(random() % 9);
    if (const auto* entries = std::get_if<Entries>(&key.value))
        entries->open()[random() % entries->open().size()].text = number();
    if (const auto* words = std::get_if<Words>(&key.value))
        words->set(std::vector<std::size_t>(std::max<Count>(key.least, 1), random() % key.choices.size()));
    if (const auto* section = std::get_if<Section>(&key.value)) editAtRandom(section->keys(), random);
    if (const auto* sections = std::get_if<Sections>(&key.value); sections != nullptr && !sections->list().empty()) {
        const std::size_t item = random() % sections->list().size(), choice = sections->byName ? 2 : random() % 6;
        choice == 0   ? sections->remove(item)
        : choice == 1 ? sections->duplicate(item)
                      : editAtRandom(sections->list()[item].second.keys(), random);
    }
}

}  // namespace

class TestTextEditor : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oneValueChangesAloneWithAnyLineEnding() {
        for (const char* ending : {"\n", "\r\n", "\r"}) {
            const std::string text = replacing(lecture, "\n", ending);
            QCOMPARE(afterEdit(text, [](Scene& /*scene*/) {}), text);
            QCOMPARE(afterEdit(text, [](Scene& s) { s.parameters[0].value.text = "310 kA"; }),
                     replacing(text, "200 kA", "310 kA"));
            QCOMPARE(afterEdit(text, [](Scene& s) { s.parameters[1].value.text = "2"; }),
                     replacing(text, "\"1.2 m\"", "2"));
            QCOMPARE(afterEdit(text, [](Scene& s) { s.fields[1].center[2].text = "3"; }),
                     replacing(text, "0.0, \"d\"", "0.0, 3"));
            QCOMPARE(afterEdit(text, [](Scene& s) { s.view.trails = 3; }),
                     text + replacing("\n[view]\ntrails = 3\n", "\n", ending));
        }
    }

    void aRemovedTableLeavesItsNeighbourAndItsComment() {
        const std::string text = afterEdit(lecture, [](Scene& scene) {
            scene.fields.erase(scene.fields.begin());
            scene.fields[0].name = "top";
        });
        LARMOR_CONTAINS(asQString(text),
                        "\n# lower coil\n\n[[field]]  # upper coil\ntype = \"current-loop\"\ncurrent = \"I\"\ncenter = "
                        "[0.0, 0.0, \"d\"]\nname = \"top\"\n");
    }

    void pathsFollowTheFileToAnotherFolder() {
        const std::string text = "field = [{ path = './b.csv' }]  # mine\n";
        const Scene scene = readScene(text, "/a/b/s.toml");
        QCOMPARE(editedText(text, scene, "/a/b/t.toml"), text);
        QCOMPARE(editedText(text, scene, "/a/t.toml"), "field = [{ path = \"b/b.csv\" }]  # mine\n");
    }

    void randomEditsKeepEveryCommentAndTheLayout() {
        std::vector<std::string> texts(4, odd);
        texts.insert(texts.end(), {lecture, replacing(texts[0], "\n", "\r\n")});
        for (const char* name : {"radiation-belts", "mass-spectrometer", "cyclotron"})
            texts.emplace_back(resourceText(fmt::format("resources/scenes/{}.toml", name)));
        std::mt19937 random(18);
        int changed = 0;
        for (std::string text : texts) {
            text.insert(0, "format = 0x1  # the writer never spells it so\n");
            text = replacing(text, "format = 1\n", "");
            QStringList comments = asQString(text).split('\n').filter(QRegularExpression("(^|  )# "));
            comments.replaceInStrings(QRegularExpression("^.*?(^|  )#|\r"), "");
            Scene scene = readScene(text, "s.toml");
            for (int round = 0; round < 25; ++round) {
                Scene next = scene;
                for (int i = 0; i < 4; ++i) editAtRandom(keysOf(next), random);
                try {
                    next = readScene(writeScene(next), "s.toml");
                } catch (const InputError&) {
                    continue;  // a key that is needed has no value
                }
                const std::string edited = editedText(text, next, "s.toml");
                QVERIFY2(edited.find("format = 0x1") != std::string::npos,
                         fmt::format("{}\n====\n{}", text, edited).c_str());
                QCOMPARE(writeScene(readScene(edited, "s.toml")), writeScene(next));
                for (const QString& comment : comments) LARMOR_CONTAINS(asQString(edited), "#" + comment);
                changed += int(std::exchange(text, edited) != edited);
                scene = next;
            }
        }
        QVERIFY(changed > 100);
    }
};

LARMOR_TEST(TestTextEditor, QCoreApplication)
#include "test_text_editor.moc"
