#include "cuda/nvrtc.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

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
    decltype(&nvrtcGetPTXSize) ptxSize = LARMOR_FIND(nvrtcGetPTXSize);
    decltype(&nvrtcGetPTX) ptx = LARMOR_FIND(nvrtcGetPTX);
    decltype(&nvrtcAddNameExpression) addName = LARMOR_FIND(nvrtcAddNameExpression);
    decltype(&nvrtcGetLoweredName) symbolOf = LARMOR_FIND(nvrtcGetLoweredName);
    decltype(&nvrtcGetErrorString) errorText = LARMOR_FIND(nvrtcGetErrorString);
    decltype(&nvrtcGetNumSupportedArchs) architectureCount = LARMOR_FIND(nvrtcGetNumSupportedArchs);
    decltype(&nvrtcGetSupportedArchs) architectures = LARMOR_FIND(nvrtcGetSupportedArchs);
#undef LARMOR_FIND

    void check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) throw Error(fmt::format("NVRTC failed: {}", errorText(result)));
    }

    /// One of a program's products: its log, its PTX or its machine code.
    std::vector<char> read(nvrtcProgram program, decltype(logSize) sizeOf, decltype(log) copy) const {
        std::size_t size = 0;
        check(sizeOf(program, &size));
        std::vector<char> bytes(size);
        if (size > 0) check(copy(program, bytes.data()));
        return bytes;
    }
};

const Nvrtc& nvrtc() {
    static const Nvrtc library;
    return library;
}

/// A card that is newer than the toolkit gets the PTX of the last one before it, which its driver compiles.
std::string targetFor(int architecture) {
    int count = 0;
    nvrtc().check(nvrtc().architectureCount(&count));
    std::vector<int> known(count);
    nvrtc().check(nvrtc().architectures(known.data()));
    std::erase_if(known, [&](int each) { return each > architecture; });
    const int nearest = known.empty() ? architecture : std::ranges::max(known);
    return fmt::format("--gpu-architecture={}_{}", nearest == architecture ? "sm" : "compute", nearest);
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
    nvrtc().check(
        nvrtc().create(&program, source.c_str(), "kernel.cu", int(names.size()), headers.data(), names.data()));
    return program;
}

}  // namespace

void requireNvrtc() {
    nvrtc();
}

CompiledKernel compileKernel(const KernelSource& source, int architecture) {
    const Nvrtc& api = nvrtc();
    const auto destroy = [&](nvrtcProgram program) { api.destroy(&program); };
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, decltype(destroy)> owner(createProgram(source.text),
                                                                                        destroy);
    nvrtcProgram program = owner.get();
    api.check(api.addName(program, source.name.c_str()));

    const std::string target = targetFor(architecture);
    std::vector options{target.c_str(), "--std=c++20", "-default-device", "-minimal"};
    if (source.fastFloat32) options.insert(options.end(), {"--ftz=true", "--prec-div=false", "--prec-sqrt=false"});
    if (api.compile(program, int(options.size()), options.data()) != NVRTC_SUCCESS) {
        throw Error(fmt::format("NVRTC could not compile the kernel for sm_{}: {}", architecture,
                                api.read(program, api.logSize, api.log).data()));
    }
    const char* symbol = nullptr;
    api.check(api.symbolOf(program, source.name.c_str(), &symbol));
    return {api.read(program, api.cubinSize, api.cubin), symbol, api.read(program, api.ptxSize, api.ptx).data()};
}

}  // namespace larmor
