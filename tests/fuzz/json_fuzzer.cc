// The JSON printer. References: the same printer over the reflection source,
// libprotobuf's printer, and a round trip. The input's size selects the
// options.

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/message/message.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/field_comparator.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/message_differencer.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/target.h"

namespace dynmsg::fuzz {
namespace {

namespace util = google::protobuf::util;

absl::StatusOr<std::string> ToJson(const MessageView& message,
                                   const JsonOptions& options) {
  std::string json;
  ABSL_RETURN_IF_ERROR(PrintJson(message, options, json));
  return json;
}

// The order of keys and the digits chosen for a float may differ.
void RequireMatchesLibprotobuf(const std::string& json, const Message& message,
                               const JsonOptions& options) {
  util::JsonPrintOptions reference_options;
  reference_options.preserve_proto_field_names = options.proto_names;
  reference_options.always_print_enums_as_ints = options.enums_as_numbers;
  std::string reference;
  google::protobuf::Value expected;
  if (!util::MessageToJsonString(message.proto(), &reference, reference_options)
           .ok() ||
      !util::JsonStringToMessage(reference, &expected).ok()) {
    return;
  }
  google::protobuf::Value actual;
  RequireOk(util::JsonStringToMessage(json, &actual));
  util::DefaultFieldComparator floats;
  floats.set_float_comparison(util::DefaultFieldComparator::APPROXIMATE);
  floats.SetDefaultFractionAndMargin(1e-6, 1e-44);
  util::MessageDifferencer differencer;
  differencer.set_field_comparator(&floats);
  if (!differencer.Compare(actual, expected)) RequireEqual(json, reference);
}

void RunJsonInput(absl::string_view bytes) {
  JsonOptions options;
  options.proto_names = (bytes.size() & 1) != 0;
  options.enums_as_numbers = (bytes.size() & 2) != 0;
  options.indent = (bytes.size() & 4) != 0 ? " " : "";
  const MessageView view(GetSampleType(), bytes);
  const absl::StatusOr<std::string> lossy =
      ToJson(view, {.int64_as_numbers = true, .defaults = true, .lossy = true});
  Require(!absl::StrContains(lossy.value_or(""), '\x1b'),
          "the JSON contains an unescaped ESC character");
  const absl::StatusOr<std::string> json = ToJson(view, options);
  RequireNoEscapeSequence(json.status());

  const absl::StatusOr<Message> parsed =
      Message::ParsePartialFrom(GetSampleType(), bytes);
  if (!parsed.ok() || !json.ok()) return;
  RequireEqual(*json, RequireValue(ToJson(*parsed, options)));
  RequireMatchesLibprotobuf(*json, *parsed, options);
  const Message read_back =
      RequireValue(ParseJson(GetSampleType(), *json, {.partial = true}));
  RequireEqual(RequireValue(ToJson(read_back, options)), *json);
}

}  // namespace

const FuzzTarget kJsonTarget = {"json", RunJsonInput, MakeSampleMessages};

}  // namespace dynmsg::fuzz
