"""What the rules leave to chance. One game proves nothing, so the odds are added up over many."""

from collections import defaultdict
from operator import attrgetter


class Odds:
    def __init__(self):
        self.surplus, self.variance = defaultdict(float), defaultdict(float)

    def bet(self, topic, chance, happened):
        self.surplus[topic] += happened - chance
        self.variance[topic] += chance * (1 - chance)

    def even(self, topic, options, chosen):
        """Each option is as likely as another, so the two at the ends get their share."""
        if len(options) > 1:
            self.bet(f"{topic}: first", 1 / len(options), chosen == min(options))
            self.bet(f"{topic}: last", 1 / len(options), chosen == max(options))

    def weighted(self, topic, chances, chosen):
        """Declining gets its share, and so do the options at the two ends."""
        options = [option for option in chances if option is not None]
        if len(chances) > 1:
            for name, option in (("first", min(options)), ("last", max(options)), ("declined", None)):
                self.bet(f"{topic}: {name}", chances.get(option, 0), chosen == option)

    def blind(self, topic, pile, taken):
        """Each card of a pile is as likely as another, copies counted."""
        total = pile.total()
        for end in (min, max):
            card = end(pile, key=attrgetter("name"))
            self.bet(f"{topic}: {end.__name__}", pile[card] / total, taken == card)

    def standard_errors_off(self):
        """For each topic with enough bets to tell."""
        return {topic: self.surplus[topic] / spread**0.5 for topic, spread in self.variance.items() if spread >= 10}
