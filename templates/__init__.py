"""Templates, styles and scripts of the report and the Lab."""
