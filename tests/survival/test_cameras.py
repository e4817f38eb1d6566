from live.files.show.production import load_production
from live.messages import Direction, Motion, Snapshot
from live.runtime.render import simulate
from models.features.motion.frame import MotionFrame
from tests.show.theatre import Theatre

GALLERY = """
autostart = true
[[cue]]
number = "idle"
play = "silence"
next = { enters = true }
[[cue]]
number = "play"
next = { empty_s = 1, dark_s = 1, lost_s = 1, goto = "idle" }
"""


def watch(theatre, seconds, **cameras):
    """Each camera sees a state, or movement of some energy."""
    for _ in range(round(seconds * 20)):
        for name, seen in cameras.items():
            state, energy = (seen, 0.0) if isinstance(seen, str) else ("moving", seen)
            theatre.simulation.send(Motion(MotionFrame(theatre.now_s, state, energy), name))
        theatre.wait(0.05)
    return theatre.last(Direction).camera


def test_the_camera_that_sees_the_dancer_leads(tmp_path):
    theatre = Theatre(tmp_path, GALLERY)
    watch(theatre, 1, left="empty", right="empty")
    assert watch(theatre, 5, left="empty", right=0.5) == "right"
    assert watch(theatre, 0.2, left=0.3, right="empty") == "left"
    watch(theatre, 8, left=0.3, right="empty")
    assert watch(theatre, 15, left=0.3, right=0.35) == "left"
    assert watch(theatre, 5, left=0.3, right=0.9) == "right"
    assert watch(theatre, 3, left="still", right="empty") == "left"
    assert watch(theatre, 3, left="lost", right=0.2) == "right"
    assert watch(theatre, 3, left=0.01) == "left"
    assert theatre.cues() == ["idle", "play"]
    watch(theatre, 2, left="empty", right="dark")
    assert theatre.cues() == ["idle", "play", "idle"]


def test_a_cue_can_name_its_camera(tmp_path):
    theatre = Theatre(tmp_path, 'camera = "left"' + GALLERY)
    assert watch(theatre, 3, left="empty", right=0.9) == "left"
    assert theatre.cues() == ["idle"]


def test_a_visitor_who_is_there_when_sight_returns_is_played_to(tmp_path):
    theatre = Theatre(tmp_path, GALLERY)
    for seen in (0.5, "lost", 0.5, "dark", 0.5):
        watch(theatre, 2, camera=seen)
    assert theatre.cues() == ["idle", "play"] * 3


def test_a_restarted_conductor_imagines_no_entrance_and_no_loss(tmp_path):
    theatre = Theatre(tmp_path, GALLERY.replace("empty_s = 1", "enters = true"))
    watch(theatre, 3, camera=0.5)
    state = [each.state for each in theatre.all(Snapshot) if each.worker == "conductor"][-1]
    conductor = simulate(theatre.billing, load_production(theatre.billing), False, print).nodes[0]
    vars(theatre.simulation.nodes[0]).update(vars(conductor))
    theatre.simulation.nodes[0].restore(state)
    watch(theatre.wait(0.2), 2, camera=0.5)
    assert {event.time_s for event in theatre.events("cue")} == {event.time_s for event in theatre.events("cue")[:2]}
