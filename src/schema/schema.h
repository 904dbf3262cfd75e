#pragma once

#include <memory>

#include "schema/channel.h"
#include "schema/shape.h"

namespace shim::schema {

/// The one file of `codex app-server generate-json-schema` that holds every definition.
inline constexpr std::string_view kBundleFile = "codex_app_server_protocol.schemas.json";

/// Most definitions lie in this member of `definitions`.
inline constexpr std::string_view kNestedGroup = "v2";

/// The member of the reduced schema that names the release that it came from.
inline constexpr std::string_view kReleaseKey = "codexVersion";

/// app-server's JSON Schema, whole or reduced.
class Schema {
public:
  using Visited = std::set<const json::value*>;

  /// Shapes point to their schema, so it has a fixed address.
  static Result<std::unique_ptr<Schema>> parse(std::string_view text);
  static Result<std::unique_ptr<Schema>> from(json::value document);

  const json::value& document() const { return document_; }

  /// The Codex release that a reduced schema came from.
  std::string_view release() const;

  /// Whole messages, by method.
  std::map<std::string_view, Shape> messages(const Channel& channel) const;

  /// The definition of this name; empty if there is none.
  Shape definition(std::string_view name) const;

  Names definition_names() const;

  /// The definition that `response_name` gives for this request.
  Shape response_to(std::string_view method, const Shape& params) const;

  Shape shape_of(const Constraints& constraints) const;

  /// Adds to `visited` each subschema that is consulted from now on; null stops that.
  void trace(Visited* visited) { visited_ = visited; }

private:
  std::vector<const json::object*> definition_groups() const;
  Forms expand(const json::value& subschema, Constraints& within) const;
  Forms expand_reference(std::string_view reference, Constraints& within) const;

  json::value document_;
  Visited* visited_ = nullptr;
};

/// The schema pairs a request with its response by name alone: XParams goes with XResponse. For a
/// method with no params, X is the method's own name.
std::string response_name(std::string_view method, std::string_view params);

}  // namespace shim::schema
