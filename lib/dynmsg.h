// All of dynmsg's public API.

#ifndef DYNMSG_DYNMSG_H_
#define DYNMSG_DYNMSG_H_

// IWYU pragma: begin_exports
#include "dynmsg/base/color.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/format/document.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/inspect/describe.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/inspect/raw.h"
#include "dynmsg/inspect/sizes.h"
#include "dynmsg/io/file_lock.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/output.h"
#include "dynmsg/io/pipeline.h"
#include "dynmsg/io/records.h"
#include "dynmsg/io/signals.h"
#include "dynmsg/load/load.h"
#include "dynmsg/load/options.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/chain.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
// IWYU pragma: end_exports

#endif  // DYNMSG_DYNMSG_H_
