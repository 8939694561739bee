"""From rows to counts. No row goes further than this package."""
