"""Which addresses a tenant's URL may lead to. Tenants mustn't reach the server's own network."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network
# Gives a host's addresses, or raises OSError.
Resolver = Callable[[str], Awaitable[Sequence[str]]]

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some Python releases count these as global. The last is where Azure's hosts serve their guests.
_ALSO_INTERNAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "168.63.129.16/32"))
)


class ForbiddenDestinationError(Exception):
    def __init__(self) -> None:
        # Without the address, which would tell a tenant about the network.
        super().__init__(
            "This is a private, loopback or link-local address. The server's operator can allow "
            "it with FORMGATE_WEBHOOK_ALLOWED_NETWORKS."
        )


@dataclass(frozen=True, slots=True)
class Guard:
    resolve: Resolver
    allowed: Sequence[Network] = ()

    async def addresses(self, host: str) -> list[Address]:
        """Those that may be dialled. Dial one of them, never the name, whose answer can change."""
        try:
            found = [ip_address(host)]
        except ValueError:
            found = [ip_address(address) for address in await self.resolve(host)]
        permitted = [address for address in dict.fromkeys(found) if self._permits(address)]
        if not permitted:
            raise ForbiddenDestinationError
        return permitted

    def _permits(self, address: Address) -> bool:
        address = _unwrapped(address)
        return _is_public(address) or any(address in network for network in self.allowed)


def _unwrapped(address: Address) -> Address:
    """An IPv6 address can stand for an IPv4 one, and is judged as that."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: Address) -> bool:
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _ALSO_INTERNAL)
    )
