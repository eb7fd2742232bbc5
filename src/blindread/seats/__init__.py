"""Who answers a request: one module for each kind of seat."""
