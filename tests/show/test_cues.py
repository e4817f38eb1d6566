"""The cue list, as an operator runs it."""

from functools import partial

import numpy as np
import pytest
from msgspec.structs import replace

from live.files.show.production import load_production
from live.messages import Acknowledged, Beat, Command, Direction, Intent, Notice, Place, Position, Status, Suggestions
from live.nodes.conductor.conductor import Conductor
from tests.player.score import seen
from tests.show.theatre import Theatre


def cues(*bodies, top="tempo = 120"):
    return top + "".join(f'\n[[cue]]\nnumber = "{number}"\n{body}' for number, body in enumerate(bodies, 1))


def test_a_show_is_silent_until_go_and_then_sounds_in_the_next_block(tmp_path):
    theatre = Theatre(tmp_path, cues("", "")).wait(2, seen())
    assert theatre.onsets_s() == []
    go_s = theatre.now_s
    assert theatre.order("go").wait(1).onsets_s()[0] == pytest.approx(go_s, abs=0.006)
    assert (theatre.last(Status).cue, theatre.last(Status).standby) == ("1", "2")


def test_a_double_go_or_a_held_key_fires_one_cue_and_never_delays_a_panic(tmp_path):
    theatre = Theatre(tmp_path, cues("", "", ""))
    for _ in range(30):
        theatre.order("go").wait(0.04)
    assert theatre.cues() == ["1"]
    assert theatre.events("refused")
    assert theatre.order("panic").last(Direction).passage is None


def test_an_unknown_cue_is_never_taken_for_the_next(tmp_path):
    theatre = Theatre(tmp_path, cues("", "")).order("go", "7").wait(1)
    assert theatre.cues() == []
    assert '"7"' in theatre.last(Notice).text


def test_a_command_sent_twice_or_out_of_turn_acts_once(tmp_path):
    theatre = Theatre(tmp_path, cues("", "", ""))
    for id in (1, 1, 3, 2, 1):
        theatre.simulation.send(Command(id, float(id), "go"))
    assert theatre.cues() == ["1", "2"]
    assert theatre.last(Acknowledged).id == 2


@pytest.mark.parametrize("land", ["now", "beat", "bar", "phrase"])
def test_a_cue_lands_where_it_says_and_counts_down_to_it(tmp_path, land):
    theatre = Theatre(tmp_path, cues("", f'land = "{land}"')).order("go").wait(2.2)
    go_s, before = theatre.now_s, theatre.last(Position).passage
    countdown_s = theatre.order("go").wait(0.005).last(Position).landing_s or 0.0
    landed_s = next(
        position.time_s
        for position in theatre.wait(20).all(Position)
        if position.time_s >= go_s and position.passage != before
    )
    start_s, beats = theatre.all(Beat)[0].time_s, [beat for beat in theatre.all(Beat) if beat.time_s < landed_s - 0.01]
    bar_beats = max(beat.beat for beat in theatre.all(Beat))
    if land == "now":
        assert landed_s == pytest.approx(go_s, abs=0.006)
    else:
        assert np.remainder(landed_s - start_s + 0.25, 0.5) == pytest.approx(0.25, abs=0.006)
        assert (land == "beat") == (landed_s - go_s < 0.5) or land == "bar"
        assert land == "beat" or beats[-1].beat == bar_beats
    assert beats[-1].bar >= 4 if land == "phrase" else landed_s - go_s == pytest.approx(countdown_s, abs=0.011)


@pytest.mark.parametrize("command", ["stop", "panic", "hard_stop", "reset", "pause"])
def test_after_a_stop_nothing_is_held_and_the_dancer_wakes_nothing(tmp_path, command):
    theatre = Theatre(tmp_path, cues("next = { after_s = 4 }", ""), sounds=True).order("go").wait(3, seen())
    theatre.order(command).wait(2.1, seen())
    assert theatre.held() == set()
    theatre.wait(1.5, seen("still")).wait(1.5, seen(accent=1.0))
    assert theatre.onsets_s(after_s=5.2) == []
    assert theatre.level_db(5.3, 8) < (-50 if command == "pause" else -120)
    assert theatre.cues() == ["1"]
    assert theatre.order("resume" if command == "pause" else "go").wait(1, seen()).level_db(8.4, 9.2) > -40


@pytest.mark.parametrize(
    ("rule", "before", "after", "wait_s"),
    [
        ("after_s = 5", "moving", "moving", 2),
        ("still_s = 2", "moving", "still", 2),
        ("empty_s = 1", "still", "empty", 1),
        ("dark_s = 1", "empty", "dark", 1),
        ("enters = true", "empty", "moving", 0.2),
        ("still_s = 1, min_s = 4.5", "still", "still", 1.5),
    ],
)
def test_cues_follow_on_from_the_stage(tmp_path, rule, before, after, wait_s):
    theatre = Theatre(tmp_path, cues(f"next = {{ {rule} }}", "")).order("go").wait(3, seen(before))
    changed_s = theatre.now_s
    assert theatre.wait(4, seen(after)).cues() == ["1", "2"]
    assert theatre.events("cue")[1].time_s - changed_s == pytest.approx(wait_s, abs=0.1)


def test_cues_branch_loop_and_can_be_held(tmp_path):
    first = 'next = [{ still_s = 0.5, goto = "3" }, { after_s = 1 }]'
    theatre = Theatre(tmp_path, cues(first, 'next = { after_s = 1, goto = "1" }', "")).order("go").wait(2.5, seen())
    assert theatre.order("hold", True).wait(3, seen("still")).cues() == ["1", "2", "1"]
    assert theatre.order("hold", False).wait(0.1, seen("still")).cues() == ["1", "2", "1", "3"]


def test_a_cue_follows_on_when_its_music_ends(tmp_path):
    theatre = Theatre(tmp_path, cues("bars = [1, 4]\nnext = { end = true }", 'play = "silence"')).order("go").wait(20)
    assert theatre.cues() == ["1", "2"]
    assert theatre.onsets_s(after_s=theatre.events("cue")[1].time_s) == []
    assert theatre.held() == set()


def test_a_recognised_phrase_fires_its_cue(tmp_path):
    text = cues('next = { phrase = "lift.mp4" }', "", top='catalogue = "music.terpsi"')
    theatre = Theatre(tmp_path, text).order("go")
    for file, fired in (("/videos/fall.mp4", ["1"]), ("/videos/lift.mp4", ["1", "2"])):
        theatre.simulation.send(Suggestions(theatre.now_s, (), Place(file, 2.0)))
        assert theatre.wait(0.06).cues() == fired


def test_jumping_to_a_cue_gives_what_running_to_it_gives(tmp_path):
    text = cues('style = "folk"\nlevel_db = -9', 'scene = { emotion = "sad" }')
    run = Theatre(tmp_path, text).order("go").order("distance", 1.0).wait(1).order("go").wait(5)
    jump = Theatre(tmp_path, text).order("go", "2").wait(5)
    (ran,), (jumped,) = run.last(Intent).briefs, jump.last(Intent).briefs
    assert (ran.material, ran.goal) == (jumped.material, jumped.goal)
    assert replace(run.last(Direction).passage, id=0) == replace(jump.last(Direction).passage, id=0)


def test_an_edit_takes_effect_and_a_typo_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr("live.runtime.render.Conductor", partial(Conductor, reloads=True))
    theatre = Theatre(tmp_path, cues("")).order("go").wait(1)
    passage = theatre.last(Position).passage
    theatre.path.write_text(cues("level_db = -6", ""))
    assert (theatre.wait(3).last(Direction).passage.level_db, theatre.last(Status).standby) == (-6, "2")
    theatre.path.write_text(cues("levl_db = -9"))
    assert "line 4" in theatre.wait(3).last(Status).problem
    assert (theatre.last(Direction).passage.level_db, theatre.last(Position).passage) == (-6, passage)
    theatre.path.write_text(cues('style = "folk"'))
    assert theatre.wait(4).last(Position).passage != passage
    assert (theatre.last(Status).problem, theatre.cues()) == (None, ["1"])


def test_a_restored_conductor_directs_what_the_old_one_did(tmp_path):
    theatre = Theatre(tmp_path, cues("", "", "")).order("go").wait(1).order("go").order("volume", -3.0).wait(1)
    restored = Conductor(theatre.billing, load_production(theatre.billing))
    restored.restore(theatre.simulation.nodes[0].snapshot())
    said = {type(message): message for message in restored.tick(theatre.now_s)}
    assert replace(said[Direction], ready=()) == replace(theatre.last(Direction), ready=())
    assert (said[Status].cue, said[Status].standby) == ("2", "3")


def test_a_raised_level_is_that_much_louder_and_keeps_the_balance(tmp_path):
    heard = []
    for level_db in (0, 8):
        text = f'autostart = true\n[[cue]]\nnumber = "1"\nscene = {{ emotion = "calm" }}\nlevel_db = {level_db}'
        theatre = Theatre(tmp_path, text, sounds=True).wait(3)
        volumes = {data[0] & 0x0F: data[2] for _, data in theatre.midi if data[0] & 0xF0 == 0xB0 and data[1] == 7}
        heard.append((theatre.level_db(0.5, 3), volumes[2] / volumes[0]))
    assert heard[1] == (pytest.approx(heard[0][0] + 8, abs=0.5), pytest.approx(heard[0][1], rel=0.03))
