"""The doors onto the referee: GraphQL, REST and pages. They hold no rules."""
