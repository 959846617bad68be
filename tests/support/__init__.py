"""What the tests stand on: servers, databases and a client."""
