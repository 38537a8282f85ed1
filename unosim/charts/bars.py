from unosim.charts import Bar as Bar
from unosim.charts import histogram as histogram
