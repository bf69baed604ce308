"""Turns archival media into a knowledge graph in which every fact cites its source."""
