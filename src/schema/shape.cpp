#include "schema/shape.h"

#include <algorithm>

#include "schema/schema.h"

namespace shim::schema {

void Shape::add(const Shape& more) {
  if (schema_ == nullptr) schema_ = more.schema_;
  forms_.insert(forms_.end(), more.forms_.begin(), more.forms_.end());
}

bool Shape::has(JsonKind kind) const {
  return std::any_of(forms_.begin(), forms_.end(),
                     [&](const Form& form) { return form.kind == kind; });
}

std::set<JsonKind> Shape::kinds() const {
  std::set<JsonKind> kinds;
  for (const auto& form : forms_) kinds.insert(form.kind);
  kinds.erase(JsonKind::kNull);
  return kinds;
}

Shape Shape::only(JsonKind kind) const {
  Shape kept = *this;
  std::erase_if(kept.forms_, [&](const Form& form) { return form.kind != kind; });
  return kept;
}

std::vector<Shape> Shape::alternatives() const {
  std::vector<Shape> shapes;
  shapes.reserve(forms_.size());
  for (const auto& form : forms_) shapes.emplace_back(*schema_, Forms{form});
  return shapes;
}

std::string_view Shape::name() const {
  for (const auto& form : forms_) {
    if (!form.name.empty()) return form.name;
  }
  return {};
}

std::string_view Shape::unsupported() const {
  for (const auto& form : forms_) {
    if (!form.unsupported.empty()) return form.unsupported;
  }
  return {};
}

std::string Shape::default_text() const {
  for (const auto& form : forms_) {
    if (form.default_value != nullptr) return to_json(*form.default_value);
  }
  return {};
}

Names Shape::values() const {
  Names values;
  for (const auto& form : forms_) {
    if (form.values) values.insert(form.values->begin(), form.values->end());
  }
  return values;
}

bool Shape::takes_any_string() const {
  return std::any_of(forms_.begin(), forms_.end(), [](const Form& form) {
    return includes(form.kind, JsonKind::kString) && !form.values;
  });
}

Names Shape::field_names() const {
  Names names;
  for (const auto& form : forms_) {
    for (const auto& property : form.properties) names.insert(property.first);
  }
  return names;
}

Names Shape::required_names() const {
  std::optional<Names> common;
  for (const auto& form : forms_) {
    if (form.kind != JsonKind::kObject) continue;
    if (!common) common = form.required;
    std::erase_if(*common, [&](std::string_view name) { return !form.required.contains(name); });
  }
  return common.value_or(Names());
}

Shape Shape::field(std::string_view name) const {
  Shape field;
  for (const auto& form : forms_) {
    const auto found = form.properties.find(name);
    if (found != form.properties.end()) field.add(schema_->shape_of(found->second));
  }
  return field;
}

Shape Shape::below(Constraints Form::*part) const {
  Shape inner;
  for (const auto& form : forms_) {
    if (!(form.*part).empty()) inner.add(schema_->shape_of(form.*part));
  }
  return inner;
}

Shape Shape::items() const { return below(&Form::items); }

Shape Shape::entries() const { return below(&Form::entries); }

std::string_view Shape::find_discriminator() const {
  const auto objects = only(JsonKind::kObject).alternatives();
  for (const auto name : required_names()) {
    const auto has_one_value = [&](const Shape& one) {
      return one.field(name).values().size() == 1;
    };
    if (std::all_of(objects.begin(), objects.end(), has_one_value)) return name;
  }
  return {};
}

std::map<std::string_view, Shape> Shape::variants(std::string_view discriminator) const {
  std::map<std::string_view, Shape> variants;
  for (const auto& one : only(JsonKind::kObject).alternatives()) {
    if (!discriminator.empty()) {
      for (const auto tag : one.field(discriminator).values()) variants[tag].add(one);
    } else if (const auto tags = one.required_names(); tags.size() == 1) {
      variants[*tags.begin()].add(one.field(*tags.begin()));
    }
  }
  return variants;
}

Shape Shape::fitting(const Names& sent) const {
  const auto objects = only(JsonKind::kObject).alternatives();
  const auto misfit = [&](const Shape& one) {
    return without(sent, one.field_names()).size() + without(one.required_names(), sent).size();
  };
  const auto best = std::min_element(objects.begin(), objects.end(),
                                     [&](auto& a, auto& b) { return misfit(a) < misfit(b); });
  return best == objects.end() ? Shape() : *best;
}

Names names_of(const std::map<std::string_view, Shape>& shapes) {
  Names names;
  for (const auto& shape : shapes) names.insert(shape.first);
  return names;
}

}  // namespace shim::schema
