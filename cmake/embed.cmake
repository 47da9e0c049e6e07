# Run with -P: writes OUTPUT, a C++ table of the FILES, which are named relative to ROOT. All are text but those of netCDF.
set(rows "")
foreach(name IN LISTS FILES)
  if(name MATCHES "\\.nc$")
    file(READ ${ROOT}/${name} digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
    string(APPEND rows "{\"${name}\", \"${escaped}\"sv},\n")
    continue()
  endif()
  file(READ ${ROOT}/${name} text)
  string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/resources.h\"
using namespace std::string_view_literals;
std::span<const larmor::Resource> larmor::resources() {
static constexpr Resource table[] = {\n${rows}};
return table;
}\n")
