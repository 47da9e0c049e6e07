#include <QRegularExpression>
#include <QThread>
#include <deque>
#include <set>

#include "cuda/checked_kernel.h"
#include "lab/handout.h"
#include "lab/own_kernel.h"
#include "lab/small_runs.h"

using namespace larmor;
using namespace larmor::lab;
using namespace larmor::testing;

namespace {

QString ptxOf(const Variant& variant) {
    return asQString(compileKernel(kernelIn(variant.file, variant.kernel), 90).ptx);
}

/// The longest stretch of PTX that ends in a branch to its own start, and has no label within.
QString innerLoopOf(const QString& ptx) {
    QString longest;
    const QRegularExpression loop("(\\$L__\\w+):((?!\\$L__\\w+:).)*bra(.uni)?\\s+\\1;",
                                  QRegularExpression::DotMatchesEverythingOption);
    for (const QRegularExpressionMatch& match : loop.globalMatch(ptx)) {
        if (match.capturedLength() > longest.size()) longest = match.captured();
    }
    return longest;
}

/// With a GPU, a row for each variant. Without, since nvcc is slow, one for each kind of handout.
std::vector<Row> handoutRows() {
    std::vector<Row> rows;
    std::set<std::string> seen;
    for (const Study* study : allStudies()) {
        if (!study->hasHandouts()) continue;
        const Machine machine{.multiprocessors = 4, .threadsPerMultiprocessor = 1024};
        for (const Row& row : study->plan(resolveKnobs(atSize(*study, 1021), 1e9, true), machine)) {
            const Variant& variant = *study->variant(row.variant);
            const std::string kind = onCuda() ? variant.name : fmt::format("{} {}", row.cuda, variant.call);
            if (row.size == 1021 && seen.insert(study->name + kind).second) rows.push_back(row);
        }
    }
    return rows;
}

}  // namespace

/// The lab's kernels as text. Compiling them needs the toolkit, but no GPU.
class TestSources : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aPlainKernelCompilesAsItsVariantDoes() {
        const auto accessesIn = [](const QString& ptx) {
            return std::array{ptx.count("ld.global"), ptx.count("st.global"), qsizetype(ptx.contains(".f64"))};
        };
        for (const Study* study : allStudies()) {
            for (const Variant& variant : study->variants) {
                if (!variant.canBeCopied() || variant.runs != Runs::Gpu) continue;
                const std::string text = templateOf(*study, variant);
                QVERIFY2(!asQString(text).contains("#include") && !asQString(text).contains(">\n__global__"),
                         text.c_str());
                QVERIFY2(accessesIn(asQString(compileKernel({text, "mine"}, 90).ptx)) == accessesIn(ptxOf(variant)),
                         text.c_str());
            }
        }
    }

    void aCheckedKernelTestsEachAccess() {
        const KernelSource source{R"(__device__ float table[4];
            __global__ void mine(const float4* a, float* c, int k) {
                __shared__ float tile[32];
                float own[8] = {};
                own[k] = a[k].x, tile[k] = table[k];
                __syncthreads();
                atomicAdd(c - 1, own[k + 1] + tile[3]);
            })",
                                  "mine", false, true};
        for (const int architecture : {75, 90, 120}) {
            const CompiledKernel checked = compileChecked(source, architecture);
            const QString plain = asQString(compileKernel(source, architecture).ptx);
            const qsizetype accesses = plain.count(QRegularExpression(R"(\b(ld|st|atom|red)\.(global|shared|local))"));
            QVERIFY(accesses >= 7);
            QCOMPARE(asQString(checked.ptx).count("call checkAccess"), accesses);
            LARMOR_CONTAINS(checked.ptx, "st.param.b32 [line], 7;");
        }
    }

    void aCompilerErrorNamesTheUsersLine() {
        const OwnKernel kernel{"vector-add", "a \"b\".cu", "// Copy of: wide\r\n\r\n__global__ void mine() { oops; }"};
        LARMOR_CONTAINS(inputErrorOf([&] { checkOwnKernel(kernel); }), ".cu(3): error");
        LARMOR_CONTAINS(inputErrorOf([] { checkOwnKernel({"vector-add", "a.cu", "__global__ void mine() {}"}); }),
                        "copy of");
    }

    void everyKernelCompilesAndIsInItsListing() {
        for (const Study* study : allStudies()) {
            for (const Variant& variant : study->variants) {
                if (!variant.scene.empty()) continue;
                LARMOR_CONTAINS(listingOf(variant), variant.kernel.substr(0, variant.kernel.find('<')) + "(");
                if (variant.onGpu() && !variant.generated && variant.name != "cub")
                    LARMOR_CONTAINS(ptxOf(variant), ".entry");
            }
        }
    }

    void theCompilerLeavesTheNaiveKernelsNaive() {
        for (const Variant& variant : borisStudy().variants) {
            if (!variant.onGpu() || variant.generated) continue;
            const QString loop = innerLoopOf(ptxOf(variant));
            const bool inMemory = !variant.name.starts_with("registers");
            QVERIFY2(loop.contains("fma.rn.f32"), variant.name.c_str());
            QVERIFY2((loop.count("ld.global") >= 6) == inMemory && (loop.count("st.global") >= 6) == inMemory,
                     variant.name.c_str());
            QVERIFY2(!loop.contains(".v2.") && !loop.contains(".v4."),
                     variant.name.c_str());  // as the picture of sectors assumes
            QVERIFY2(loop.contains(".f64") != variant.name.ends_with("-float"), variant.name.c_str());
        }
    }

    void theCompilerFoldsNoChain() {
        for (const auto& [variant, instruction] : {std::pair("gpu-add", "add.s32"),
                                                   {"gpu-multiply", "mul.lo.s32"},
                                                   {"gpu-shift", "shf.l.wrap"},
                                                   {"gpu-fma", "fma.rn.f32"}}) {
            QVERIFY2(innerLoopOf(ptxOf(*singleThreadStudy().variant(variant))).count(instruction) >= 64, variant);
        }
    }

    void handoutsCompileAloneAndRun() {
        const Shell shell;
        std::deque<QProcess> running;
        const auto finishOne = [&] {
            QProcess& process = running.front();
            QVERIFY(process.waitForFinished(300000));
            QVERIFY2(process.exitCode() == 0, qPrintable(process.objectName() + ": " + process.readAll()));
            running.pop_front();
        };
        for (const Row& row : handoutRows()) {
            const Study& study = studyNamed(row.study);
            const std::string text = handoutOf(study, *study.variant(row.variant), row);
            const QString name = asQString(row.study + "-" + row.variant);
            shell.write(name + ".cu", text);
            // The command is the one that the handout gives, in two steps so that the first can be cached.
            QString flags = QRegularExpression("nvcc (.*) THIS_FILE").match(asQString(text)).captured(1);
            if (!onCuda()) flags.remove("-arch=native");
            QString command =
                QString(R"($LARMOR_COMPILER_CACHE "$0" %1 -Werror all-warnings -c %2.cu -o %2.o && "$0" %1 %2.o -o %2)")
                    .arg(flags, name);
            if (onCuda() || !row.cuda) command += QString(" && ./%1 | grep ', correct'").arg(name);
            QProcess& process = running.emplace_back();
            process.setObjectName(name);
            process.setProcessChannelMode(QProcess::MergedChannels);
            process.setWorkingDirectory(shell.pathOf("."));
            process.start("sh", {"-c", command, LARMOR_NVCC});
            if (std::ssize(running) >= QThread::idealThreadCount()) finishOne();
            if (QTest::currentTestFailed()) return;
        }
        while (!running.empty() && !QTest::currentTestFailed()) finishOne();
    }
};

LARMOR_TEST(TestSources, QCoreApplication)
#include "test_sources.moc"
