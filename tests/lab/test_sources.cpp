#include <QRegularExpression>
#include <QThread>
#include <deque>
#include <set>

#include "cuda/checked_kernel.h"
#include "lab/handout.h"
#include "lab/own_kernel.h"
#include "lab/small_runs.h"
#include "messages.h"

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

    void aStrayAccessIsPutInWords() {
        constexpr unsigned long long first = 1ULL << 32;
        const auto said = [](unsigned long long address, unsigned flags, unsigned fault = AccessLedger::OutOfBounds) {
            return faultIn({{{first, 400}, {2 * first, 40}}, fault, 7, 16, flags, address});
        };
        QCOMPARE(said(first, 0, AccessLedger::None), "");
        QCOMPARE(said(first - 16, 0), "line 7 reads out of bounds, at element -4 of 100");
        // It starts inside, so the first element past the end is named.
        QCOMPARE(said(2 * first + 32, AccessLedger::writes), "line 7 writes out of bounds, at element 10 of 10");
        QCOMPARE(said(0, 0), "line 7 reads out of bounds, far from any array");
        QCOMPARE(said(0, AccessLedger::shared), "line 7 reads out of the bounds of its shared memory");
        QCOMPARE(said(0, AccessLedger::local), "line 7 reads out of the bounds of a local array");
        LARMOR_CONTAINS(said(first + 4, 0, AccessLedger::Misaligned), "not a multiple of 16");
    }

    void whateverCompilesCanBeChecked_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("body");
        QTest::newRow("printf") << "" << R"(printf("%d%% {}\n", k); assert(k > 0);)";
        QTest::newRow("names") << "__device__ int at[4], bytes, line[2]; __constant__ int flags[3];"
                               << "c[k] = at[k] + bytes + line[k] + flags[k];";
        QTest::newRow("recursion") << "__device__ int f(int n, float* p) { float l[4] = {*p}; return n < 2 ? l[n] : "
                                      "f(n - 1, l) + f(n - 2, p); }"
                                   << "c[k] = f(k, c) + sin(double(c[0]));";
        QTest::newRow("asm")
            << ""
            << R"(asm volatile("{\n.reg .pred p;\nsetp.gt.s32 p, %1, 0;\n@p st.global.u32 [%0], %1;\n}\n" :: "l"(c), "r"(k)); c[9] = 1;)";
        QTest::newRow("dynamic") << "extern __shared__ float s[];"
                                 << "s[k] = 1; __syncthreads(); c[0] = __shfl_down_sync(~0U, s[0], 1);";
        QTest::newRow("two kernels")
            << "__global__ void other(float* c) { __shared__ float s[2]; s[int(*c)] = 1; *c = s[1]; }" << "c[k] = 1;";
        QTest::newRow("heap") << "" << "auto* p = (volatile float*)malloc(4 * k); p[k - 1] = 1;";
    }

    void whateverCompilesCanBeChecked() {
        QFETCH(QString, before);
        QFETCH(QString, body);
        const std::string text = (before + "\n__global__ void mine(float* c, int k) { " + body + " }").toStdString();
        CompiledKernel checked;
        QCOMPARE(errorOf([&] { checked = compileChecked({text, "mine", false, true}, 90); }), "");
        // The kernel's last access is tested, unless it may be of memory that no ledger lists.
        const QString ptx = asQString(checked.ptx);
        const QRegularExpression tested(R"(call checkAccess[^\n]*\n\s*st\.[^\n]*\s*(ret;|\$L__))");
        if (!body.contains("printf")) QCOMPARE(ptx.contains(tested), !body.contains("malloc"));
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
