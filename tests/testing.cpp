#include "testing.h"

#include <QJsonDocument>

#include "cuda/cuda_backend.h"

namespace larmor::testing {

std::string missOf(double actual, double expected, double tolerance) {
    return std::abs(actual - expected) <= tolerance ? ""
                                                    : fmt::format("is {}, not {} ± {}", actual, expected, tolerance);
}

std::string missOf(const Vec3d& actual, const Vec3d& expected, double tolerance) {
    if (length(actual - expected) <= tolerance) return "";
    return fmt::format("is ({}, {}, {}), not ({}, {}, {}) ± {}", actual.x, actual.y, actual.z, expected.x, expected.y,
                       expected.z, tolerance);
}

double worseOf(double a, double b) {
    return std::isnan(a) || a > b ? a : b;
}

std::string samplePath(const QString& name) {
    const QString path = QDir(qEnvironmentVariable("LARMOR_SAMPLES")).absoluteFilePath(name);
    return QFile::exists(path) ? path.toStdString() : "";
}

QString asQString(const QString& text) {
    return text;
}

QString asQString(const std::string& text) {
    return QString::fromStdString(text);
}

QString asQString(const char* text) {
    return text;
}

bool onCuda() {
    return qgetenv("LARMOR_TEST_BACKEND") == "cuda";
}

LaunchSettings launchUnderTest() {
    return {onCuda() ? BackendChoice::Cuda : BackendChoice::Cpu};
}

void skipUnlessBackendRuns() {
    if (onCuda() && !cudaStatus().available()) QSKIP(cudaStatus().whyUnavailable.c_str());
}

Scene unitScene(const std::vector<std::string>& overrides) {
    return readScene(R"(units = "normalized"
        parameters = { k = 1 }
        field = [{ type = "formula", B = [0, 0, 1] }]
        source = [{ charge = 1, mass = 1, velocity = [1, 0, 0] }])",
                     "unit.toml", overrides);
}

Scene protonScene(const std::vector<std::string>& overrides) {
    return readScene(R"(run = { relativistic = false }
        field = [{ type = "formula", B = [0, 0, 1] }]
        source = [{ species = "proton", velocity = [1e6, 0, 0] }])",
                     "proton.toml", overrides);
}

Simulation start(const Scene& scene) {
    return {scene, launchUnderTest(), Purpose::Numbers};
}

std::vector<ParticleRecord> recordsOf(Simulation& simulation) {
    std::vector<ParticleRecord> records(simulation.model().particles());
    simulation.read(0, records);
    return records;
}

Particle<double> endOf(const Scene& scene) {
    return recordsAtEnd(scene).front().state;
}

std::vector<ParticleRecord> recordsAtEnd(const Scene& scene) {
    Simulation simulation = start(scene);
    simulation.advance(simulation.plan().steps);
    return recordsOf(simulation);
}

std::vector<ParticleRecord> recordsAt(Simulation& simulation, double time) {
    Scene scene = simulation.scene();
    scene.run.duration = {fmt::format("{}", time)};
    simulation.update(scene);
    simulation.advance(simulation.plan().steps - simulation.step());
    return recordsOf(simulation);
}

Count countOf(Count full) {
    return onCuda() || qEnvironmentVariableIsSet("LARMOR_FULL_COUNTS") ? full : full / 25;
}

double noise() {
    return std::sqrt(25.0 / double(countOf(25)));
}

double meanOf(const std::vector<ParticleRecord>& records,
              const std::function<double(const ParticleRecord&)>& quantity) {
    double sum = 0;
    for (const ParticleRecord& record : records) sum += quantity(record);
    return sum / double(records.size());
}

std::string warningsOf(const Scene& scene) {
    std::string lines;
    for (const std::string& warning : start(scene).warnings()) lines += warning + "\n";
    return lines;
}

std::string inputErrorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

QJsonObject Outcome::json() const {
    return QJsonDocument::fromJson(output.toUtf8()).object();
}

void Shell::start(QProcess& process, const QString& program, const QStringList& arguments) const {
    process.setWorkingDirectory(folder_.path());
    process.setProcessEnvironment(environment);
    process.start(QDir(QCoreApplication::applicationDirPath()).filePath(program), arguments);
}

Outcome Shell::finish(QProcess& process) {
    const bool ended = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Outcome Shell::run(const QString& program, const QStringList& arguments) const {
    QProcess process;
    start(process, program, arguments);
    return finish(process);
}

void Shell::write(const QString& name, const std::string& text) const {
    QFile file(pathOf(name));
    QVERIFY(file.open(QIODevice::WriteOnly));
    file.write(text.data(), std::ssize(text));
}

QString Shell::read(const QString& name) const {
    QFile file(pathOf(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
}

QList<QStringList> Shell::rowsOf(const QString& name) const {
    QList<QStringList> rows;
    for (const QString& line : read(name).split('\n', Qt::SkipEmptyParts)) rows << line.split(',');
    return rows;
}

bool Shell::useDecimalComma() {
    environment.insert("LOCPATH", folder_.path());
    environment.insert("LC_ALL", "de_DE.UTF-8");
    return QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", pathOf("de_DE.UTF-8")}) == 0;
}

}  // namespace larmor::testing
