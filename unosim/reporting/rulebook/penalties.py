"""The rules of penalties in words: what answers one, and what a challenge does."""

from collections.abc import Iterator

from unosim.cards.deck import Card
from unosim.cards.effects import Action
from unosim.reporting.rulebook.terms import Terms
from unosim.rules.keys import Draw2OnWild4, Rules
from unosim.wording.phrases import capital, many, with_article


def penalties(rules: Rules, terms: Terms) -> Iterator[str]:
    if not terms.deck.penalty_sizes:
        return
    answers = [*_answers_to_coloured(rules, terms), *_other_answers(rules, terms)]
    if answers:
        adders = terms.where(lambda card: card.penalty and not card.ends_chains, "penalty card")
        adds = f" {adders.opening} adds to it and passes it on." if terms.deck.has_stacking and adders else ""
        yield f"When you face a penalty, you may answer it instead of drawing.{adds}"
        yield from answers
        yield "No other card is an answer."
        if rules.stack_rising and terms.deck.has_stacking:
            yield "A card may add to a penalty only if it adds at least as much as the last one did."
        if rules.stack_limit and terms.deck.has_stacking:
            yield f"No answer may bring a penalty above {many(rules.stack_limit, 'card')}."
        if endless := terms.where(lambda card: card.has_penalty and not card.penalty):
            yield f"Nothing answers {endless.a}."
    else:
        yield "No card answers a penalty."
    then = "and your turn is over" if rules.penalty_ends_turn else "and then take your turn as usual"
    yield f"{'If you do not answer, draw' if answers else 'Draw'} the whole penalty, {then}."
    if rules.penalty_then_colour_only and terms.deck.has_coloured:
        black = f" or be {terms.black.a}" if terms.black else ""
        yield f"Once a penalty is drawn, the next card played must have the current colour{black}."
    if terms.deck.has_challenges:
        yield from _challenges(rules, terms)


def _answers_to_coloured(rules: Rules, terms: Terms) -> Iterator[str]:
    coloured, black = terms.coloured_penalty, terms.black_penalty
    if not coloured:
        return
    if rules.stack_draw2 and (rules.stack_any_colour or len(coloured.cards) == 1):
        yield f"Any {coloured} answers {coloured.a}."
    elif rules.stack_draw2:
        yield f"{coloured.opening} answers one of the same colour or symbol."
    if rules.stack_wild4_on_draw2 and black:
        yield f"{black.opening} answers {coloured.a}."
    deflectors = terms.where(lambda card: card.deflects and rules.stack_deflect, "card")
    for card in deflectors.cards:
        yield f"{capital(with_article(card.name))} of the same colour answers {coloured.a}, and {_deflection(card)}."
    if deflectors:
        further = [f"by such {deflectors.a} of the same colour or symbol"]
        if rules.stack_draw2:
            further += [f"by any {coloured}" if rules.stack_any_colour else f"by {coloured.a} of the same colour"]
        further += [f"by {black.a}"] if rules.stack_wild4_on_draw2 and black else []
        yield f"Such {deflectors.a} can be answered in turn: {', or '.join(further)}."
        skips = rules.play_two_player_reverse_skips or any(Action.SKIP in card.actions for card in deflectors.cards)
        if terms.can_have_two_players and skips:
            yield "With two players, an answer that skips can land the penalty on yourself, and you may answer again."


def _deflection(card: Card) -> str:
    if Action.SKIP_ALL in card.actions:
        return "leaves the penalty with you, to answer again or draw"
    skips = card.skips
    past = f" past {many(skips, 'player')}" if skips else ""
    if card.reverses % 2:
        return f"sends the penalty back{past}"
    return "moves the penalty to the player after next" if skips == 1 else f"moves the penalty on{past}"


def _other_answers(rules: Rules, terms: Terms) -> Iterator[str]:
    coloured, black = terms.coloured_penalty, terms.black_penalty
    if black and rules.stack_wild4:
        yield f"{black.opening} answers {black.a}."
    if black and coloured and rules.stack_draw2_on_wild4 == Draw2OnWild4.ALWAYS:
        yield f"Any {coloured} answers {black.a}."
    if black and coloured and rules.stack_draw2_on_wild4 == Draw2OnWild4.NAMED_COLOUR:
        yield f"{coloured.opening} of the colour named answers {black.a}."
    for card in terms.where(lambda card: card.ends_chains and terms.deck.has_chain_enders).cards:
        if_it_fits = "" if card.black else ", if it has the current colour or the top card's symbol"
        anew = " Its own penalty then starts afresh." if card.has_penalty else ""
        yield f"{capital(with_article(card.name))} answers a penalty of any size and ends it{if_it_fits}.{anew}"


def _challenges(rules: Rules, terms: Terms) -> Iterator[str]:
    restricted = terms.restricted
    wrong_end = "and your turn is over" if rules.penalty_ends_turn else "and then take your turn"
    on_the_colour = " on the colour named" if terms.deck.has_coloured else ""
    back_and_forth = rules.stack_wild4_on_draw2 and rules.stack_draw2_on_wild4 != Draw2OnWild4.NEVER
    adds_up = any(card.penalty for card in restricted.cards)
    if adds_up and (rules.stack_wild4 or (terms.coloured_penalty and back_and_forth)):
        yield (
            f"Facing {restricted.a}, you may instead challenge any of the others who added {restricted.a} to this "
            "penalty. They show their hands to you alone."
        )
        yield (
            "Those of them who bluffed share the whole penalty evenly, odd cards going to the earliest, and you "
            f"take your turn{on_the_colour}. If none did, draw the penalty plus 2 for each of them, {wrong_end}."
        )
    else:
        yield f"Facing {restricted.a}, you may instead challenge its player, who shows their hand to you alone."
        yield (
            f"If it was a bluff, they draw the whole penalty and you take your turn{on_the_colour}. If not, draw "
            f"the penalty plus 2, {wrong_end}."
        )
