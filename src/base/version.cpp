#include "base/version.h"

namespace shim {

std::string_view program_version() { return SHIM_VERSION; }

}  // namespace shim
