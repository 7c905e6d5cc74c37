"""One interface, `responder`, over the hosts' own `programs` and a model on a `server` (`served`).
`discovery` finds the servers' models, and `naming` turns what the user typed into a responder.
`cancellation` stops a request to a server."""
