// Explains a failure to read by a likelier encoding or type. None of this runs
// while reading succeeds.

#ifndef DYNMSG_FILE_INTERNAL_EXPLANATION_H_
#define DYNMSG_FILE_INTERNAL_EXPLANATION_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/io/records.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

void AddGuessSample(Format format, absl::string_view payload,
                    TypeGuesser& guesser);

std::vector<TypeGuess> RankTypes(const Schema& schema, Format format,
                                 absl::string_view payload);

// A clause such as "it looks like shop.Order" if another type of the schema
// fits `payload` exactly and ranks above `type`. Otherwise empty.
std::string SuggestBetterType(const Type& type, Format format,
                              absl::string_view payload);

// Returns `error`, which is about `record`, with the option or the type that
// would have avoided it, if there is one.
absl::Status ExplainReadError(const TypedInput& input,
                              const StreamRecord& record,
                              const absl::Status& error);

// The same for an error from the whole stream, which may be one of its framing.
absl::Status ExplainStreamError(const TypedInput& input,
                                const absl::Status& error);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_EXPLANATION_H_
