exports_files([
    "install",
    "libraries.yml",
    "prefix.BUILD",
])
