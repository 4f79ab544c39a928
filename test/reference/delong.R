# Writes delong.json: ROC AUC with the DeLong interval of pROC.
library(pROC)
library(jsonlite)
set.seed(2027)

build_case <- function(n, prevalence, separation, digits, confidence) {
  y_true <- rbinom(n, 1, prevalence)
  y_score <- round(rnorm(n) + separation * y_true, digits)
  bounds <- ci.auc(roc(y_true, y_score, direction = "<", quiet = TRUE), conf.level = confidence, method = "delong")
  list(
    request = list(task = "classification", y_true = y_true, y_score = y_score, metrics = "roc_auc", confidence = confidence),
    expected = list(roc_auc = list(lower = bounds[1], value = bounds[2], upper = bounds[3], method = "delong"))
  )
}

cases <- list(build_case(120, 0.5, 1, 3, 0.95), build_case(150, 0.08, 1.5, 0, 0.9), build_case(30, 0.4, 2.5, 2, 0.99))
script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
writeLines(toJSON(cases, auto_unbox = TRUE, digits = NA), file.path(dirname(script), "delong.json"))
