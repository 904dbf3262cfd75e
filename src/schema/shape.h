#pragma once

#include <string>

#include "schema/form.h"

namespace shim::schema {

class Schema;

/// Everything that a schema allows at one place in a message. It must not outlive its Schema.
class Shape {
public:
  Shape() = default;
  Shape(const Schema& schema, Forms forms) : schema_(&schema), forms_(std::move(forms)) {}

  bool empty() const { return forms_.empty(); }
  bool has(JsonKind kind) const;
  /// The kinds that it allows, other than null.
  std::set<JsonKind> kinds() const;
  Shape only(JsonKind kind) const;
  /// Each form by itself.
  std::vector<Shape> alternatives() const;

  /// The name of its definition; empty for a shape that is written in place.
  std::string_view name() const;
  std::string_view unsupported() const;
  /// Its default as JSON text; empty if there is none, or it is null.
  std::string default_text() const;
  /// The strings that its enums list.
  Names values() const;
  bool takes_any_string() const;

  /// The fields that any of its forms declares.
  Names field_names() const;
  /// The fields that all of its object forms require.
  Names required_names() const;
  /// The shape of one field; empty if no form declares it.
  Shape field(std::string_view name) const;
  Shape items() const;
  /// Its undeclared members; empty unless `additionalProperties` allows them outright.
  Shape entries() const;

  /// The field whose value tells its object forms apart. Empty if there is none: then the forms of
  /// a union are `{"tag": {...}}`.
  std::string_view find_discriminator() const;
  /// By tag, the objects that hold each variant's fields.
  std::map<std::string_view, Shape> variants(std::string_view discriminator) const;

  /// The object form that best fits a message with these fields.
  Shape fitting(const Names& sent) const;

private:
  void add(const Shape& more);
  Shape below(Constraints Form::*part) const;

  const Schema* schema_ = nullptr;
  Forms forms_;
};

/// The tags of variants, or the methods of messages.
Names names_of(const std::map<std::string_view, Shape>& shapes);

}  // namespace shim::schema
