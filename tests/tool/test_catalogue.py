# SPDX-License-Identifier: BSD-3-Clause
"""list and explain, and the pages and files that must stay in step with the catalogue."""
import functools
import json
import re
import subprocess

import pytest

from support import cases, install

pytestmark = pytest.mark.once


def ask(*arguments):
    return subprocess.run([install.TOOL, *arguments], capture_output=True, text=True, timeout=120)


def listed(key):
    return {entry["id"]: entry for entry in json.loads(ask("list", "--json").stdout)[key]}


@functools.cache
def explained(text):
    return [entry["id"] for entry in json.loads(ask("explain", "--json", text).stdout)["matches"]]


def test_list_keeps_the_fixes_apart_from_the_other_defects():
    fixes, known, text = listed("fixes"), listed("known"), ask("list").stdout
    assert re.findall(r"^(\w+) \(", text, re.M) == list(fixes)
    assert re.findall(r"^  (\w+) \(.*not fixed", text, re.M) == list(known)
    assert re.findall(r"Consequence: (.*)", text) == [
        ", ".join(entry["consequences"]) for entry in [*fixes.values(), *known.values()]]
    assert re.findall(r"Cannot observe: (.*)", text) == [
        fix["cannot_observe"] for fix in fixes.values() if fix["cannot_observe"]]
    assert fixes["write_all_race"]["consequences"] == ["silent wrong data"]


def test_each_entry_is_complete_and_can_be_found():
    for name, entry in {**listed("fixes"), **listed("known")}.items():
        assert all(entry[field] for field in
                   ("symptom", "consequences", "calls", "affected", "workaround", "upstream")), name
        assert explained(name) == [name]
        for text in [*entry["calls"], *entry["error_classes"], *entry["messages"]]:
            assert name in explained(text), text


def test_each_known_defect_has_a_reproducer():
    rows = cases.rows(install.SOURCE / "reproducers/known.cases")
    assert {words[0] for words in rows if words[0] == words[-1]} == set(listed("known"))
    for name, entry in listed("known").items():
        assert f"({name}" in (install.SOURCE / entry["reproducer_source"]).read_text(), name


def test_each_fix_opens_with_what_the_catalogue_says_of_upstream():
    for name, fix in listed("fixes").items():
        folder = install.SOURCE / fix["plugin"].removeprefix("mca_").removesuffix(".so") / "fixes"
        sources = [*folder.glob(f"{name}.c"), *folder.glob(f"{name}/*.c")]
        cited = [" ".join(word for word in paragraph.split() if word != "*")
                 for source in sources for paragraph in
                 re.findall(r"^ \* Upstream:(.*?)(?:\*/|^ \*$)", source.read_text(), re.M | re.S)]
        assert cited == [fix["upstream"]], f"{folder / name}"


def test_every_spelling_of_a_call_finds_the_same():
    wanted = set(explained("MPI_Gather"))
    assert {"han_rank_order", "coll_mixed_types"} <= wanted and "inter_vector_types" not in wanted
    for spelling in ["gather", "MPI_GATHER", "MPI_Gather()", "PMPI_Gather", "MPI_Igather",
                     "MPI_Gather_init", "MPIX_Gather_init", "mpi_gather_", "mpi_gather__",
                     "mpi_igather_f08_", "ompi_gather_f", "MPI_Gather_c",
                     "[node1:4711] *** An error occurred in MPI_Gather\r\n"]:
        assert set(explained(spelling)) == wanted, spelling


def test_the_closest_entry_comes_first():
    for text, first in [
            ("MPI_Ialltoallv", "alltoall_in_place"), ("MPI_Comm_idup", "overlapping_idup"),
            ("MPI_File_preallocate", "file_preallocate"), ("Win.Attach", "ucx_attach_refcount"),
            ("mpi_err_win", "rma_single_process"), ("invalid window", "rma_single_process"),
            ("*** An error occurred in MPI_Recv\n*** MPI_ERR_TRUNCATE", "truncated_receive"),
            ("[ 2] libmpi.so.40(mca_coll_basic_scatter_inter+0x1f)", "inter_scatter_wait"),
            ("max attached\n  windows", "ucx_dynamic_windows"), ("docker0", "tcp_bad_link"),
            ("ompi#12892", "ucx_attach_refcount"), ("hotfix_han_rank_order", "han_rank_order")]:
        assert explained(text)[:1] == [first], text


def test_explain_knows_the_usual_words_for_a_consequence():
    entries = {**listed("fixes"), **listed("known")}
    for text, consequence in [("Signal: Segmentation fault (11)", "crash"),
                              ("my job deadlocks", "hang"),
                              ("silent wrong data", "silent wrong data")]:
        assert set(explained(text)) == {name for name, entry in entries.items()
                                        if consequence in entry["consequences"]}, text
    assert explained("Inter-Scatter-Wait") == ["inter_scatter_wait"]


def test_explain_prints_what_a_reply_needs():
    for name, entry in [("han_rank_order", listed("fixes")), ("blocks_over_4g", listed("known"))]:
        text = " ".join(ask("explain", name).stdout.split())
        for field in ("symptom", "affected", "workaround", "upstream", "report",
                      "reproducer_source"):
            if (name, field) != ("blocks_over_4g", "report"):  # it has none
                assert entry[name][field] in text, field


def test_explain_admits_that_it_knows_nothing():
    for text in ["MPI_Wtime", "MPI_Gath", "", "***", "\x1b[2J\udcff" * 10000]:
        answer = ask("explain", text)
        assert (answer.returncode, answer.stdout) == (1, "") and "diagnose" in answer.stderr
    assert ask("explain").returncode == 2


def test_the_pages_are_current():
    subprocess.run([install.SOURCE / "scripts/update-docs", "--check", install.TOOL], check=True,
                   timeout=120)
