"""From a user's table to a Dataset: reading, column roles, compositions, design spaces."""
