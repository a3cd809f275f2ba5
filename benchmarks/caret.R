# caret's nnet on its default grid, tuned by 5 folds, within each of the table's outer folds.
suppressMessages(library(caret))
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
folds <- table[startsWith(names(table), ".part")]
y <- table$y
x <- model.matrix(~., table[setdiff(names(table), c("y", names(folds)))])[, -1]
set.seed(1)
seconds <- 0
predictions <- lapply(folds, function(fold) {
  predicted <- rep(NA, length(y))
  for (number in unique(fold)) {
    train_rows <- fold != number
    target <- y[train_rows]
    # caret leaves the response as it is, which nnet fits badly, so it is standardised here.
    if (is.numeric(y)) target <- as.vector(scale(target))
    seconds <<- seconds + system.time(fit <- suppressWarnings(train(
      x[train_rows, ], target, method = "nnet", preProcess = c("center", "scale"),
      trControl = trainControl("cv", 5), linout = is.numeric(y), trace = FALSE
    )), gcFirst = FALSE)[["elapsed"]]
    answer <- predict(fit, x[!train_rows, ])
    predicted[!train_rows] <- if (is.numeric(y)) {
      answer * sd(y[train_rows]) + mean(y[train_rows])
    } else {
      as.character(answer)
    }
  }
  predicted
})
cat(jsonlite::toJSON(list(seconds = seconds, predictions = predictions), digits = NA, auto_unbox = TRUE))
