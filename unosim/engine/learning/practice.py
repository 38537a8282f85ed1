"""Practice, by actor-critic: moves that turn out better than the critic forecast become more likely."""

from unosim.engine.compiler.bits import I64, count, has
from unosim.engine.compiler.blocks import ONE, add, add_first, add_scaled, dot, keep_positive, product, zeros_like
from unosim.engine.compiler.kernels import hot_kernel, instruction, kernel
from unosim.engine.compiler.records import Record
from unosim.engine.learning.features import add_row, in_current_colour
from unosim.engine.learning.layout import HAND_SHAPES, MAX_OPTIONS, MAX_STEPS, Aspect, Learner, Step
from unosim.engine.series import call_engine
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import side_number
from unosim.engine.table.rng import random_below
from unosim.engine.table.seats import next_seat, others, winners
from unosim.engine.table.side import total
from unosim.engine.table.sizes import KINDS
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.sheet import Sheet

LAMBDA = round(0.7 * ONE)  # how much a move is judged by what followed, and not by the next forecast
LOG2_E = round(1.442695 * ONE)
MAX_OPTIONS_IN_A_STEP = KINDS.large


class GameQueue(Record):
    """Each thread takes the next game when it is free. Gradients are integers, so it matters not who plays which."""

    next: int
    end: int


@instruction(lambda e, at: e.builder.atomic_rmw("add", e.builder.bitcast(at, I64.as_pointer()), I64(1), "monotonic"))
def _take_game(queue: GameQueue) -> int:
    queue.next += 1
    return queue.next - 1


def play_and_learn(table: Table, sheet: Sheet, learner: Learner, games: GameQueue, engine: int) -> int:
    """Play games by the engine at that address, and add what they teach to the gradient. Returns those won."""
    won, number = 0, _take_game(games)
    while number < games.end:
        learner.step_count = learner.option_count = 0
        call_engine(engine, table, sheet, number, number + 1, sheet.work + 1)
        _learn_from_game(table, learner)
        won, number = won + (table.outcome == Outcome.WON), _take_game(games)
    return won


@kernel
def _exp_of_minus(x: int) -> int:
    """Return e to the -x within 0.3%, as whole halvings and a parabola for the rest."""
    halvings = product(x, LOG2_E)
    part = halvings & (ONE - 1)
    power = ONE - product(part, 43 * ONE // 64 - product(part, 11 * ONE // 64))
    return power >> min(halvings // ONE, 63)


@hot_kernel
def explore(table: Table, learner: Learner, step: Step) -> None:
    """Choose by the softmax of the scores, and keep the step until the game's end."""
    highest, whole = learner.options[step.chosen].score, 0
    for number in range(step.first_option, step.end_option):
        option = learner.options[number]
        option.chance = _exp_of_minus(highest - option.score)
        whole += option.chance
    roll, share = random_below(table, whole), ONE * ONE // whole
    step.chosen = step.first_option
    for number in range(step.first_option, step.end_option):
        option = learner.options[number]
        roll -= option.chance
        step.chosen += roll >= 0
        option.chance = product(option.chance, share)
    learner.decisions += 1
    learner.was_asked[step.subject] = True
    if learner.step_count + 1 < MAX_STEPS and step.end_option + MAX_OPTIONS_IN_A_STEP < MAX_OPTIONS:
        _forecast(table, learner, step)
        learner.step_count, learner.option_count = learner.step_count + 1, step.end_option


@kernel
def _forecast(table: Table, learner: Learner, step: Step) -> None:
    """The critic never plays, so it may look at the other hands."""
    own_rows, following = step.row_count, next_seat(table, step.seat)
    add_row(step, Aspect.SUBJECT + step.subject)
    add_row(step, Aspect.TOP + learner.class_of[side_number(table)][table.top])
    of_next = in_current_colour(table, table.hands[following].by_colour)
    of_leader = in_current_colour(table, table.hands[step.leader].by_colour)
    add_row(step, Aspect.HIDDEN_COLOUR + min(of_next, 2) + 3 * min(of_leader, 2))
    for place in range(count(others(table, step.seat))):
        hand = table.hands[following]
        shape = 5 * min(hand.size - total(hand.by_colour), 2) + min(total(hand.by_colour), 4)
        add_row(step, Aspect.HIDDEN_HANDS + place * HAND_SHAPES + shape)
        following = next_seat(table, following)
    step.critic_row_count, step.row_count = step.row_count, own_rows

    critic, units = learner.weights.critic, zeros_like(step.units)
    for place in range(step.critic_row_count):
        add(units, critic.units_by_row[step.rows[place]])
    keep_positive(units, units)
    step.units, log_odds = units, dot(units, critic.output)
    against = _exp_of_minus(max(log_odds, -log_odds))
    step.forecast = ONE * (ONE if log_odds > 0 else against) // (ONE + against)


@kernel
def _learn_from_game(table: Table, learner: Learner) -> None:
    for seat in range(table.players):
        learner.returns[seat] = ONE * int(has(winners(table), seat))
    for number in range(learner.step_count - 1, -1, -1):
        step = learner.steps[number]
        advantage = learner.returns[step.seat] - step.forecast
        learner.returns[step.seat] = step.forecast + product(LAMBDA, advantage)
        _teach_critic(learner, step, advantage)
        _teach_scoring(learner, step, advantage)


@kernel
def _teach_critic(learner: Learner, step: Step, advantage: int) -> None:
    gradient, change = learner.gradient.critic, zeros_like(step.units)
    add_scaled(gradient.output, step.units, advantage)
    add_scaled(change, learner.weights.critic.output, advantage)
    keep_positive(change, step.units)
    for place in range(step.critic_row_count):
        add(gradient.units_by_row[step.rows[place]], change)


@kernel
def _teach_scoring(learner: Learner, step: Step, advantage: int) -> None:
    """Curiosity pulls the scores together, so that no option is given up too early."""
    gradient, mean_score = learner.gradient.scorings[step.subject], 0
    for number in range(step.first_option, step.end_option):
        mean_score += product(learner.options[number].chance, learner.options[number].score)
    by_class, by_feature = zeros_like(gradient.classes_by_row[0]), zeros_like(gradient.features_by_row[0])
    for number in range(step.first_option, step.end_option):
        option = learner.options[number]
        change = product(advantage, ONE * int(number == step.chosen) - option.chance)
        change -= product(learner.curiosity, product(option.chance, option.score - mean_score))
        by_class[option.of_class] += change
        add_scaled(by_feature, option.features, change)
        add_scaled(gradient.features_by_class[option.of_class], option.features, change)
    for place in range(step.row_count):
        row = step.rows[place]
        add_first(gradient.classes_by_row[row], by_class, step.class_count)
        add(gradient.features_by_row[row], by_feature)
