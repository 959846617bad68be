"""The guard alone, with a stub resolver. Only the last tests connect, to their own receivers."""

import socket
from ipaddress import ip_address, ip_network

import pytest

from formgate.adapters.http import Poster
from formgate.domain.clock import system_clock
from formgate.domain.destinations import ForbiddenDestinationError, Guard
from formgate.domain.jobs import AttemptFailedError
from tests.support.peers import LOOPBACK, run_receiver

PUBLIC, PUBLIC_V6 = "93.184.216.34", "2606:2800:220:1::1"
INTERNAL = [
    *("127.0.0.1", "127.8.9.1", "0.0.0.0", "10.0.0.1", "172.16.0.1", "172.31.255.255"),
    *("192.168.1.1", "169.254.1.1", "100.64.0.1", "192.0.0.192", "198.18.0.1", "224.0.0.1"),
    *("240.0.0.1", "255.255.255.255", "168.63.129.16"),
    *(
        "::",
        "::1",
        "fe80::1",
        "fe80::1%eth0",
        "fc00::1",
        "fd00::1",
        "fec0::1",
        "ff02::1",
        "ff0e::1",
    ),
    *(
        "::ffff:127.0.0.1",
        "::10.0.0.1",
        "64:ff9b::10.0.0.1",
        "64:ff9b:1::1",
        "2002:a00:1::",
        "2001::1",
    ),
]


def guard(*answers, allowed=()):
    """Each look-up takes the next answer."""
    waiting = list(answers)

    async def resolve(_host):
        return waiting.pop(0)

    return Guard(resolve, [ip_network(network) for network in allowed])


async def test_internal_addresses_are_refused_as_written_and_behind_a_name():
    for address in INTERNAL:
        for host in (address, "name.test"):
            with pytest.raises(ForbiddenDestinationError):
                await guard([address]).addresses(host)


async def test_public_addresses_pass():
    for address in (PUBLIC, PUBLIC_V6, "172.32.0.1", f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"):
        assert await guard([address]).addresses("name.test") == [ip_address(address)]


async def test_of_a_mixed_answer_only_what_is_permitted_is_kept():
    mixed = guard(
        ["10.0.0.1", PUBLIC, "::1", "10.1.2.3", "::ffff:10.1.0.1"], allowed=["10.1.0.0/16"]
    )

    found = await mixed.addresses("name.test")

    assert found == list(map(ip_address, (PUBLIC, "10.1.2.3", "::ffff:10.1.0.1")))


async def post(url, *answers):
    poster = Poster(guard(*answers, allowed=[LOOPBACK]), 10, system_clock)
    try:
        return (await poster.post(url, "{}", {})).code
    except AttemptFailedError as error:
        return error.message
    finally:
        await poster.close()


async def test_the_address_that_was_checked_is_dialled_after_one_look_up(receiver):
    status = await post(f"http://bücher.test:{receiver.port}/ü", [LOOPBACK])

    (request,) = receiver.requests
    assert (status, request.path) == (200, "/ü")
    assert request.headers["host"] == f"xn--bcher-kva.test:{receiver.port}"


async def test_tls_verifies_the_name_and_not_the_address(certificate):
    async with run_receiver(ssl_certfile=certificate("hooks.test")) as receiver:
        right = await post(f"https://hooks.test:{receiver.port}/", [LOOPBACK])
        wrong = await post(f"https://other.test:{receiver.port}/", [LOOPBACK])
        plain = await post(f"http://hooks.test:{receiver.port}/", [LOOPBACK])

    assert (right, len(receiver.requests)) == (200, 1)
    assert wrong.startswith("The receiver's certificate was refused: Hostname mismatch")
    assert plain == "The connection ended without an HTTP answer."


async def test_a_failure_to_connect_is_explained_without_the_address(receiver):
    with socket.socket() as ours:
        ours.bind((LOOPBACK, 0))
        closed = await post(f"http://hooks.test:{ours.getsockname()[1]}/", [LOOPBACK])
    not_tls = await post(f"https://hooks.test:{receiver.port}/", [LOOPBACK])

    assert closed == "The receiver refused the connection, or can't be reached."
    assert not_tls.startswith("The TLS handshake failed.")
