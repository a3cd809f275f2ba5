# A bare loop of nnet fits, repeated: the seconds of each loop, and the objective of each fit.
library(nnet)
table <- as.matrix(read.csv(commandArgs(TRUE)[1]))
job <- jsonlite::fromJSON(commandArgs(TRUE)[2])
x <- table[, colnames(table) != "y"]
y <- table[, "y"]
fit <- function(number) {
  columns <- if (job$pairs) sample(ncol(x), 2) else seq_len(ncol(x))
  weights <- if (job$weighted) rexp(nrow(x)) else rep(1, nrow(x))
  nnet(
    x[, columns], y, weights, size = job$size, decay = job$decay, maxit = job$maxit,
    linout = !job$pairs, entropy = job$pairs, rang = 0.7, MaxNWts = 1e5, trace = FALSE
  )$value
}
set.seed(1)
loops <- lapply(seq_len(job$repeats), function(repeat_number) {
  began <- Sys.time()
  values <- vapply(seq_len(job$fits), fit, 0)
  list(seconds = as.numeric(Sys.time() - began, units = "secs"), values = I(values))
})
cat(jsonlite::toJSON(loops, digits = NA, auto_unbox = TRUE))
