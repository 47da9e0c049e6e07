# Run with -P: writes OUTPUT, a C++ table of the text FILES, which are named relative to ROOT.
set(rows "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} text)
  string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/resources.h\"
using namespace std::string_view_literals;
std::span<const larmor::Resource> larmor::resources() {
static constexpr Resource table[] = {\n${rows}};
return table;
}\n")
