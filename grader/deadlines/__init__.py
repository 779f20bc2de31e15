"""Due dates, extensions and late penalties. Times are kept as nbgrader keeps them: naive UTC."""
