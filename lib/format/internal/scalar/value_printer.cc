#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/scalar/escape.h"
#include "dynmsg/format/internal/text/text_scalar_printer.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg {
namespace {

using internal::FieldType;
using internal::PrintBuffer;
using internal::ViewAccess;

// Displaying a value is not a conversion, so it never reports data loss.
constexpr TextOptions kDisplayOptions = {
    .one_line = true, .show_unknown = true, .lossy = true};

bool IsVerbatim(const ValueView& value, const AppendValueOptions& options) {
  return value.type() == FieldType::TYPE_STRING ||
         (value.type() == FieldType::TYPE_BYTES &&
          options.bytes == BytesStyle::kRaw);
}

void PutUnquotedScalar(const ValueView& value,
                       const AppendValueOptions& options, PrintBuffer& out) {
  const internal::Scalar scalar = ViewAccess::scalar(value);
  if (IsVerbatim(value, options)) {
    if (!options.escape_controls) return out.Put(scalar.bytes);
    internal::PutControlsEscaped(scalar.bytes, out);
  } else if (value.type() != FieldType::TYPE_BYTES) {
    internal::PutTextScalar(value.type(), value.field(), scalar, out);
  } else if (options.bytes == BytesStyle::kEscaped) {
    internal::PutCEscaped(scalar.bytes, out);
  } else if (options.bytes == BytesStyle::kHex) {
    internal::PutHex(scalar.bytes, out);
  } else {
    internal::PutBase64(scalar.bytes, out);
  }
}

}  // namespace

absl::Status AppendValue(const ValueView& value,
                         const AppendValueOptions& options, Sink sink) {
  if (value.is_message()) {
    return PrintText(ViewAccess::message(value), kDisplayOptions, sink);
  }
  PrintBuffer out(sink);
  PutUnquotedScalar(value, options, out);
  return out.Finish();
}

absl::Status AppendValue(const ValueView& value,
                         const AppendValueOptions& options, std::string& out) {
  if (IsVerbatim(value, options) && !options.escape_controls) {
    out.append(ViewAccess::scalar(value).bytes);
    return absl::OkStatus();
  }
  return internal::PrintToString(
      out, [&](Sink sink) { return AppendValue(value, options, sink); });
}

absl::Status AppendLiteral(const ValueView& value, std::string& out) {
  return internal::PrintToString(out, [&](Sink sink) {
    if (!value.is_message()) {
      PrintBuffer buffer(sink);
      internal::PutTextScalar(value.type(), value.field(),
                              ViewAccess::scalar(value), buffer);
      return buffer.Finish();
    }
    const size_t empty_size = out.append("{ ").size();
    absl::Status status =
        PrintText(ViewAccess::message(value), kDisplayOptions, sink);
    out.append(out.size() == empty_size ? "}" : " }");
    return status;
  });
}

}  // namespace dynmsg
