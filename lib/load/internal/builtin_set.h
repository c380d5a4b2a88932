// The descriptor set that the build embeds; see embed_bytes.sh.

#ifndef DYNMSG_LOAD_INTERNAL_BUILTIN_SET_H_
#define DYNMSG_LOAD_INTERNAL_BUILTIN_SET_H_

#include "absl/strings/string_view.h"

namespace dynmsg::internal {

absl::string_view GetBuiltinDescriptorSet();

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_BUILTIN_SET_H_
