from live.nodes.composer import Composer
from live.runtime.worker.host import Host


def work(host: Host) -> None:
    host.ready(node := Composer())
    host.serve(node)
