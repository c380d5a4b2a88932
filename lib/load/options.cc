#include "dynmsg/load/options.h"

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/message.h"

namespace dynmsg {

absl::StatusOr<Message> ReadOptionsOf(
    const Schema& schema, const google::protobuf::Message& options) {
  ABSL_ASSIGN_OR_RETURN(const Type type, schema.FindType(absl::StrCat(
                                             ".", options.GetTypeName())));
  return Message::ParsePartialFrom(type, options.SerializePartialAsString());
}

}  // namespace dynmsg
