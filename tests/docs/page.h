// What the examples of a page are compiled with. See examples.awk.

#ifndef DYNMSG_TESTS_DOCS_PAGE_H_
#define DYNMSG_TESTS_DOCS_PAGE_H_

// IWYU pragma: begin_exports
#include <iostream>
#include <string>

#include "absl/status/status.h"
#include "dynmsg/dynmsg.h"
#include "gtest/gtest.h"
// IWYU pragma: end_exports

namespace dynmsg::test {

// Runs `run_examples` in a writable copy of the data files, and captures
// std::cout.
void CheckExamples(absl::Status (*run_examples)());

// What has been printed on std::cout since the last call.
std::string TakeOutput();

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_DOCS_PAGE_H_
