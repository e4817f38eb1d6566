from live.nodes.recommender import Recommender
from live.runtime.worker.host import Host


def work(host: Host) -> None:
    host.ready(node := Recommender())
    host.serve(node)
