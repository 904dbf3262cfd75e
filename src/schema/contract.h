#pragma once

#include "schema/manifest.h"
#include "schema/schema.h"

namespace shim::schema {

struct Member;

/// What we read or write at one place in a message.
struct Type {
  enum Kind { kBoolean, kInteger, kNumber, kString, kRaw, kArray, kMap, kEnum, kStruct, kUnion };

  Kind kind = kRaw;
  /// The manifest's key for an enum, struct or union.
  std::string name;
  /// All that the schema allows here, used or not.
  Shape shape;
  /// The one type that an array or a map holds.
  std::vector<Type> element;
  /// The fields of a struct, or those that all variants of a union have.
  std::vector<Member> fields;
  std::vector<Member> variants;
  /// The values of an enum, or of a union that also takes plain strings.
  Entries values;
  /// See Shape::find_discriminator.
  std::string_view discriminator;
  bool branched = false;
};

/// A field or a variant.
struct Member {
  Entry entry;
  Type type;
  /// Whether we may leave it out of what we send, or do without it in what we receive.
  bool optional = false;
};

struct Method {
  const Channel* channel;
  Entry entry;
  std::optional<Type> params;
  std::optional<Type> response;
};

/// The manifest with its types looked up. The generator writes it out as C++, and the drift check
/// holds other schemas against it. It must not outlive its schema.
struct Contract {
  const Schema* schema;
  std::vector<Method> methods;
  Words stored;
  Words declined;
};

/// Fails, with a line a problem, if the manifest names what the schema lacks, omits what the schema
/// requires of us, or reaches a construct that has no C++ form.
Result<Contract> make_contract(const Manifest& manifest, const Schema& schema);

std::vector<const Method*> methods_of(const Contract& contract, const Channel& channel);

/// The fields of an object that we write, with its discriminator if it has one.
Names sent_names(const std::vector<Member>& fields, std::string_view discriminator);

}  // namespace shim::schema
