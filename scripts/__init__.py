"""Scripts for maintainers: benchmarks and the rebuilding of shipped files."""
