from unosim.results.recommendations import Balance as Balance
