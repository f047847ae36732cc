# SPDX-License-Identifier: BSD-3-Clause
"""Jobs on networks with bad links, and on healthy ones that must stay as they are."""
import re

import pytest

from support import cases, install, jobs

UNPATCHED_HOSTB = [install.SOURCE / "tests/common/only_on.sh", "hostb", "OMPI_MCA_pml=^sync,ucx,cm"]
# Under the default of 2.5 s, every test of a silent link would wait that long.
BRISK = {"OMPI_MCA_pml_sync_link_timeout_ms": "400"}
# A build with reachable/netlink does not pair interfaces of different subnets in the first place.
ANY_PAIRING = {"OMPI_MCA_reachable": "^netlink"}
OBSERVING = {"OMPI_MCA_hotfix_mode": "observe"}
# For what depends on the kernel and on how the series pairs interfaces, and not on the release.
once_a_series = pytest.mark.releases("4.1.4,5.0.11")
# 6.0 itself leaves out an address that both hosts have.
tries_twins = pytest.mark.releases("4.1,5.0")
BAD_LINKS = [pytest.param("twin", id="known", marks=tries_twins),
             pytest.param("island hole", id="probed")]


def on_network(network, ranks=2, arguments="", env=None, wrapper=(), reproducer="every_link",
               **options):
    return jobs.run([install.REPRODUCERS / "on-network", *network.split(), "-n", ranks, *wrapper,
                     install.REPRODUCE, reproducer, *arguments.split()],
                    env={**cases.variables("ob1"), **(env or {})}, **options)


def links(job):
    found = re.findall(r"^LINK (\w+) bytes=(\d+) connections=(\d+)", job.stdout, re.M)
    return {name: (int(size), int(connections)) for name, size, connections in found}


def busy_links(job):
    return {name for name, (size, _) in links(job).items() if size > 1_000_000}


def assert_names_only(job, interface, times):
    assert len(job.messages) == times, str(job)
    assert all(f"over {interface} (" in message for message in job.messages), str(job)


def assert_left_alone(job, busy):
    job.assert_passed()
    assert job.processes, str(job)
    assert job.messages == [], str(job)
    assert job.count("tcp_bad_link") == job.count("tcp_silent_link") == 0, str(job)
    assert busy_links(job) == busy, str(job)


def test_healthy_network_keeps_every_link():
    job = on_network("third bridge nat dual", 4)
    assert_left_alone(job, {"eth0", "eth1", "eth2"})
    # The launcher's warning is of a race with its own child.
    assert not re.search(r"\[host(?!.*setpgid)", job.output), f"Open MPI complained\n{job}"


@pytest.mark.once
def test_busy_peer_is_waited_for():
    job = on_network("third", 2, "busy", {"OMPI_MCA_pml_sync_connect_timeout": "1"})
    assert_left_alone(job, {"eth0", "eth1", "eth2"})


@pytest.mark.once
@pytest.mark.parametrize("network, busy", [
    ("third backlog", {"eth0", "eth1", "eth2"}),
    ("rail=2 rail=3 backlog", {"eth0", "eth1"})], ids=["stalled", "rails"])
def test_busy_peer_with_a_full_port_keeps_its_links(network, busy):
    assert_left_alone(on_network(network, 2, "busy", BRISK), busy)


WORKING = [
    ("by-protocol", "eth1", {"eth1"}),
    ("by-protocol", "", {"eth0", "eth1"}),
    ("by-port", "", {"eth0", "eth1"}),
    ("by-source", "", {"eth0", "eth1"}),
    ("bridged", "", {"eth0", "br1"}),
    ("rail=2 gateway", "", {"eth0", "eth1"}),
    ("rail=2 steered", "", {"eth0", "eth1", "eth2"}),
    ("narrow", "", {"eth0", "eth1"}),
    ("island routed pods", "", {"eth0", "eth1"})]


@once_a_series
@pytest.mark.parametrize("network, interfaces, busy", WORKING)
def test_network_that_works_on_stock_keeps_its_links(network, interfaces, busy):
    job = on_network(network, env={**ANY_PAIRING, **jobs.DETAILS, "ON_NETWORK_INCLUDE": interfaces})
    assert_left_alone(job, busy)
    assert job.hits("tcp_bad_link") == job.exposures("tcp_bad_link") == 0, str(job)


@pytest.mark.once
@pytest.mark.parametrize("network, interfaces, busy", WORKING)
def test_observed_network_uses_the_same_links_and_has_no_hit(network, interfaces, busy):
    """Observing leaves the links to stock, so this also shows that these networks work there."""
    job = on_network(network, env={**ANY_PAIRING, **jobs.DETAILS, **OBSERVING,
                                   "ON_NETWORK_INCLUDE": interfaces})
    assert_left_alone(job, busy)
    assert job.hits("tcp_bad_link") == 0, str(job)


@once_a_series
def test_observing_sends_no_probe():
    """To repair, this network's second rail would be probed."""
    job = on_network("rail=2", 2, "one-way", {**ANY_PAIRING, **jobs.DETAILS, **OBSERVING})
    job.assert_passed()
    assert sum(connections for _, connections in links(job).values()) == 3, str(job)
    assert (job.hits("tcp_bad_link"), job.exposures("tcp_bad_link")) == (0, 1), str(job)
    assert job.states("tcp_silent_link") == {"cannot-observe"}, str(job)


@pytest.mark.once
@pytest.mark.parametrize("network, finding", [
    pytest.param("twin", "hit", marks=tries_twins), ("forbidden", "hit"),
    ("island hole", "exposed")])
def test_observed_bad_link_is_found_and_still_stops_the_job(network, finding):
    job = on_network(network, env={**ANY_PAIRING, **OBSERVING, "OMPI_MCA_hotfix_verbose": "2",
                                   "REPRODUCE_STALL": "3"})
    assert set(re.findall(r"tcp_bad_link: (hit|exposed) in", job.output)) == {finding}, str(job)
    assert job.verdict in ("hang", "error", "crash"), str(job)


@pytest.mark.releases("4.1")
@pytest.mark.parametrize("network, hit", [("aliases", True), ("floating", False)])
def test_second_address_is_a_hit_if_neither_host_can_connect(network, hit):
    job = on_network(network, env=jobs.DETAILS)
    assert_left_alone(job, {"eth0", "eth1"})
    found = job.hits("tcp_second_address"), job.exposures("tcp_second_address")
    assert (found[0] > 0, found[1] > 0) == (hit, not hit), str(job)


@pytest.mark.parametrize("network", ["third by-port", "bridged rail=2 steered"])
@once_a_series
def test_healthy_link_sees_one_connection_and_no_probe(network):
    job = on_network(network, 2, "one-way", ANY_PAIRING)
    job.assert_passed()
    assert job.states("tcp_silent_link") == {"active"}, str(job)
    assert {connections for _, connections in links(job).values()} == {1}, str(job)


@pytest.mark.releases("5.0.11")
def test_floating_address():
    assert_left_alone(on_network("floating", env=ANY_PAIRING), {"eth0", "eth1"})


# On stock 5.0.3 and 5.0.7 too, this job never ends.
@pytest.mark.releases("5.0.11-5.0")
@pytest.mark.parametrize("network, left", [("rail=2", set()), ("island hole", {"docker0"})])
def test_lost_peer_counts_for_no_link_and_against_none(network, left):
    job = on_network(network, 4, env={**cases.variables("ulfm"), **BRISK, **ANY_PAIRING},
                     wrapper=["--with-ft", "ulfm"], reproducer="lost_peer")
    job.assert_passed()
    assert set(re.findall(r"cannot reach \w+ over (\w+)", job.output)) == left, str(job)


# Stock fails on each of these.
BROKEN = [pytest.param("forbidden", "eth1", "Permission denied"),
          pytest.param("anycast", "vip0", "both hosts have 10.99.9.9", marks=tries_twins),
          pytest.param("island", "docker0", "Network is unreachable"),
          pytest.param("island hole", "docker0", "no answer"),
          pytest.param("island routed nat", "docker0", "NAT changes the source to 10.99.0.")]


@pytest.mark.parametrize("network, interface, reason", BROKEN)
def test_bad_link_is_left_with_its_reason(network, interface, reason):
    job = on_network(network, env={**BRISK, **ANY_PAIRING, **jobs.DETAILS})
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, interface, 2)
    # Only the peer could tell for certain what becomes of a connection that leaves this host.
    is_certain = not reason.startswith(("no answer", "NAT"))
    found = job.hits("tcp_bad_link"), job.exposures("tcp_bad_link")
    assert (found[0] > 0, found[1] > 0) == (is_certain, not is_certain), str(job)
    assert all(reason in message for message in job.messages), str(job)
    assert busy_links(job) == {"eth0", "eth1"} - {interface}, str(job)


@pytest.mark.stock
@pytest.mark.parametrize("network", [
    pytest.param(row.values[0], marks=row.marks) for row in BROKEN])
def test_bad_link_stops_stock(network):
    job = on_network(network, env={**ANY_PAIRING, "REPRODUCE_STALL": "4"}, fixed=False)
    assert job.verdict in ("hang", "error", "crash"), str(job)


@once_a_series
def test_address_that_moves_to_the_peer():
    job = on_network("narrow later=moved", env=ANY_PAIRING, reproducer="changing_network")
    job.assert_fixed_by("tcp_bad_link")
    assert any("Cannot assign requested address" in message for message in job.messages), str(job)
    assert busy_links(job) == {"eth0"}, str(job)


@pytest.mark.releases("4.1")
def test_floating_address_to_which_the_peer_has_no_route():
    """Only 4.1 pairs it, and then stock fails."""
    job = on_network("narrow floating", env=BRISK)
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "eth1", 2)


@pytest.mark.once
def test_send_returns_while_its_connection_stalls():
    """The link stays silent until the sends have returned."""
    job = on_network("drop=eth1 later=open", 2, "posted",
                     {"OMPI_MCA_pml_sync_link_timeout_ms": "600000"},
                     reproducer="changing_network")
    assert_left_alone(job, {"eth0", "eth1"})


@tries_twins
def test_bridge_on_every_host_is_named_once_by_each():
    job = on_network("twin nat", 4, "window", {"OMPI_MCA_osc": "^ucx,sm"})
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "docker0", 2)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


def test_each_connected_job_names_the_bridge_once():
    job = on_network("--pair --one-host bridge nat", 2)
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "docker0", 2)
    assert "hosta cannot reach hosta" in job.messages[0]


@pytest.mark.parametrize("network", [
    "--one-host bridge nat",
    # 5.0 has spawn_across_hosts.
    pytest.param("twin", marks=pytest.mark.releases("4.1"))])
def test_spawned_job(network):
    job = on_network(network, 2, "spawn", jobs.DETAILS)
    job.assert_fixed_by("tcp_bad_link")
    assert job.exposures("spawn_across_hosts") == 0, str(job)


@once_a_series
def test_subnets_that_route_stay_in_use():
    assert_left_alone(on_network("stray routed", env=ANY_PAIRING), {"eth0", "eth1"})


@once_a_series
def test_a_process_judges_a_host_once_for_all_its_ranks():
    job = on_network("third reject=eth2", 6)
    job.assert_fixed_by("tcp_silent_link")
    processes, peers, rounds = 3, 3, 3
    assert 1 + rounds <= links(job)["eth2"][1] / processes <= peers + rounds, str(job)
    assert_names_only(job, "eth2", 2)


@once_a_series
def test_two_closed_links_among_threads():
    job = on_network("third drop=eth1 reject=eth2", env={**BRISK, "OMPI_MCA_btl_tcp_links": "2"},
                     reproducer="threads_at_once")
    job.assert_fixed_by("tcp_silent_link")


@pytest.mark.releases("4.1,5.0")  # stock 6.0 uses none of these links but eth0
def test_ipv6():
    if "options:ipv6:yes" not in install.listing():
        pytest.skip("this Open MPI was built without IPv6")
    job = on_network("ipv6 aliases third drop=eth2", env=BRISK)
    job.assert_fixed_by("tcp_silent_link")
    assert_names_only(job, "eth2", 2)
    assert all("fd99:2::" in message for message in job.messages), str(job)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


@once_a_series
def test_several_connections_on_each_interface():
    job = on_network("twin", env={"OMPI_MCA_btl_tcp_links": "2"})
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "docker0", 2)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


@tries_twins
def test_crossed_connections_beside_a_bad_link():
    job = on_network("twin", env={"OMPI_MCA_btl_tcp_links": "2"}, reproducer="tcp_crossed_links")
    job.assert_fixed_by("tcp_crossed_links")
    job.assert_fixed_by("tcp_bad_link")


@once_a_series
def test_links_open_as_on_stock_beside_a_peer_without_the_plugin():
    job = on_network("", 2, "answer", {"OMPI_MCA_btl_tcp_links": "3"}, UNPATCHED_HOSTB)
    job.assert_passed()
    assert ["pml" in process.plugins for process in job.processes] == [True, False], str(job)
    # Only hosta's connections are counted, and hostb may be the one to open a link.
    assert max(links(job)["eth0"][1], links(job)["eth1"][1]) == 1, str(job)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


@pytest.mark.parametrize("network", BAD_LINKS)
def test_threads_beside_a_bad_link(network):
    job = on_network(network, env={**BRISK, **ANY_PAIRING, "OMPI_MCA_btl_tcp_links": "2"},
                     reproducer="threads_at_once")
    job.assert_fixed_by("tcp_bad_link")


@pytest.mark.parametrize("network", BAD_LINKS)
def test_with_a_progress_thread(network):
    job = on_network(network, env={**BRISK, **ANY_PAIRING, "OMPI_MCA_btl_tcp_progress_thread": "1"})
    job.assert_fixed_by("tcp_bad_link")


def test_one_sided_traffic_over_a_link_that_is_being_probed():
    job = on_network("island hole", 2, "window",
                     {**BRISK, **ANY_PAIRING, "OMPI_MCA_osc": "^ucx,sm"})
    job.assert_fixed_by("tcp_bad_link")


@once_a_series
def test_site_list_of_interfaces_to_include():
    job = on_network("third twin", env={"ON_NETWORK_INCLUDE": "eth1,docker0"})
    job.assert_fixed_by("tcp_bad_link")
    assert busy_links(job) == {"eth1"}, str(job)
    assert links(job)["eth2"] == (pytest.approx(0, abs=5000), 0), str(job)


@pytest.mark.once
@pytest.mark.releases("4.1,5.0")  # Debian's 6.0 already has a list to include
@pytest.mark.parametrize("fixed", [False, True])
def test_excluding_the_bridge_cures_it_too(fixed):
    job = on_network("--pair --one-host bridge nat", 1, env={"ON_NETWORK_EXCLUDE": "lo,docker0"},
                     fixed=fixed)
    job.assert_passed()
    assert job.messages == []


@once_a_series
def test_peer_without_the_plugin():
    job = on_network("third", wrapper=UNPATCHED_HOSTB)
    assert ["pml" in process.plugins for process in job.processes] == [True, False], str(job)
    job.assert_passed()
    assert busy_links(job) == {"eth0", "eth1", "eth2"}, str(job)
    assert job.count("tcp_bad_link") == job.count("tcp_silent_link") == 0, str(job)


@once_a_series
def test_sends_reach_a_peer_without_the_plugin():
    on_network("twin", 2, "one-way", wrapper=UNPATCHED_HOSTB).assert_fixed_by("tcp_bad_link")


@pytest.mark.once
def test_link_that_loses_a_packet_stays_in_use():
    assert_left_alone(on_network("slow=eth1"), {"eth0", "eth1"})


@pytest.mark.once
def test_firewall_that_admits_connections_in_one_direction():
    job = on_network("inbound=eth1", 2, "answer", {"ON_NETWORK_INCLUDE": "eth1"})
    assert_left_alone(job, {"eth1"})


@once_a_series
def test_last_link_is_named_and_kept():
    """The firewall opens after the verdict, and the job goes on."""
    job = on_network("drop=eth1 later=open", 2, "posted patient",
                     {**BRISK, "OMPI_MCA_pml_sync_connect_timeout": "1",
                      "ON_NETWORK_INCLUDE": "eth1"}, reproducer="changing_network")
    job.assert_passed()
    assert job.count("tcp_silent_link") == 0, str(job)
    tried = "Tried: eth1 (10.99.1.1 to 10.99.1.2: no answer)."
    assert [tried in message for message in job.messages] == [True], str(job)


@pytest.mark.parametrize("fix, nodes", [
    pytest.param("reconnect_on_one_port", None, marks=pytest.mark.releases("5.0.3-5.0.7")),
    pytest.param("spawn_across_hosts", "1,3", marks=pytest.mark.releases("5.0"))])
def test_defect_of_the_runtime_is_reported_before_it_strikes(fix, nodes):
    sign = f" {fix}: exposed in MPI_Comm_"
    job = jobs.reproduce(2, fix, nodes=nodes, until=lambda job: sign in job.output,
                         env={**cases.variables("ob1"), "OMPI_MCA_hotfix_verbose": 2})
    assert sign in job.output, str(job)


@pytest.mark.releases("5.0.11")
def test_connection_between_two_hosts_is_reported_afterwards():
    """So the defect may strike first."""
    sign = " spawn_across_hosts: exposed in MPI_Comm_connect"
    tries = (on_network("--pair", 1, env={"OMPI_MCA_hotfix_verbose": 2},
                        until=lambda job: sign in job.output) for _ in range(3))
    assert any(sign in job.output for job in tries)
