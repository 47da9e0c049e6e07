#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>
#include <thread>

#include "formats/hdf5/hdf5.h"
#include "formats/openpmd/openpmd.h"
#include "kernel/math/constants.h"
#include "messages.h"
#include "output/series.h"
#include "support/output_file.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;
namespace fs = std::filesystem;

namespace {

/// As on a disk where no file can grow past this size.
std::string errorWithin(rlim_t bytes, const std::function<void()>& action) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit tight{bytes, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    std::string error = errorOf(action);
    setrlimit(RLIMIT_FSIZE, &usual);
    return error;
}

SeriesHeader someHeader() {
    return {.scene = "title = \"Störmer <&>\"\n",
            .sources = {{"ions", 1.6e-19, 2e-27}, {"none", 0, 3e-27}, {"fast <electrons>", -1.6e-19, 9e-31}},
            .inverseC2 = 1 / (constants::lightSpeed * constants::lightSpeed),
            .energyUnit = constants::elementaryCharge,
            .dt = 0.25};
}

SnapshotMoment momentOf(Count step) {
    return {step, 0.25 * step};
}

/// read_back.py has the same formulas.
void writeSnapshot(SeriesWriter& writer, Count step, const std::vector<Count>& counts = {40, 0, 7}) {
    std::vector<ParticleRow> rows;
    for (unsigned source = 0; source < counts.size(); ++source) {
        for (Count i = 0; i < counts[source]; ++i) {
            const Count id = std::ssize(rows);
            const double n = id, s = step;
            const Status status = id % 10 == 3 ? Status::Absorbed : id % 10 == 4 ? Status::Waiting : Status::Alive;
            const Particle<double> state{{n + s, 2 * n, -n / 2 - s}, 1e7 * Vec3d{n + 1, s, -2 * n}};
            rows.push_back({id,
                            source,
                            status,
                            isLost(status) ? 0.125 : momentOf(step).time,
                            state,
                            1 + n,
                            {},
                            isLost(status) ? 2 : -1,
                            id % 3 == 0});
        }
    }
    writer.begin(momentOf(step), counts);
    writer.write(std::span(rows).first(rows.size() / 3));
    writer.write(std::span(rows).subspan(rows.size() / 3));
    writer.end();
}

std::unique_ptr<SeriesWriter> writerFor(const fs::path& path, const SeriesHeader& header) {
    return path.extension() == ".h5" ? makeOpenPmdWriter(path, header) : makeVtkWriter(path, header);
}

void writeSeries(const fs::path& path, const SeriesHeader& header, const std::vector<Count>& steps) {
    const auto writer = writerFor(path, header);
    for (const Count step : steps) writeSnapshot(*writer, step);
    writer->commit();
}

/// Every name below a folder, with the file's bytes but for the date.
std::map<std::string, std::string> contentsOf(const fs::path& folder) {
    std::map<std::string, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        std::ostringstream stream;
        if (entry.is_regular_file()) stream << std::ifstream(entry.path(), std::ios::binary).rdbuf();
        std::string bytes = stream.str();
        if (const std::size_t zone = bytes.find(" +0000"); zone != std::string::npos) bytes.erase(zone - 19, 19);
        files[entry.path().lexically_relative(folder)] = bytes;
    }
    return files;
}

}  // namespace

/// The openPMD and VTK series that Larmor writes.
class TestSeries : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> temporary_;
    fs::path folder_;
    std::string file_;

    ParticleList particles(const ImportOptions& options = {}) const { return readOpenPmdParticles(file_, options, {}); }

    fs::path inFolder(const std::string& folder, const QString& name) const {
        fs::create_directory(folder_ / folder);
        return folder_ / folder / name.toStdString();
    }

    static void bothFormats() {
        QTest::addColumn<QString>("name");
        QTest::newRow("openPMD") << "run.h5";
        QTest::newRow("VTK") << "run.pvd";
    }

private slots:
    void init() {
        const hdf5::Lock beforeTheLibraryStarts;
        folder_ = temporary_.emplace().path().toStdString();
        file_ = folder_ / "file.h5";
    }

    void readsWhatItWrote_data() {
        QTest::addColumn<bool>("resumable");
        QTest::newRow("direct") << false;
        QTest::newRow("merged") << true;
    }

    void readsWhatItWrote() {
        std::mt19937_64 random(1);
        const auto draw = [&] { return std::normal_distribution()(random); };
        std::vector<ParticleRow> rows(600'000);  // more than one block, to write and to read
        for (Count id = 0; ParticleRow& row : rows) {
            row = {id++, 2, Status::Alive, 0, {{draw(), draw(), draw()}, {draw(), draw(), draw()}}, std::abs(draw())};
        }
        rows[1].status = Status::NotFinite;
        rows[1].state.x.x = NAN;
        rows[2].status = Status::Absorbed;
        rows[2].wall = 1;
        rows[3].status = Status::Waiting;
        SeriesHeader header = someHeader();
        header.scene += std::string(1 << 20, '#');
        QFETCH(bool, resumable);
        header.resumable = resumable;
        const auto writer = makeOpenPmdWriter(file_, header);
        writeSnapshot(*writer, 2);
        writer->begin(momentOf(10), std::vector<Count>{0, 0, std::ssize(rows)});
        writer->write(rows);
        writer->end();
        writer->commit();

        auto elsewhere = std::async(std::launch::async, [&] { return particles({.snapshot = 0, .group = "ions"}); });
        const ParticleList list = particles({.group = "fast <electrons>"});
        QCOMPARE(elsewhere.get().states.size(), 32u);
        rows.erase(rows.begin() + 1, rows.begin() + 4);
        QVERIFY(std::ranges::equal(list.states, rows, [](const Particle<double>& state, const ParticleRow& row) {
            return state.x == row.state.x && state.u == 9e-31 * row.state.u;
        }));
        QVERIFY(std::ranges::equal(list.weights, rows, {}, {}, &ParticleRow::weight));
        QVERIFY(list.motion == ParticleList::Motion::Momentum && list.mass == 9e-31 && list.charge == -1.6e-19);
        LARMOR_CONTAINS(textOf(list.report), "2 particles already lost or stopped.\nLeft out: 1 particle waiting");
        QVERIFY(openPmdContentsOf(file_).scene == header.scene && !openPmdContentsOf(file_).fields);
        LARMOR_CONTAINS(inputErrorOf([&] { particles(); }), "set group to fast_electrons, ions or none");
        LARMOR_CONTAINS(inputErrorOf([&] { particles({.group = "none"}); }), "no particles");
    }

    void anyTextCanNameASource() {
        SeriesHeader header = {.resumable = true};
        const std::string endless(100'000, 'n');
        for (const char* name : {"../a/b", "a b", "a_b_2", "", ".", "α\n\"", endless.c_str()})
            header.sources.push_back({name, 1, header.sources.size() + 1.0});
        const auto writer = makeOpenPmdWriter(file_, header);
        writeSnapshot(*writer, 0, std::vector<Count>(7, 3));
        writer->commit();
        const std::vector<std::string> expected{"a_b",    "a_b_2",    "a_b_2_2", endless.substr(0, 64),
                                                "source", "source_2", "source_3"};
        QVERIFY(openPmdContentsOf(file_).species == expected);
        QVERIFY(particles({.group = "α\n\""}).mass == 6 && particles({.group = endless}).mass == 7);
    }

    void replacesOnlyOnCommit_data() { bothFormats(); }

    void replacesOnlyOnCommit() {
        QFETCH(QString, name);
        const fs::path path = inFolder("out", name);
        writeSeries(path, someHeader(), {0, 5});
        const auto before = contentsOf(path.parent_path());
        writeSnapshot(*writerFor(path, someHeader()), 5, {1, 1, 1});
        QVERIFY(contentsOf(path.parent_path()) == before);

        auto writer = writerFor(path, someHeader());
        writeSnapshot(*writer, 5, {1, 1, 1});
        writer->begin(momentOf(6), std::vector<Count>{1, 1, 1});
        const fs::path kept = writer->keepIncomplete();
        writer.reset();
        const auto after = contentsOf(path.parent_path());
        QVERIFY(std::ranges::includes(after, before));
        if (name.endsWith(".h5")) {
            QCOMPARE(readOpenPmdParticles(kept, {.group = "ions"}, {}).states[0].x.x, 5.0);
        } else {
            LARMOR_CONTAINS(after.at(kept.filename()), "file=\"run.incomplete_data/step_000000005.vtp\"/>\n</Coll");
            QVERIFY(after.contains("run.incomplete_data/step_000000005.vtp"));
        }
        LARMOR_CONTAINS(errorOf([&] { writerFor(folder_ / "absent" / path.filename(), someHeader()); }),
                        "cannot write");
    }

    void removesOnlyItsOwnSnapshots() {
        writeSeries(folder_ / "run.pvd", someHeader(), {0, 5});
        for (const char* name : {"notes.txt", "step_000000007.vtp"}) saveWholeFile(folder_ / "run_data" / name, "mine");
        fs::copy(folder_ / "run_data/step_000000005.vtp", folder_ / "run_data/step_5_best.vtp");
        writeSeries(folder_ / "run.pvd", someHeader(), {0});
        const auto files = contentsOf(folder_ / "run_data");
        QVERIFY(files.size() == 4 && !files.contains("step_000000005.vtp"));
    }

    void reportsAFullDisk_data() { bothFormats(); }

    void reportsAFullDisk() {
        QFETCH(QString, name);
        for (const rlim_t bytes : {50, 3000, 5000}) {
            const std::string error =
                errorWithin(bytes, [&] { writeSeries(inFolder("out", name), someHeader(), {0, 5}); });
            LARMOR_CONTAINS(error, "File too large");
            QVERIFY(contentsOf(folder_ / "out").empty());
        }
        const auto writer = writerFor(inFolder("out", name), someHeader());
        LARMOR_CONTAINS(errorOf([&] { writer->begin({}, std::vector<Count>{1LL << 52, 0, 0}); }), "the disk has only");
    }

    void resumes_data() { bothFormats(); }

    void resumes() {
        QFETCH(QString, name);
        SeriesHeader header = someHeader();
        header.resumable = true;
        writeSeries(inFolder("whole", name), header, {0, 5, 10});
        const fs::path path = inFolder("resumed", name);
        writeSeries(path, header, {0, 7});
        header.earlier = {momentOf(0)};
        {
            const auto writer = writerFor(path, header);
            writeSnapshot(*writer, 5);
            writeSnapshot(*writer, 8);
        }
        header.earlier = {momentOf(0), momentOf(5), momentOf(6)};
        LARMOR_CONTAINS(errorOf([&] { writerFor(path, header); }), "the snapshot of step 6 is neither");
        header.earlier.pop_back();
        writeSnapshot(*writerFor(path, header), 10);
        header.earlier.push_back(momentOf(10));
        const rlim_t half = fs::file_size(inFolder("whole", name)) / 2;
        LARMOR_CONTAINS(errorWithin(half, [&] { writeSeries(path, header, {}); }), "File too large");
        writeSeries(path, header, {});
        QVERIFY(contentsOf(folder_ / "resumed") == contentsOf(folder_ / "whole"));
    }

    void survivesBeingKilled_data() { bothFormats(); }

    void survivesBeingKilled() {
        QFETCH(QString, name);
        SeriesHeader header = someHeader();
        header.resumable = true;
        const std::vector<Count> steps{0, 5, 10};
        const auto start = std::chrono::steady_clock::now();
        writeSeries(inFolder("whole", name), header, steps);
        const auto duration = std::chrono::steady_clock::now() - start;
        constexpr int trials = 12;
        for (int trial = 0; trial < trials; ++trial) {
            const fs::path path = inFolder(std::to_string(trial), name), checkpoint = folder_ / "finished";
            saveWholeFile(checkpoint, "");
            const pid_t child = fork();
            QVERIFY(child >= 0);
            if (child == 0) {
                errorOf([&] {
                    const auto writer = writerFor(path, header);
                    for (const Count step : steps) {
                        writeSnapshot(*writer, step);
                        fs::resize_file(checkpoint, fs::file_size(checkpoint) + 1);
                    }
                    writer->commit();
                });
                _exit(0);
            }
            std::this_thread::sleep_for(1.2 * duration * trial / trials);
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
            const auto next = steps.begin() + fs::file_size(checkpoint);
            SeriesHeader again = header;
            std::transform(steps.begin(), next, std::back_inserter(again.earlier), momentOf);
            writeSeries(path, again, {next, steps.end()});
            QVERIFY(contentsOf(path.parent_path()) == contentsOf(folder_ / "whole"));
        }
    }

    void otherProgramsReadIt() {
        SeriesHeader header = someHeader();
        header.scene += std::string(1 << 20, '#');
        const fs::path index = folder_ / "a&b <\"ö\">.pvd", scene = folder_ / "scene.toml";
        saveWholeFile(scene, header.scene);
        header.resumable = true;  // so that what is checked has also been through the merge
        writeSeries(file_, header, {0, 5, 10});
        const auto writer = makeVtkWriter(index, header);
        for (const Count step : {0, 5, 10}) writeSnapshot(*writer, step);
        writeSnapshot(*writer, 15, {0, 0, 0});
        writer->commit();

        if (!qEnvironmentVariableIsSet("LARMOR_PYTHON")) QSKIP("./dev test sets LARMOR_PYTHON, which this needs");
        QProcess python;
        python.setProcessChannelMode(QProcess::MergedChannels);
        python.start(qEnvironmentVariable("LARMOR_PYTHON"),
                     {"tests/output/read_back.py", file_.c_str(), index.c_str(), scene.c_str()});
        QVERIFY(python.waitForFinished(120'000));
        const QByteArray output = python.readAll();
        QVERIFY2(python.exitStatus() == QProcess::NormalExit && python.exitCode() == 0, output.right(900).constData());
    }
};

LARMOR_TEST(TestSeries, QCoreApplication)
#include "test_series.moc"
