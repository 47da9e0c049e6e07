#include "cuda/nvrtc.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <memory>

#include "formula/cuda_source.h"
#include "support/error.h"
#include "support/resources.h"

namespace larmor {
namespace {

/// NVRTC is opened at run time, so that the program starts on a machine without it.
void* openNvrtc() {
    const std::string name = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
    for (const std::string& path : {name, LARMOR_CUDA_LIBRARY_DIR "/" + name}) {
        if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
    }
    throw Error(fmt::format("{}, the CUDA Toolkit's run-time compiler, was not found", name));
}

struct Nvrtc {
    void* library = openNvrtc();

    template <class Function>
    Function find(const char* name) const {
        void* symbol = dlsym(library, name);
        if (symbol == nullptr) throw Error(fmt::format("the NVRTC library lacks {}", name));
        return reinterpret_cast<Function>(symbol);
    }

#define LARMOR_FIND(name) find<decltype(&(name))>(#name)
    decltype(&nvrtcCreateProgram) create = LARMOR_FIND(nvrtcCreateProgram);
    decltype(&nvrtcDestroyProgram) destroy = LARMOR_FIND(nvrtcDestroyProgram);
    decltype(&nvrtcCompileProgram) compile = LARMOR_FIND(nvrtcCompileProgram);
    decltype(&nvrtcGetProgramLogSize) logSize = LARMOR_FIND(nvrtcGetProgramLogSize);
    decltype(&nvrtcGetProgramLog) log = LARMOR_FIND(nvrtcGetProgramLog);
    decltype(&nvrtcGetCUBINSize) cubinSize = LARMOR_FIND(nvrtcGetCUBINSize);
    decltype(&nvrtcGetCUBIN) cubin = LARMOR_FIND(nvrtcGetCUBIN);
    decltype(&nvrtcGetErrorString) errorText = LARMOR_FIND(nvrtcGetErrorString);
#undef LARMOR_FIND

    void check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) throw Error(fmt::format("NVRTC failed: {}", errorText(result)));
    }
};

const Nvrtc& nvrtc() {
    static const Nvrtc library;
    return library;
}

std::string kernelSource(const KernelSpec& kernel) {
    // A short step fits in 40 registers, which leaves enough threads to hide the latency of memory. Left to
    // itself, the compiler spends another 8 on keeping addresses.
    const bool isShort = !kernel.float64 && kernel.field.stepCost() < 100;
    return fmt::format(
        "#include \"cuda/push.cuh\"\n"
        "#include \"physics/operations.h\"\n"
        "using namespace larmor;\n"
        "using Real = {};\n\n{}\n"
        "extern \"C\" __global__ void {}\n"
        "push(const __grid_constant__ PushArguments<Real> arguments, const __grid_constant__ SceneField field) {{\n"
        "    pushParticles<{}>(arguments, field);\n"
        "}}\n",
        kernel.float64 ? "double" : "float", cudaFieldSource(kernel.field), isShort ? "__maxnreg__(40)" : "",
        kernel.relativistic);
}

nvrtcProgram createProgram(const std::string& source) {
    constexpr std::string_view folder = "compute/";
    std::vector<const char*> names;
    std::vector<const char*> headers;
    for (const Resource& resource : resources()) {
        if (!resource.path.starts_with(folder)) continue;
        names.push_back(resource.path.data() + folder.size());
        headers.push_back(resource.text.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): ends in a zero
    }
    nvrtcProgram program = nullptr;
    nvrtc().check(nvrtc().create(&program, source.c_str(), "push.cu", int(names.size()), headers.data(), names.data()));
    return program;
}

}  // namespace

void requireNvrtc() {
    nvrtc();
}

std::vector<char> compilePushKernel(const KernelSpec& kernel, int architecture) {
    const Nvrtc& api = nvrtc();
    const auto destroy = [&](nvrtcProgram program) { api.destroy(&program); };
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, decltype(destroy)> program(
        createProgram(kernelSource(kernel)), destroy);

    // The last three touch only float32, where they cost 2 ulp and save a third of a dipole's instructions.
    const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
    const std::array options{target.c_str(), "--std=c++20",      "-default-device",
                             "--ftz=true",   "--prec-div=false", "--prec-sqrt=false"};
    std::size_t size = 0;
    if (api.compile(program.get(), int(options.size()), options.data()) != NVRTC_SUCCESS) {
        api.check(api.logSize(program.get(), &size));
        std::vector<char> log(size);
        api.check(api.log(program.get(), log.data()));
        throw Error(fmt::format("NVRTC could not compile the kernel for sm_{}: {}", architecture, log.data()));
    }
    api.check(api.cubinSize(program.get(), &size));
    std::vector<char> cubin(size);
    api.check(api.cubin(program.get(), cubin.data()));
    return cubin;
}

}  // namespace larmor
