// Reads the content of a value file by the type of the step's target.

#ifndef DYNMSG_FILE_INTERNAL_VALUE_FILE_H_
#define DYNMSG_FILE_INTERNAL_VALUE_FILE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/path/path.h"

namespace dynmsg::internal {

absl::StatusOr<EditValue> ParseValueFile(const ValueFile& file,
                                         const Path& path,
                                         std::optional<BytesStyle> bytes);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_VALUE_FILE_H_
