# ranger and glmnet, on the tables that the Go harness wrote.
source(file.path(Sys.getenv("BENCH_PEERS"), "harness.R"))

read_table <- function(path) {
  values <- readBin(path, "double", file.size(path) / 8)
  all <- matrix(values[-1], nrow = values[1])
  width <- ncol(all) - 2
  x <- all[, seq_len(width)]
  colnames(x) <- paste0("x", seq_len(width))
  list(x = x, truth = all[, width + 1], fold = all[, width + 2])
}

# Times every fold of every table, and reports the means over tables.
test <- function(peer, predict_fold) {
  tables <- lapply(Sys.glob("*.table"), read_table)
  scores <- function(t) {
    p <- numeric(length(t$truth))
    for (held in unique(t$fold[t$fold >= 0])) {
      inside <- t$fold == held
      p[inside] <- predict_fold(t$x[!inside, ], t$truth[!inside], t$x[inside, ])
    }
    list(p = p[t$fold >= 0], positive = t$truth[t$fold >= 0] == 1)
  }
  figures <- function(s) {
    positives <- sum(s$positive)
    auc <- (mean(rank(s$p)[s$positive]) - (positives + 1) / 2) / sum(!s$positive)
    c(AUC = auc, "log loss" = -mean(log(pmax(ifelse(s$positive, s$p, 1 - s$p), 1e-15))))
  }
  set.seed(1)
  measure(peer, function() lapply(tables, scores), function(all) rowMeans(sapply(all, figures)))
}

forest <- function(tall) {
  loadNamespace("ranger")
  test("ranger", function(x, truth, new) {
    fit <- ranger::ranger(
      x = x, y = factor(truth), probability = TRUE, num.trees = if (tall) 20 else 500,
      num.threads = 1, oob.error = FALSE, verbose = FALSE
    )
    predict(fit, new, num.threads = 1)$predictions[, "1"]
  })
}

# Drops each feature whose correlation with an earlier one that is kept exceeds 0.9.
uncorrelated <- function(x) {
  close <- abs(cor(x)) > 0.9
  kept <- logical(ncol(x))
  for (feature in seq_along(kept)) kept[feature] <- !any(close[kept, feature])
  kept
}

penalised <- function(alpha, choose = function(x) TRUE) {
  loadNamespace("glmnet")
  test("glmnet", function(x, truth, new) {
    kept <- choose(x)
    fit <- suppressWarnings(glmnet::cv.glmnet(x[, kept], truth, family = "binomial", alpha = alpha, nfolds = 5))
    predict(fit, new[, kept], s = "lambda.min", type = "response")
  })
}

lasso <- function(tall) penalised(1)
filtered_lasso <- function() penalised(1, uncorrelated)
ridge <- function(tall) penalised(0)

main()
