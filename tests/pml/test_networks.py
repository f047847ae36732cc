"""Jobs on networks with bad links, and on healthy ones that must stay as they are."""
import re
import subprocess

import pytest

from support import cases, install, jobs

UNPATCHED_HOSTB = [install.SOURCE / "tests/common/only_on.sh", "hostb", "OMPI_MCA_pml=^sync,ucx,cm"]
# Under the default of 2.5 s, every test of a silent link would wait that long.
BRISK = {"OMPI_MCA_pml_sync_link_timeout_ms": "400"}
PROBING = {"OMPI_MCA_hotfix_enable": "tcp_silent_link"}
# A build with reachable/netlink does not pair interfaces of different subnets in the first place.
ANY_PAIRING = {"OMPI_MCA_reachable": "^netlink"}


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


def has_ipv6():
    listing = subprocess.run([install.OMPI_BIN / "ompi_info"], capture_output=True, text=True)
    return "IPv6 support: yes" in listing.stdout


@pytest.mark.parametrize("env", [{}, PROBING], ids=["default", "probing"])
def test_healthy_network_keeps_every_link(env):
    job = on_network("third bridge nat dual", 4, env=env)
    assert_left_alone(job, {"eth0", "eth1", "eth2"})
    assert "[host" not in job.output, f"Open MPI complained\n{job}"


@pytest.mark.once
def test_busy_peer_answers_probes():
    job = on_network("third", 2, "busy", {**PROBING, "OMPI_MCA_pml_sync_connect_timeout": "1"})
    assert_left_alone(job, {"eth0", "eth1", "eth2"})


@pytest.mark.once
def test_busy_peer_with_a_full_port_is_misjudged_only_by_probes():
    """This is why tcp_silent_link is off by default."""
    assert_left_alone(on_network("backlog", 2, "busy", BRISK), {"eth0", "eth1"})
    job = on_network("backlog", 2, "busy", {**BRISK, **PROBING})
    assert job.count("tcp_silent_link") > 0, str(job)


def test_bridge_on_every_host_is_named_once():
    job = on_network("twin nat", 4, "window", {"OMPI_MCA_osc": "^ucx,sm"})
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "docker0", 1)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


def test_each_connected_job_names_the_bridge_once():
    job = on_network("--pair --one-host bridge nat", 2)
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "docker0", 2)
    assert "hosta cannot reach hosta" in job.messages[0]


# On 5.0.7, mpirun reads freed memory whenever jobs are joined across hosts, and may crash.
@pytest.mark.releases("4.1,5.0.0-5.0.6,5.0.8-5.0")
def test_spawned_job():
    on_network("twin", 2, "spawn").assert_fixed_by("tcp_bad_link")


@pytest.mark.parametrize("network, interface, mentions", [
    ("island", "docker0", 2), ("island hole nat", "docker0", 0), ("stray hole", "spare0", 2)])
def test_subnets_that_do_not_route(network, interface, mentions):
    job = on_network(network, env={**BRISK, **ANY_PAIRING})
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, interface, mentions)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


def test_subnets_that_route_stay_in_use():
    assert_left_alone(on_network("stray routed", env=ANY_PAIRING), {"eth0", "eth1"})


def test_hosts_are_judged_once_for_all_their_ranks():
    job = on_network("third reject=eth2", 6, env=PROBING)
    job.assert_fixed_by("tcp_silent_link")
    assert links(job)["eth2"][1] == 1, str(job)
    assert_names_only(job, "eth2", 2)


def test_ipv6():
    job = on_network("ipv6 aliases third drop=eth2", env={**BRISK, **PROBING})
    if not has_ipv6():
        assert_left_alone(job, {"eth0"})
        return
    job.assert_fixed_by("tcp_silent_link")
    assert_names_only(job, "eth2", 2)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


def test_several_connections_on_each_interface():
    job = on_network("twin", env={"OMPI_MCA_btl_tcp_links": "2"})
    job.assert_fixed_by("tcp_bad_link")
    assert_names_only(job, "docker0", 1)
    assert busy_links(job) == {"eth0", "eth1"}, str(job)


def test_crossed_connections_beside_a_bad_link():
    job = on_network("twin", env={"OMPI_MCA_btl_tcp_links": "2"}, reproducer="crossed_links")
    job.assert_fixed_by("tcp_crossed_links")
    job.assert_fixed_by("tcp_bad_link")


def test_links_open_as_on_stock_beside_a_peer_without_the_plugin():
    job = on_network("", 2, "answer", {"OMPI_MCA_btl_tcp_links": "3"}, UNPATCHED_HOSTB)
    job.assert_passed()
    assert ["pml" in process.plugins for process in job.processes] == [True, False], str(job)
    assert links(job)["eth0"][1] == links(job)["eth1"][1] == 1, str(job)


def test_threads_beside_a_bad_link():
    job = on_network("twin", env={"OMPI_MCA_btl_tcp_links": "2"}, reproducer="threads_at_once")
    job.assert_fixed_by("tcp_bad_link")


def test_with_a_progress_thread():
    job = on_network("twin", env={"OMPI_MCA_btl_tcp_progress_thread": "1"})
    job.assert_fixed_by("tcp_bad_link")


def test_site_list_of_interfaces_to_include():
    job = on_network("third twin", env={**PROBING, "ON_NETWORK_INCLUDE": "eth1,docker0"})
    job.assert_fixed_by("tcp_bad_link")
    assert busy_links(job) == {"eth1"}, str(job)
    assert links(job)["eth2"] == (pytest.approx(0, abs=5000), 0), str(job)


@pytest.mark.once
@pytest.mark.parametrize("fixed", [False, True])
def test_excluding_the_bridge_cures_it_too(fixed):
    job = on_network("--pair --one-host bridge nat", 1, env={"ON_NETWORK_EXCLUDE": "lo,docker0"},
                     fixed=fixed)
    job.assert_passed()
    assert job.messages == []


def test_peer_without_the_plugin():
    job = on_network("third", env=PROBING, wrapper=UNPATCHED_HOSTB)
    assert ["pml" in process.plugins for process in job.processes] == [True, False], str(job)
    job.assert_passed()
    assert busy_links(job) == {"eth0", "eth1", "eth2"}, str(job)
    assert job.count("tcp_bad_link") == job.count("tcp_silent_link") == 0, str(job)


def test_sends_reach_a_peer_without_the_plugin():
    on_network("twin", 2, "one-way", wrapper=UNPATCHED_HOSTB).assert_fixed_by("tcp_bad_link")


@pytest.mark.once
def test_link_that_loses_a_packet_stays_in_use():
    assert_left_alone(on_network("slow=eth1", env=PROBING), {"eth0", "eth1"})


@pytest.mark.once
def test_firewall_that_admits_connections_in_one_direction():
    job = on_network("inbound=eth1", 2, "answer", {**PROBING, "ON_NETWORK_INCLUDE": "eth1"})
    assert_left_alone(job, {"eth1"})


def assert_no_link(job, reason):
    assert job.verdict == "error" and "ERROR rank" in job.output, str(job)
    wanted = rf"no TCP link works from host. to rank \d on host.\. Tried: {reason}\."
    assert any(re.fullmatch(wanted, message) for message in job.messages), str(job)


@pytest.mark.parametrize("network, interface, reason, env", [
    ("drop=eth1", "eth1", "no answer", {**PROBING, "OMPI_MCA_pml_sync_connect_timeout": "1"}),
    ("reject=eth1", "eth1", "Connection refused", PROBING),
    ("twin", "docker0", "both hosts have 172.17.0.1", {})], ids=["drop", "reject", "twin"])
def test_no_link_is_an_error(network, interface, reason, env):
    job = on_network(network, 2, "return one-way", {**env, "ON_NETWORK_INCLUDE": interface})
    assert_no_link(job, rf"{interface} \(.*: {reason}\)")


@pytest.mark.once
def test_no_link_is_an_error_within_30_seconds():
    job = on_network("third drop=eth1 drop=eth2", 2, "return",
                     {**PROBING, "ON_NETWORK_INCLUDE": "eth1,eth2", "REPRODUCE_STALL": "30"})
    assert_no_link(job, r"eth1 \(.*\), eth2 \(.*\)")
