from live.files.show.production import load_production
from live.nodes.conductor.conductor import Conductor
from live.runtime.worker.host import Host


def work(host: Host) -> None:
    billing = host.assignment.billing
    host.ready(node := Conductor(billing, load_production(billing, host.assignment.text), reloads=True))
    host.serve(node)
