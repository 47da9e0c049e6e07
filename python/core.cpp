// larmor._core. The package's Python files give it its names and its documentation.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/command_line.h"
#include "cli/run_summary.h"
#include "formats/importer.h"
#include "output/reported_particle.h"
#include "scene/loader.h"
#include "scene/writer.h"
#include "script/session.h"
#include "simulation/field_sampler.h"

namespace nb = nanobind;

namespace larmor {
namespace {

using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

NumberArray numbersOf(const Numbers& array) {
    return {{array.data(), array.size()}, {array.shape_ptr(), array.shape_ptr() + array.ndim()}};
}

std::optional<NumberArray> numbersOf(const std::optional<Numbers>& array) {
    return array ? std::optional(numbersOf(*array)) : std::nullopt;
}

template <class Owned>
nb::capsule ownerOf(std::unique_ptr<Owned> owned) {
    return {owned.release(), [](void* pointer) noexcept { delete static_cast<Owned*>(pointer); }};
}

template <class Item>
nb::object toNumPy(std::vector<Item> items) {
    auto owned = std::make_unique<std::vector<Item>>(std::move(items));
    Item* data = owned->data();
    const std::size_t size = owned->size();
    return nb::ndarray<nb::numpy, Item>(data, {size}, ownerOf(std::move(owned))).cast();
}

nb::dict toPython(Columns columns) {
    nb::dict all;
    all["id"] = toNumPy(std::move(columns.id));
    all["source"] = toNumPy(std::move(columns.source));
    all["status"] = toNumPy(std::move(columns.status));
    for (std::size_t i = 0; i < columns.names.size(); ++i)
        all[columns.names[i].c_str()] = toNumPy(std::move(columns.values[i]));
    return all;
}

nb::dict toPython(std::vector<std::pair<std::string, Table>> tables) {
    nb::dict all;
    for (auto& [name, table] : tables) {
        nb::list columns;
        for (const TableColumn& column : table.columns)
            columns.append(nb::make_tuple(column.name, column.label, column.unit, column.bins, column.logarithmic));
        all[name.c_str()] = nb::make_tuple(columns, toNumPy(std::move(table.values)), table.note, table.leavesSomeOut);
    }
    return all;
}

nb::list toPython(std::vector<std::pair<std::string, WallLoad>> loads) {
    nb::list all;
    for (auto& [name, load] : loads) {
        const IndexedMesh& mesh = *load.faces.mesh;
        std::vector<double> vertices, areas;
        std::vector<int> triangles;
        for (const Vec3f& own : std::span(mesh.vertices, mesh.vertexCount())) {
            const auto [x, y, z] = load.faces.toScene(convert<double>(own));
            vertices.insert(vertices.end(), {x, y, z});
        }
        for (int face = 0; const auto& [a, b, c] : std::span(mesh.triangles, mesh.count)) {
            triangles.insert(triangles.end(), {a, b, c});
            areas.push_back(load.faces.areaOf(face++));
        }
        all.append(nb::make_tuple(name, toNumPy(std::move(vertices)), toNumPy(std::move(triangles)),
                                  toNumPy(std::move(areas)), toNumPy(std::move(load.density)),
                                  toNumPy(std::move(load.error))));
    }
    return all;
}

/// While it lives, other Python threads run. As a function, it reports progress and lets Ctrl-C through.
class WithoutGil {
public:
    explicit WithoutGil(nb::handle progress = nb::none()) : progress_(progress) {}

    void operator()(double share) {
        constexpr double secondsApart = 0.05;
        if (sinceLast_.seconds() < secondsApart) return;
        const nb::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        if (!progress_.is_none()) progress_(share);
        sinceLast_.lap();
    }

private:
    nb::handle progress_;
    Stopwatch sinceLast_;
    ImportWatcher imports_{[this](const std::string& /*path*/, double share) {
        if (share < 1) (*this)(0);
    }};
    nb::gil_scoped_release released_;
};

/// A session that refuses a second thread.
class SharedSession {
public:
    SharedSession(const EditedScene& scene, const LaunchSettings& launch) : session_(scene, launch) {}

    template <class Work>
    auto use(const Work& work, nb::handle progress = nb::none()) {
        if (busy_) throw Error("this simulation is in use by another thread");
        const Busy busy(busy_);
        WithoutGil watch(progress);
        return work(session_, Session::Progress(std::ref(watch)));
    }

private:
    /// The GIL guards the flag.
    struct Busy {
        explicit Busy(bool& own) : flag(own = true) {}
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { flag = false; }

        bool& flag;
    };

    Session session_;
    bool busy_ = false;
};

nb::tuple runToEnd(SharedSession& shared, const Keeping& keeping, nb::handle progress) {
    std::string summary;
    std::vector<double> limiter;
    bool normalized = false;
    Kept kept = shared.use(
        [&](Session& session, const Session::Progress& watch) {
            const Model& model = session.simulation().model();
            normalized = model.normalized;
            if (const Profile* outline = model.limiter()) {
                for (const auto& [r, z] : std::span(outline->corner, outline->corners))
                    limiter.insert(limiter.end(), {r, z});
            }
            Keeping own = keeping;
            own.options.launch = session.simulation().launch();
            return session.run(own, watch, [&](Run& run) {
                summary = summaryOf(run, own.options, watch).dump(-1, ' ', false, JsonValue::error_handler_t::replace);
            });
        },
        progress);
    return nb::make_tuple(summary, toPython(std::move(kept.particles)), toPython(std::move(kept.orbits)),
                          toPython(std::move(kept.hits)), toPython(std::move(kept.tallies)),
                          toPython(std::move(kept.plots)), toNumPy(std::move(limiter)), normalized,
                          toPython(std::move(kept.loads)));
}

nb::object liveColumn(SharedSession& shared, const std::string& name) {
    const LiveColumn column = shared.use([&](Session& session, const auto& /*watch*/) { return session.column(name); });
    const nb::dlpack::dtype type = column.type == NumberType::Float64   ? nb::dtype<double>()
                                   : column.type == NumberType::Float32 ? nb::dtype<float>()
                                                                        : nb::dtype<std::uint8_t>();
    const nb::capsule owner = ownerOf(std::make_unique<std::shared_ptr<void>>(column.memory));
    const auto size = std::size_t(column.count);
    if (!column.device)
        return nb::ndarray<nb::numpy>(column.memory.get(), {size}, owner, {}, type, nb::device::cpu::value).cast();
    return nb::ndarray<nb::array_api>(column.memory.get(), {size}, owner, {}, type, nb::device::cuda::value,
                                      *column.device)
        .cast();
}

/// E and then B, for each point.
nb::object fieldAt(const EditedScene& shared, const Numbers& points, double time) {
    const NumberArray places = numbersOf(points);
    checkArray("points", places, {points.size() / 3, 3});
    std::vector<double> values;
    {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): without the GIL, a thread may edit the original
        const EditedScene scene = shared;
        WithoutGil watch;
        const Model model = Simulation::modelForField(scene.scene(), time);
        FieldSampler sampler(model);
        values.reserve(2 * places.values.size());
        for (std::size_t i = 0; i < places.values.size(); i += 3) {
            const auto [e, b, g] = sampler.at({places.values[i], places.values[i + 1], places.values[i + 2]}, time);
            values.insert(values.end(), {e.x, e.y, e.z, b.x, b.y, b.z});
            if (i % 3072 == 0) watch(0);
        }
    }
    return toNumPy(std::move(values));
}

void defineScene(nb::module_& module) {
    const auto checked = [](const auto& read) {
        const WithoutGil watch;
        EditedScene scene = read();
        buildModel(scene.scene());
        return scene;
    };
    nb::class_<EditedScene>(module, "Scene")
        .def(nb::init<const EditedScene&>())
        .def_static("open", [=](const std::string& name) { return checked([&] { return EditedScene::open(name); }); })
        .def_static("from_text",
                    [=](const std::string& text, bool check) {
                        return check ? checked([&] { return EditedScene::fromText(text); })
                                     : EditedScene::fromText(text);
                    })
        .def("set", &EditedScene::set)
        .def("text", [](const EditedScene& scene) { return writeScene(scene.scene()); })
        .def("set_particles",
             [](EditedScene& scene, std::size_t source, const Numbers& position, const Numbers& velocity,
                const std::optional<Numbers>& weight, const std::optional<Numbers>& time,
                const std::optional<Numbers>& centre) {
                 return scene.setParticles(source, numbersOf(position), numbersOf(velocity), numbersOf(weight),
                                           numbersOf(time), numbersOf(centre));
             })
        .def("set_map",
             [](EditedScene& scene, std::optional<std::size_t> field, const std::vector<Numbers>& axes,
                const std::optional<Numbers>& electric, const std::optional<Numbers>& magnetic) {
                 std::vector<NumberArray> planes(axes.size());
                 std::ranges::transform(axes, planes.begin(), [](const Numbers& axis) { return numbersOf(axis); });
                 return scene.addMap(planes, numbersOf(electric), numbersOf(magnetic), field);
             })
        .def("field", &fieldAt);
}

void defineSession(nb::module_& module) {
    // Each takes its own copy of a scene before it lets other threads run.
    const auto taking = [](void (Session::*change)(const EditedScene&)) {
        return [change](SharedSession& shared, EditedScene scene) {
            shared.use([&](Session& session, const auto& /*watch*/) { (session.*change)(scene); });
        };
    };
    nb::class_<SharedSession>(module, "Session")
        .def("__init__",
             // NOLINTNEXTLINE(performance-unnecessary-value-param): without the GIL, a thread may edit the original
             [](SharedSession* place, EditedScene scene, const std::string& backend, int device, int threads) {
                 const WithoutGil watch;
                 new (place) SharedSession(scene, launchFor(backend, device, threads));
             })
        .def("restart", taking(&Session::restart))
        .def("update", taking(&Session::update))
        .def("advance",
             [](SharedSession& shared, Count steps, const std::optional<nb::callable>& progress) {
                 shared.use([&](Session& session, const auto& watch) { session.advance(steps, watch); },
                            progress ? nb::handle(*progress) : nb::none());
             })
        .def("run",
             [](SharedSession& shared, std::optional<Count> every, const std::string& ids, std::optional<Count> sample,
                bool details, bool hits, bool plots, bool measure, bool checkAccuracy,
                const std::optional<nb::callable>& progress) {
                 const OutputChoice choice{.details = details, .subset = {.ids = ids, .sample = sample}};
                 return runToEnd(
                     shared,
                     {{.every = every, .choice = choice, .measure = measure, .checkAccuracy = checkAccuracy},
                      hits,
                      plots},
                     progress ? nb::handle(*progress) : nb::none());
             })
        .def("particles",
             [](SharedSession& shared, bool details) {
                 return toPython(shared.use([&](Session& session, const auto& watch) {
                     return session.particles({.details = details}, watch);
                 }));
             })
        .def("column", &liveColumn)
        .def("state",
             [](SharedSession& shared) {
                 const auto [step, time, dt, backend] = shared.use([](Session& session, const auto& /*watch*/) {
                     Simulation& simulation = session.simulation();
                     return std::tuple(simulation.step(), simulation.time(), simulation.plan().dt,
                                       simulation.backend().name());
                 });
                 return nb::make_tuple(step, time, dt, backend);
             })
        .def("warnings",
             [](SharedSession& shared) {
                 return shared.use([](Session& session, const auto& /*watch*/) {
                     session.simulation().review();
                     return session.simulation().warnings();
                 });
             })
        .def("rest", [](SharedSession& shared) {
            constexpr std::size_t worthKeeping = 64 << 20;
            shared.use([](Session& session, const auto& /*watch*/) {
                if (session.simulation().store().layout.bytes() > worthKeeping) session.simulation().dropParticles();
            });
        });
}

void defineModule(nb::module_& module) {
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (const InputError& error) {
            PyErr_SetString(PyExc_ValueError, error.what());
        }
    });
    nb::set_leak_warnings(false);  // a notebook's variables outlive the module
    defineScene(module);
    defineSession(module);
    module.attr("version") = LARMOR_VERSION;
    module.attr("statuses") = std::vector<std::string>(statusNames.begin(), statusNames.end());
    module.def("gallery", &builtInSceneNames);
    module.def("main", [](const std::vector<nb::bytes>& words) {
        std::vector<const char*> arguments(words.size());
        std::ranges::transform(words, arguments.begin(), &nb::bytes::c_str);
        const int status = runCommandLine(int(arguments.size()), arguments.data());
        std::fflush(stdout);
        return status;
    });
}

}  // namespace
}  // namespace larmor

NB_MODULE(_core, module) {
    larmor::defineModule(module);
}
