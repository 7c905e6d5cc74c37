"""What the views call things."""

from dangbu.hosts.install.installer import WIRINGS


def host_name(host: str) -> str:
    return WIRINGS[host].title if host in WIRINGS else host
