"""What a seat can do now, for a client that knows no rules. Models and `decide` say most of it."""
