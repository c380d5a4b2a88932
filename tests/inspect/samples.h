// The schema of the inspect tests, and functions that build its messages.

#ifndef DYNMSG_TESTS_INSPECT_SAMPLES_H_
#define DYNMSG_TESTS_INSPECT_SAMPLES_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::test {

// Returns a type of the schema in samples.cc.
Type GetInspectType(absl::string_view name = "Doc");

// Serializes a SerializeDoc from text format or, after "hex:", from
// hexadecimal.
std::string SerializeDoc(absl::string_view text);

// Nests `payload` in the length-delimited field `number`, `levels` times.
std::string WrapInField(uint32_t number, std::string payload, int levels = 1);

// Nests the SerializeDoc `innermost` in the Any field of a SerializeDoc,
// `levels` times.
std::string WrapInAnys(std::string innermost, int levels);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_INSPECT_SAMPLES_H_
