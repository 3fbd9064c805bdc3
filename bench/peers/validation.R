# The tables of a validation paper, as R users make them. See ../README.md.

source(file.path(Sys.getenv("BENCH_PEERS"), "harness.R"))

# Only the odds ratios allow for patients here, and the decision curve has no band.
tables <- function(n) {
  suppressMessages({
    library(pROC)
    library(PropCIs)
    library(sandwich)
  })
  d <- read.csv("lesions.csv")
  d$positive <- as.integer(d$risk >= 0.2)
  odds <- function(terms) vcovCL(glm(reformulate(terms, "truth"), binomial, d), cluster = d$patient, type = "HC0")
  paired <- function(rows) {
    scoreci.mp(sum(rows$call > rows$positive), sum(rows$call < rows$positive), nrow(rows), 0.95)
  }
  subgroup <- function(rows) {
    right <- tapply(rows$positive == rows$truth, rows$truth, function(x) scoreci(sum(x), length(x), 0.95))
    list(ci.auc(rows$truth, rows$risk, quiet = TRUE), right)
  }
  benefit <- function(t) mean((d$risk >= t) * (d$truth - (1 - d$truth) * t / (1 - t)))
  measure("glm, sandwich, PropCIs and pROC", function() {
    list(
      by(d, d$truth, summary),
      lapply(list(c("age", "size", "contrast"), "age", "size", "contrast"), odds),
      by(d, d$truth, paired),
      sapply(1:99 / 100, benefit),
      by(d, d$site, subgroup),
      by(d, d$density, subgroup)
    )
  })
}

main()
