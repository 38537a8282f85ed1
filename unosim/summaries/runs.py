"""The names by which reporting/ asks a record for a job's figures."""

from unosim.summaries.record import RunRecord

job_figures, job_extremes = RunRecord.figures, RunRecord.extremes
