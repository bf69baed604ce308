"""The values that every layer speaks. Imports no other package of archivekg."""
