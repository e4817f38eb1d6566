"""One passage of variations, a bar at a time. Live playing, rendering and `vary` all ask here."""

from random import Random

from models.variation.arrangement.arranger import Arranger
from models.variation.arrangement.ending import slowing
from models.variation.arrangement.lineup import Lineup
from models.variation.arrangement.seats import seat_parts
from models.variation.arrangement.setting import Setting
from models.variation.band import Band
from models.variation.features import Features
from models.variation.form import Form, Place
from models.variation.impression.music import ImpressionNetwork
from models.variation.planner import Decision, Planner
from models.variation.score import Bar, Goal
from models.variation.tune import Tune, drop_pickup

INTENSITY_DB = 10.0  # from no intensity to full


class Variation:
    def __init__(self, form: Form, band: Band, seed: int) -> None:
        self.length = form.length
        self._form, self._band, self._seed = form, band, seed
        self._start_afresh()

    @property
    def features(self) -> Features | None:
        """Of the phrase that is being composed."""
        return self._decision and self._decision.features

    def bar(self, index: int, goal: Goal, network: ImpressionNetwork) -> Bar:
        """Bars are asked for in order. Any other index starts afresh from there, with a quick, plain bar."""
        if index != self._next_index:
            self._start_afresh()
        self._next_index = index + 1
        place, coming = self._form.place(index), self._form.place(index + 1)
        decision, tempered = self._decision, self._form.tempered(goal, place)
        if not decision or self._planner.outdated(decision, tempered, network, place.bar == 0):
            decision = self._planner.decide(decision, place, tempered, network, plain=not decision)
        self._decision = decision
        if coming.number != place.number:  # The pickup, the fill and the bass's approach must know what follows.
            self._decision = self._planner.decide(decision, coming, self._form.tempered(goal, coming), network)
        tune, next_tune = Tune(self._form, place, decision, goal), Tune(self._form, coming, self._decision, goal)
        setting = self._set(place, decision, goal, tune, next_tune)
        notes = self._arranger.arrange(
            setting,
            drums_next="drums" in self._lineup.advance(setting, self._band.styles[self._decision.section.style]),
            seamless=(decision.plan.lead, decision.section.style)
            == (self._decision.plan.lead, self._decision.section.style),
            random=Random(f"{self._seed} {index}"),
        )
        metre = setting.measure.metre
        return Bar(
            length_ticks=metre.length,
            beat_ticks=metre.beat_length,
            metre=(metre.numerator, metre.denominator),
            tempo_bpm=self._form.tempo_in(metre, decision.plan.tempo_bpm, goal.tempo_range_bpm),
            notes=notes,
            seats=seat_parts(setting),
            harmony=setting.measure.chords,
            key=tune.key,
            slowing=slowing(place.bars_left),
            ends_phrase=setting.ends_phrase or setting.final,
            ends_piece=setting.final,
            style=decision.section.style,
            impression=network.mood(decision.features),
        )

    def _start_afresh(self) -> None:
        self._planner = Planner(self._form, self._band, self._seed)
        self._arranger, self._lineup = Arranger(), Lineup(self._band.silent)
        self._decision: Decision | None = None
        self._next_index: int | None = None

    def _set(self, place: Place, decision: Decision, goal: Goal, tune: Tune, next_tune: Tune) -> Setting:
        plan, style, theme = decision.plan, self._band.styles[decision.section.style], self._form.theme
        measure, exact = tune.measure, goal.distance == 0 and not goal.chord
        if (tune.key, tune.shift) != (next_tune.key, next_tune.shift):  # A breath, before the tune goes on elsewhere.
            measure = drop_pickup(measure, place.phrase.pickup_tick)
        names = {part: getattr(style, part).instrument for part in ("backing1", "backing2", "bass", "pad")}
        names |= {"melody": plan.lead, "obbligato": plan.second, "accent": style.accent, "hush": style.pad.instrument}
        return Setting(
            measure=measure,
            following=next_tune.measure if place.bars_left != 0 else None,
            tune_pitch=self._form.mean_pitch + tune.shift,
            scale=tune.scale,
            style=style,
            plan=plan,
            instruments={part: self._band.instruments[name] for part, name in names.items()},
            parts=self._lineup.parts(style, plan, goal.intensity),
            tempo_bpm=goal.tempo_bpm or self._form.tempo_in(measure.metre, plan.tempo_bpm, goal.tempo_range_bpm),
            intensity=self._lineup.intensity,
            level_db=plan.level_db + INTENSITY_DB * (goal.intensity - 0.5),
            swing=theme.swing or (0.5 if exact else style.swing),
            bar=place.bar,
            bar_count=len(place.phrase.measures),
            pickup_tick=place.phrase.pickup_tick,
            exact=exact,
            closing=place.closing,
            final=place.bars_left == 0,
        )
