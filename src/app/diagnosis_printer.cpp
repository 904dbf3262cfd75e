#include "app/diagnosis_printer.h"

#include "os/streams.h"
#include "os/system.h"

namespace shim::app {

void DiagnosisPrinter::show(const diagnostics::Diagnosis& diagnosis) const {
  if (json_) return;
  const bool colour = os::is_terminal(os::Stream::kOutput) && !os::env("NO_COLOR");
  os::write_stream(os::Stream::kOutput, diagnostics::diagnosis_text(diagnosis, colour));
}

int DiagnosisPrinter::finish(const diagnostics::Diagnoses& all) const {
  if (json_)
    os::write_stream(os::Stream::kOutput, to_pretty_json(diagnostics::diagnoses_json(all)));
  return diagnostics::none_failed(all) ? 0 : 1;
}

}  // namespace shim::app
