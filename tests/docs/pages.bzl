"""Turns the C++ examples of the documentation into tests."""

def page_examples(name, page):
    """Generates NAME.cc, a test of one Markdown page; examples.awk has the rules.

    Args:
      name: The name of the target, of its test case and of its namespace.
      page: The Markdown file's path, in docs/ or at the top level.
    """
    native.genrule(
        name = name,
        srcs = ["//docs:pages" if "/" in page else "//:" + page, "examples.awk"],
        outs = [name + ".cc"],
        cmd = "awk -v name=%s -f $(location examples.awk) %s > $@" % (name, page),
    )
