# Writes sequential.json: boundaries, repeated p-values and sample size inflation factors, from rpact.
suppressMessages(library(rpact))
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
format_list <- function(items) paste0("[", paste(items, collapse = ","), "]")
format_numbers <- function(values) format_list(sprintf("%.10g", values))
kinds <- c(obrien_fleming = "asOF", pocock = "asP")

designs <- c()
for (kind in names(kinds)) for (sides in 1:2) for (alpha in c(0.05, 0.01)) {
  for (fractions in list((1:5) / 5, c(0.3, 0.55, 1), c(0.5, 0.52, 0.9, 1), (3:10) / 10)) {
    design <- getDesignGroupSequential(typeOfDesign = kinds[[kind]], informationRates = fractions, sided = sides, alpha = alpha)
    characteristics <- getDesignCharacteristics(design)
    designs <- c(designs, sprintf(
      '{"spending":"%s","sides":%d,"alpha":%g,"fractions":%s,"boundaries":%s,"inflation":%.8g,"expected":%.8g}',
      kind, sides, alpha, format_numbers(fractions), format_numbers(design$criticalValues), characteristics$inflationFactor, characteristics$averageSampleNumber1
    ))
  }
}

# The alpha whose boundary at the third of five interim analyses is z.
repeated <- c()
for (kind in names(kinds)) for (z in c(2, 2.9, 3.6)) {
  boundary <- function(alpha) {
    getDesignGroupSequential(typeOfDesign = kinds[[kind]], kMax = 5, sided = 2, alpha = alpha)$criticalValues[3] - z
  }
  repeated <- c(repeated, sprintf('{"spending":"%s","z":%g,"p":%.8g}', kind, z, uniroot(boundary, c(1e-4, 0.4), tol = 1e-9)$root))
}
writeLines(sprintf('{"designs":%s,"repeated":%s}', format_list(designs), format_list(repeated)), file.path(here, "sequential.json"))
