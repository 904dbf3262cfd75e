#include <filesystem>
#include <fstream>
#include <iostream>
#include <list>
#include <span>
#include <sstream>

#include "base/text.h"
#include "generate.h"
#include "reduce.h"

namespace shim::codegen {
namespace {

namespace fs = std::filesystem;
using Arguments = std::span<const std::string>;

constexpr std::string_view kUsage =
    "usage: shim-codegen generate SCHEMA OUT_FOLDER MANIFEST...\n"
    "       shim-codegen reduce SCHEMA_FOLDER RELEASE OUT_FILE MANIFEST...";

Result<std::string> read(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream text;
  if (!(text << file.rdbuf())) return Error{cat("cannot read ", path.string())};
  return text.str();
}

Result<> write(const fs::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) return Error{cat("cannot write ", path.string())};
  return {};
}

Result<schema::Manifest> read_manifest(Arguments paths) {
  std::list<std::string> kept;
  std::vector<schema::ManifestFile> files;
  for (const auto& path : paths) {
    const auto text = read(path);
    if (!text) return text.error();
    files.push_back({kept.emplace_back(fs::path(path).stem().string()), kept.emplace_back(*text)});
  }
  return schema::parse_manifest(files);
}

Result<> run_generate(const fs::path& schema_file, const fs::path& folder,
                      const schema::Manifest& manifest) {
  const auto text = read(schema_file);
  if (!text) return text.error();
  const auto reduced = schema::Schema::parse(*text);
  if (!reduced) return Error{cat(schema_file.string(), ": ", reduced.error().message)};
  const auto contract = schema::make_contract(manifest, **reduced);
  if (!contract) return contract.error();
  const auto generated = generate(*contract);
  if (!generated) return generated.error();
  const auto written = write(folder / "protocol.h", generated->header);
  return written ? write(folder / "protocol.cpp", generated->source) : written;
}

Result<> run_reduce(const fs::path& folder, std::string_view release, const fs::path& out,
                    const schema::Manifest& manifest) {
  const auto bundle = read(folder / schema::kBundleFile);
  if (!bundle) return bundle.error();
  const auto reduced = reduce(manifest, *bundle, release);
  return reduced ? write(out, *reduced) : reduced.error();
}

Result<> run(Arguments args) {
  const bool generating = args.size() > 3 && args[0] == "generate";
  const bool reducing = args.size() > 4 && args[0] == "reduce";
  if (!generating && !reducing) return Error{std::string(kUsage)};
  const auto manifest = read_manifest(args.subspan(generating ? 3 : 4));
  if (!manifest) return manifest.error();
  return generating ? run_generate(args[1], args[2], *manifest)
                    : run_reduce(args[1], args[2], args[3], *manifest);
}

}  // namespace
}  // namespace shim::codegen

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const auto outcome = shim::codegen::run(args);
  if (!outcome) std::cerr << outcome.error().message << '\n';
  return outcome ? 0 : 1;
}
