# Writes the synthetic tables of the studies. No row describes a real patient.
# Run it in this folder: Rscript make_data.R
set.seed(1)

# validated-model: image features, and a clinical table as a European spreadsheet saves it.
n <- 240
patient <- sprintf("%03d", seq_len(n))
hospital <- rep(c("North", "South"), c(140, 100))
age <- round(rnorm(n, 58, 10))
size <- round(exp(rnorm(n, 2.6, 0.4)), 1)
irregularity <- round(rbeta(n, 3, 4), 3)
logit <- -0.4 + 0.05 * (age - 58) + 0.15 * (size - 14) + 7 * (irregularity - 0.43) - 0.7 * (hospital == "South")
malignant <- runif(n) < plogis(logit)
birads <- 2 + findInterval(1.2 * malignant + rnorm(n), c(-0.3, 0.6, 1.6))
write.csv(data.frame(patient, size, irregularity), "validated-model/features.csv", row.names = FALSE, quote = FALSE)
clinical <- data.frame(
  `Patient ID` = patient, hospital, age, birads, pathology = ifelse(malignant, "Malignant", "Benign"),
  check.names = FALSE
)
file <- file("validated-model/clinical.csv", "w")
writeLines("Biopsied masses", file)
write.csv2(clinical[sample(n), ], file, row.names = FALSE, quote = FALSE)
close(file)

# radiomics: one table per site. Each site's scanner shifts and scales every feature.
for (site in c("A", "B", "C")) {
  n <- 40
  relapse <- as.integer(runif(n) < 0.45)
  x <- matrix(rnorm(n * 10), n)
  x[, 1:3] <- x[, 1:3] + outer(relapse, c(1, 0.8, -0.7))
  x <- cbind(x, x[, 1:2] + rnorm(n * 2, sd = 0.1)) # two features that nearly repeat others
  x <- round(t(t(x) * runif(12, 0.7, 1.4) + rnorm(12)), 3)
  colnames(x) <- sprintf("original_feature_%02d", 1:12)
  rows <- data.frame(patient = sprintf("%s%02d", site, 1:n), diagnostics_Versions_PyRadiomics = "v3.1.0", x, relapse)
  write.csv(rows, sprintf("radiomics/site-%s.csv", site), row.names = FALSE, quote = FALSE)
}

# reader-study: a row per case and reading mode, and a column of ratings from 1 to 7 per reader.
n <- 60
truth <- rep(0:1, c(35, 25))
difficulty <- rnorm(n, sd = 0.7)
skill <- rnorm(5, sd = 0.2)
sheets <- lapply(c("aided", "unaided"), function(mode) {
  separation <- if (mode == "aided") 1.7 else 1.2
  latent <- outer(truth, separation + skill) + difficulty + rnorm(n, sd = 0.3) + rnorm(n * 5, sd = 0.65)
  ratings <- matrix(1 + findInterval(latent, seq(-0.8, 2.2, by = 0.6)), n)
  colnames(ratings) <- paste0("reader", 1:5)
  data.frame(case = sprintf("C%02d", 1:n), truth, mode, ratings)
})
write.csv(do.call(rbind, sheets), "reader-study/ratings.csv", row.names = FALSE, quote = FALSE)
