"""The store of corrections: capture, what to pin and remind, import and export."""
