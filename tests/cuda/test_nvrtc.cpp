#include "cuda/nvrtc.h"
#include "processes/process_kind.h"
#include "support/input_file.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// NVRTC needs no GPU, so this runs wherever the toolkit is installed.
class TestNvrtc : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyKindOfKernelCompiles() {
        ProgramCode everything{.fixedCount = 1, .timedCount = 1, .electric = true};
        for (int op = int(Op::Time) + 1; op <= int(Op::WrapAngle); ++op) {
            everything.instructions.push_back(
                {Op(op),
                 {everything.firstResult() + int(everything.instructions.size()) - 1, 0, ProgramCode::firstFixed}});
        }
        for (int kind = 0; kind < 6; ++kind) {
            everything.grids.push_back(
                {std::make_shared<Grid>(Grid{.rank = 1 + kind / 2, .cubic = kind % 2 == 1}), kind == 0});
            everything.instructions.push_back(
                {Op::Sample, {everything.firstResult() + int(everything.instructions.size()) - 1, 1, 2}, kind});
            everything.samples.push_back({kind, {{0}, {1, {1, 0, 0}}, {2, {2, 0, 0}}}});
            everything.instructions.resize(everything.instructions.size() + 2, {Op::Constant});
        }
        everything.outputs.assign(6, everything.firstResult() + int(everything.instructions.size()) - 1);
        const ProgramCode uniform{.fixedCount = 1, .outputs = std::vector(6, ProgramCode::firstFixed)};
        const ObserverCode observer{{.fixedCount = 1, .timedCount = 1, .outputs = {0, 1, 2, 3, 4, 5, 6, 7, 8}},
                                    {2, 1, true, 1}};
        using enum WallShape;
        const std::vector<WallShape> walls{Box, Sphere, Cylinder, Torus, Plane, Revolved, Mesh};
        std::vector<KernelSource> sources{birthKernelSource(uniform, false), snapshotKernelSource(observer, false),
                                          paintingKernelSource({uniform, true})};
        for (const KernelSpec& kernel :
             {KernelSpec{everything, false, true}, KernelSpec{everything, true, false},
              KernelSpec{uniform, false, false}, KernelSpec{uniform, true, true, Pusher::Vay},
              KernelSpec{uniform, true, false, Pusher::Boris, true},
              KernelSpec{{.fixedCount = coefficientLimit, .outputs = uniform.outputs},
                         true,
                         false,
                         Pusher::Boris,
                         true,
                         walls},
              KernelSpec{uniform, false, true, Pusher::HigueraCary, true, walls, {}, observer}})
            sources.push_back(pushKernelSource(kernel));
        const ProcessKind drag{.structName = "LinearDrag",
                               .header = readWholeFile("tests/processes/linear_drag.h", 10'000)};
        sources.push_back(
            pushKernelSource({.field = {.fixedCount = 1, .outputs = std::vector(8, ProgramCode::firstFixed)},
                              .processes = {&drag, &drag}}));
        const Simulation tallied = start(
            unitScene({R"(field.0={path="builtin:double-null.geqdsk"})", "source.0.position=[2, 0, 0]",
                       "run.stop=psi > 0.9", R"(tally=[{name="a", weight="mu", axes=[{of="pitch"}, {of="t"}]}])"}));
        sources.push_back(pushKernelSource(tallied.kernelSpec()));
        sources.push_back(snapshotKernelSource(tallied.kernelSpec().observer, true));
        const std::string gap = "field.0.E=[0, 0, 'if(z > 1, sin(t), 0)']";
        sources.push_back(paintingKernelSource(start(unitScene({gap})).kernelSpec()));
        sources.push_back(standInSource(start(unitScene({gap})).kernelSpec()).value_or(KernelSource{}));
        sources.push_back(pushKernelSource(
            start(unitScene({gap, "wall=[{shape='sphere', radius=2, action='reflect'}]"})).kernelSpec()));
        sources.push_back(pushKernelSource(start(unitScene({"run.dt=1", "source.0.emit_over=1"})).kernelSpec()));
        const KernelSpec centres =
            start(protonScene({"run={pusher='guiding-centre', stop='heating < 0'}", "field.0.E=[0, 0, 'sin(x)']",
                               "wall=[{shape='sphere', radius=2}]",
                               "collision=[{type='coulomb', species='electron', density=1e20, temperature='1 keV'}]"}))
                .kernelSpec();
        sources.insert(sources.end(), {pushKernelSource(centres), pushKernelSource(centres.forCentres())});
        sources.push_back(
            pushKernelSource(start(unitScene({"wall=[{shape='sphere', radius=2}]", "source.0.power=1"})).kernelSpec()));
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const std::vector<char> cubin = compileKernel(sources[i], i % 2 == 0 ? 90 : 75).cubin;
            QVERIFY(std::string_view(cubin.data(), cubin.size()).starts_with("\177ELF"));
        }
    }

    void aCardNewerThanTheToolkitGetsPtx() {
        const CompiledKernel compiled = compileKernel({"__global__ void nothing() {}", "nothing"}, 94);
        QVERIFY(compiled.cubin.empty());
        LARMOR_CONTAINS(compiled.ptx, ".target sm_90");
    }

    void tooOldAnArchitectureIsAnError() {
        QVERIFY_THROWS_EXCEPTION(Error, compileKernel({"__global__ void nothing() {}", "nothing"}, 11));
    }
};

LARMOR_TEST(TestNvrtc, QCoreApplication)
#include "test_nvrtc.moc"
