# Prints one data set of an R package.
settings <- jsonlite::fromJSON(commandArgs(TRUE)[2])
data(list = settings$name, package = settings$package)
cat(jsonlite::toJSON(as.data.frame(get(settings$name)), dataframe = "columns", digits = NA, na = "null"))
