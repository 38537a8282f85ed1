from unosim.charts import MARKERS as MARKERS
from unosim.charts import reaching as reaching
