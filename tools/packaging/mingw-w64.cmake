# A CMake toolchain that builds for 64-bit Windows with mingw-w64, from this machine's headers.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# The libraries are used as headers alone, but /usr/include holds Linux's C library too. So a folder
# gets links to just those headers, and a package file that stands in for each library's own.
set(borrowed ${CMAKE_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed}/include)

function(borrow package target)
  foreach(entry ${ARGN})
    file(CREATE_LINK /usr/include/${entry} ${borrowed}/include/${entry} SYMBOLIC)
  endforeach()
  file(CONFIGURE OUTPUT ${borrowed}/${package}Config.cmake CONTENT [[
if(NOT TARGET @target@)
  add_library(@target@ INTERFACE IMPORTED)
  target_include_directories(@target@ INTERFACE "@borrowed@/include")
endif()
]] @ONLY)
  file(CONFIGURE OUTPUT ${borrowed}/${package}ConfigVersion.cmake
    CONTENT "set(PACKAGE_VERSION_COMPATIBLE TRUE)\n")
  set(${package}_DIR ${borrowed} PARENT_SCOPE)
endfunction()

borrow(Boost Boost::headers boost)
borrow(cxxopts cxxopts::cxxopts cxxopts.hpp)
borrow(tomlplusplus tomlplusplus::tomlplusplus toml++)

# toml++ spells it with a capital, which only Windows forgives.
file(CONFIGURE OUTPUT ${borrowed}/include/Windows.h CONTENT "#include <windows.h>\n")

# libstdc++ 12.2 reads a narrow path in the C locale, yet gives it back as UTF-8, so no name
# beyond ASCII would survive. A copy of that header, with UTF-8 both ways, comes first.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include/c++/bits/fs_path.h
  OUTPUT_VARIABLE header OUTPUT_STRIP_TRAILING_WHITESPACE)
file(READ ${header} text)
string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>"
  "_UCvt : std::codecvt_utf8_utf16<wchar_t>" text "${text}")
file(CONFIGURE OUTPUT ${borrowed}/include/bits/fs_path.h CONTENT "@text@" @ONLY)
