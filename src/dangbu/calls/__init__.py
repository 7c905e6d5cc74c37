"""One `call` for every host. `shell` reads it (with `bash`, `powershell` and `runners`) into each `command` that it
runs; `effects` says which `paths` those read and write, and `checks` which of them test, build or lint."""
