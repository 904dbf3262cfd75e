#include "schema/type_drift.h"

#include <algorithm>

namespace shim::schema {
namespace {

using Kinds = std::set<JsonKind>;

std::string kinds_text(const Kinds& kinds) {
  Names words;
  for (const auto kind : kinds) words.insert(word_for(kind));
  return words.empty() ? "null" : join(words, " or ");
}

bool covers(const Kinds& wide, const Kinds& narrow) {
  return std::all_of(narrow.begin(), narrow.end(), [&](JsonKind kind) {
    return std::any_of(wide.begin(), wide.end(), [&](JsonKind one) { return includes(one, kind); });
  });
}

/// The baseline has no shape for a field marked `extra`.
Kinds kinds_of(const Type& type) {
  if (!type.shape.empty()) return type.shape.kinds();
  return {type.kind == Type::kString ? JsonKind::kString : JsonKind::kAny};
}

bool kinds_agree(const Type& ours, Kinds now, const Place& place) {
  if (now.empty()) return false;
  if (ours.kind == Type::kUnion) {
    // Its variants and values are checked one by one, and a catch-all is our unknown arm.
    now.erase(JsonKind::kAny);
    return place.sent() || covers(kinds_of(ours), now);
  }
  const Kinds before = kinds_of(ours);
  // The free-form JSON that we send outside a table is always an object.
  if (place.sent() && before.contains(JsonKind::kAny)) return covers(now, {JsonKind::kObject});
  return place.sent() ? covers(now, before) : covers(before, now);
}

/// Codex's schema spells out an empty default in some releases and leaves it implied in others.
std::string stated_default(const Shape& shape) {
  static const Words kImplied = {"", "false", "0", "\"\"", "[]", "{}"};
  const std::string text = shape.default_text();
  return kImplied.contains(text) ? "" : text;
}

class Comparison {
public:
  explicit Comparison(Findings& findings) : findings_(findings) {}

  void compare(const Type& ours, const Shape& now, const Place& place, bool may_be_null = false) {
    if (!now.unsupported().empty()) {
      return findings_.review(
          place, cat("it cannot be checked: this use of `", now.unsupported(), "` is new to us"));
    }
    if (!kinds_agree(ours, now.kinds(), place)) {
      return findings_.breaking(place, cat("its type changed from ", kinds_text(kinds_of(ours)),
                                           " to ", kinds_text(now.kinds())));
    }
    if (ours.kind == Type::kRaw || now.kinds() == Kinds{JsonKind::kAny}) return;
    if (!place.sent() && !may_be_null && now.has(JsonKind::kNull)) {
      findings_.breaking(place, "it may now be null");
    }
    if (ours.shape.name() != now.name()) findings_.benign(ours.shape.name(), "(renamed)");
    compare_content(ours, now, place);
  }

private:
  void compare_content(const Type& ours, const Shape& now, const Place& place) {
    switch (ours.kind) {
      case Type::kString:
        if (place.sent() && !now.takes_any_string() && ours.shape.takes_any_string()) {
          findings_.review(place, cat("it now takes only ", join(now.values(), ", ")));
        }
        return;
      case Type::kArray:
        return compare_element(ours, now.items(), place.below("[]"));
      case Type::kMap:
        return compare_element(ours, now.entries(), place.below(".*"));
      case Type::kEnum:
        return compare_values(ours, now, place);
      case Type::kStruct:
        return compare_object(ours, now, place, {});
      case Type::kUnion:
        compare_values(ours, now, place);
        compare_variants(ours, now, place);
        for (const auto& field : ours.fields) compare_field(ours, field, now, place);
        return;
      default:
        return;
    }
  }

  void compare_element(const Type& holder, const Shape& now, const Place& place) {
    const Type& element = holder.element.front();
    if (now.empty()) return;
    // The values of a free-form table are of all kinds, so any limit on them is news.
    if (holder.kind == Type::kMap && element.kind == Type::kRaw && place.sent() &&
        !now.has(JsonKind::kAny)) {
      return findings_.review(place, cat("it now takes only ", kinds_text(now.kinds())));
    }
    compare(element, now, place);
  }

  void compare_values(const Type& ours, const Shape& now, const Place& place) {
    const Names values = now.values();
    // An enum that became a plain string says nothing about its values.
    if (values.empty() && now.takes_any_string()) return;
    for (const auto& value : ours.values) {
      if (!values.contains(value.name)) gone("value", value, place.below("", value));
    }
    compare_cases(ours, "value", ours.shape.values(), values, place);
  }

  void compare_variants(const Type& ours, const Shape& now, const Place& place) {
    const auto tag_field = ours.discriminator;
    const auto variants = now.variants(tag_field);
    for (const auto& [entry, type, optional] : ours.variants) {
      const auto found = variants.find(entry.name);
      if (found == variants.end()) {
        gone("variant", entry, place.below("", entry));
      } else if (tag_field.empty()) {
        compare(type, found->second, place.below(cat(".", entry.name), entry));
      } else {
        const Place inner = place.below(cat("(", tag_field, "=", entry.name, ")"), entry);
        compare_object(type, found->second, inner, tag_field);
      }
    }
    compare_cases(ours, "variant", names_of(ours.shape.variants(tag_field)), names_of(variants),
                  place);
  }

  void compare_cases(const Type& ours, std::string_view what, const Names& before, const Names& now,
                     const Place& place) {
    for (const auto name : without(before, now)) findings_.benign(ours.name, name);
    for (const auto name : without(now, before)) {
      if (!ours.branched) {
        findings_.benign(ours.name, name);
      } else if (!place.sent()) {
        findings_.review(place, cat("the ", what, " `", name, "` is new"));
      }
    }
  }

  void compare_object(const Type& ours, Shape now, const Place& place, std::string_view tag_field) {
    if (place.sent()) {
      now = now.fitting(sent_names(ours.fields, tag_field));
      compare_unsent(ours, now, place, tag_field);
    } else if (!tag_field.empty() && !now.required_names().contains(tag_field)) {
      findings_.breaking(place.below(cat(".", tag_field)), "the field turned optional");
    }
    for (const auto& field : ours.fields) compare_field(ours, field, now, place);
    findings_.benign(ours.name, ours.shape.field_names(), now.field_names());
  }

  /// What we leave out of an object must stay optional, and keep its meaning.
  void compare_unsent(const Type& ours, const Shape& now, const Place& place,
                      std::string_view tag_field) {
    const Names sent = sent_names(ours.fields, tag_field);
    for (const auto name : without(now.required_names(), sent)) {
      findings_.breaking(place.below(cat(".", name)), "the field must now be sent");
    }
    for (const auto name : without(ours.shape.field_names(), sent)) {
      compare_default(ours.shape.field(name), now.field(name), place.below(cat(".", name)));
    }
  }

  void compare_field(const Type& owner, const Member& field, const Shape& object,
                     const Place& outer) {
    const auto& name = field.entry.name;
    const Place place = outer.below(cat(".", name), field.entry);
    const Shape now = object.field(name);
    if (now.empty()) {
      const bool undeclared = field.entry.extra && !object.entries().empty();
      if (!undeclared && !field.entry.newer) findings_.breaking(place, "the field is gone");
      return;
    }
    const bool required = object.required_names().contains(name);
    if (place.sent() && required && field.optional) {
      findings_.breaking(place, "the field must now be sent");
    } else if (!place.sent() && !required && !field.optional) {
      findings_.breaking(place, "the field turned optional");
    } else if (required != owner.shape.required_names().contains(name)) {
      findings_.benign(owner.name, name);
    }
    if (field.optional) compare_default(field.type.shape, now, place);
    // A field that turned optional is nullable too; one finding says it.
    compare(field.type, now, place, field.optional || !required);
  }

  void compare_default(const Shape& before, const Shape& now, const Place& place) {
    if (before.empty() || now.empty() || stated_default(before) == stated_default(now)) return;
    const auto shown = [](const Shape& shape) {
      return shape.default_text().empty() ? "none" : shape.default_text();
    };
    findings_.review(place, cat("its default changed from ", shown(before), " to ", shown(now)));
  }

  void gone(std::string_view what, const Entry& entry, const Place& place) {
    if (!entry.newer) findings_.breaking(place, cat("the ", what, " `", entry.name, "` is gone"));
  }

  Findings& findings_;
};

}  // namespace

void compare_type(const Type& ours, const Shape& now, const Place& place, Findings& findings) {
  Comparison(findings).compare(ours, now, place);
}

}  // namespace shim::schema
