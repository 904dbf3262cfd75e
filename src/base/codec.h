#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

// Conversion between JSON and C++ types. A type takes part through two functions in its namespace:
//   bool decode(const json::value&, T&, const Path&);
//   void encode(const T&, json::value&);
namespace shim {

/// Where in a document the decoder is. It costs nothing until something fails.
class Path {
public:
  explicit Path(Error& failure) : failure_(&failure) {}

  Path operator/(std::string_view key) const { return {this, key, 0}; }
  Path operator[](std::size_t index) const { return {this, {}, index}; }

  /// Records `problem` with this path, and returns false.
  bool fail(std::string_view problem) const;
  bool expected(std::string_view what, const json::value& found) const;

private:
  Path(const Path* parent, std::string_view key, std::size_t index)
      : failure_(parent->failure_), parent_(parent), key_(key), index_(index) {}

  std::string text() const;

  Error* failure_;
  const Path* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = 0;
};

bool decode(const json::value& value, bool& out, const Path& path);
bool decode(const json::value& value, std::int64_t& out, const Path& path);
bool decode(const json::value& value, double& out, const Path& path);
bool decode(const json::value& value, std::string& out, const Path& path);
bool decode(const json::value& value, json::object& out, const Path& path);
bool decode(const json::value& value, json::value& out, const Path& path);

template <class T>
bool decode(const json::value& value, std::optional<T>& out, const Path& path) {
  out.reset();
  return value.is_null() || decode(value, out.emplace(), path);
}

template <class T>
bool decode(const json::value& value, std::vector<T>& out, const Path& path) {
  const auto* array = value.if_array();
  if (array == nullptr) return path.expected("an array", value);
  out.resize(array->size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (!decode((*array)[i], out[i], path[i])) return false;
  }
  return true;
}

template <class T>
bool decode(const json::value& value, std::map<std::string, T>& out, const Path& path) {
  const auto* object = value.if_object();
  if (object == nullptr) return path.expected("an object", value);
  for (const auto& entry : *object) {
    if (!decode(entry.value(), out[std::string(entry.key())], path / entry.key())) return false;
  }
  return true;
}

/// Reads the members of one object, and ignores those that it is not asked for:
///   ObjectReader in(value, path);
///   return in && in.required("id", out.id) && in.optional("name", out.name);
class ObjectReader {
public:
  ObjectReader(const json::value& value, const Path& path) : value_(value), path_(path) {}

  explicit operator bool() const {
    return value_.is_object() || path_.expected("an object", value_);
  }

  template <class T>
  bool required(std::string_view key, T& out) const {
    const auto* found = value_.get_object().if_contains(key);
    return found == nullptr ? (path_ / key).fail("is missing") : decode(*found, out, path_ / key);
  }

  /// An absent or null member leaves `out` as it is.
  template <class T>
  bool optional(std::string_view key, T& out) const {
    const auto* found = member(value_, key);
    return found == nullptr || decode(*found, out, path_ / key);
  }

private:
  const json::value& value_;
  const Path& path_;
};

template <class T>
Result<T> decode_as(const json::value& value) {
  Error failure;
  T out{};
  if (!decode(value, out, Path(failure))) return failure;
  return out;
}

inline void encode(bool value, json::value& out) { out = value; }
inline void encode(std::int64_t value, json::value& out) { out = value; }
inline void encode(double value, json::value& out) { out = value; }
inline void encode(const std::string& value, json::value& out) { out = value; }
inline void encode(const json::object& value, json::value& out) { out = value; }
inline void encode(const json::value& value, json::value& out) { out = value; }

template <class T>
void encode(const std::vector<T>& values, json::value& out);
template <class T>
void encode(const std::map<std::string, T>& values, json::value& out);

template <class T>
void encode(const std::optional<T>& value, json::value& out) {
  if (value) encode(*value, out);
}

template <class T>
void encode(const std::vector<T>& values, json::value& out) {
  auto& array = out.emplace_array();
  for (const auto& value : values) encode(value, array.emplace_back(nullptr));
}

template <class T>
void encode(const std::map<std::string, T>& values, json::value& out) {
  auto& object = out.emplace_object();
  for (const auto& [key, value] : values) encode(value, object[key]);
}

/// Writes the members of one object, in order, and leaves out empty optionals.
class ObjectWriter {
public:
  explicit ObjectWriter(json::value& out) : object_(out.emplace_object()) {}

  template <class T>
  ObjectWriter& put(std::string_view key, const T& value) {
    encode(value, object_[key]);
    return *this;
  }

  template <class T>
  ObjectWriter& put(std::string_view key, const std::optional<T>& value) {
    return value ? put(key, *value) : *this;
  }

  ObjectWriter& put(std::string_view key, std::string_view value) {
    object_[key] = value;
    return *this;
  }

  ObjectWriter& put(std::string_view key, const char* value) {
    return put(key, std::string_view(value));
  }

private:
  json::object& object_;
};

template <class T>
json::value encoded(const T& value) {
  json::value out;
  encode(value, out);
  return out;
}

}  // namespace shim
