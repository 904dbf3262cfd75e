#include "app/diagnosis_printer.h"

#include "app/output.h"

namespace shim::app {

void DiagnosisPrinter::show(const diagnostics::Diagnosis& diagnosis) const {
  if (!json_) print(diagnostics::diagnosis_text(diagnosis, prints_in_colour()));
}

int DiagnosisPrinter::finish(const diagnostics::Diagnoses& all) const {
  if (json_) print(to_pretty_json(diagnostics::diagnoses_json(all)));
  return diagnostics::none_failed(all) ? 0 : 1;
}

}  // namespace shim::app
