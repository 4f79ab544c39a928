# Runs the benchmark's R peers: one JSON command a line in, one JSON reply a line out.
library(jsonlite)

read_column <- function(column) {
  if (column$type == "text") return(fromJSON(column$path))
  readBin(column$path, if (column$type == "int32") "integer" else "double", column$length)
}

load_job <- function(command) {
  job <- list2env(list(scope = list2env(command$paths, parent = globalenv()), run = parse(text = command$run)))
  for (column in command$columns) assign(column$name, read_column(column), job$scope)
  eval(parse(text = command$setup), job$scope)
  job
}

time_job <- function(job) {
  start <- Sys.time()
  job$value <- eval(job$run, job$scope)
  as.numeric(Sys.time() - start, units = "secs") * 1000
}

to_json <- function(reply) toJSON(reply, auto_unbox = TRUE, digits = NA, force = TRUE)

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  command <- fromJSON(line, simplifyVector = FALSE)
  sink(stderr())
  reply <- tryCatch(
    to_json(list(result = suppressMessages(switch(command$do,
      load = { job <- load_job(command); TRUE },
      time = time_job(job),
      value = job$value
    )))),
    error = function(error) to_json(list(error = conditionMessage(error)))
  )
  sink()
  cat(reply, "\n", sep = "")
  flush(stdout())
}
