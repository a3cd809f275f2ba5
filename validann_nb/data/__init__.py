"""From files to tables, encoded matrices and folds."""
